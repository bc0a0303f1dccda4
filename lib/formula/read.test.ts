import t from "tap";
import { createRandom } from "../random.js";
import { near } from "../testing.js";
import { compileFormula } from "./compile.js";
import { FormulaError } from "./expression.js";
import { printFormula } from "./print.js";
import { readFormula } from "./read.js";

const names = ["x", "K", "M", "R", "Q", "R_pl", "eps_pl", "Shat", "Ctilde", "delta", "Delta", "alpha", "f"];
const read = (text) => printFormula(readFormula(text, { names }));

t.test("reads what people type or paste", async (t) => {
  const readings = {
    "K(2K-1)": "K*(2*K - 1)",
    "ε_pl − K²/π · arcsin(1/(2K))": "eps_pl - (K^2/pi)*asin(1/(2*K))",
    "MR^2 + KR_{\\mathrm{pl}}": "M*R^2 + K*R_pl",
    "\\frac{1}{\\sqrt{2K-1}}\\left[ \\varepsilon_\\text{pl} \\right]": "(1/sqrt(2*K - 1))*eps_pl",
    "\\hat{S} Ŝ S_hat C̃ \\tilde C": "Shat*Shat*Shat*Ctilde*Ctilde",
    "Δδ\\Delta": "Delta*delta*Delta",
    "-x**2 + 2^-x^2": "-x^2 + 2^(-x^2)",
    "x⁻¹ + ½x + \\frac12 + √2/2": "x^(-1) + (1/2)*x + 1/2 + sqrt(2)/2",
    "|x - |x|| |x|": "abs(x - abs(x))*abs(x)",
    "SQRT(k) + Log(X) + 𝐾": "sqrt(K) + ln(x) + K",
    "sin^2 x + \\sin^{-1}(x) + tanh²(x)": "sin(x)^2 + asin(x) + tanh(x)^2",
    "xe^x + 2e-3 + ln2 + log1p(x) + \\sqrt[3]{x}": "x*e^x + 2e-3 + ln(2) + log1p(x) + root(x, 3)",
    "max(0,2x) + np.maximum(x, 0, 1)": "max(0, 2*x) + max(max(x, 0), 1)",
    "dR/dα + \\frac{\\partial \\mathbf{f}}{\\partial \\hat{S}} + delta/Delta": "dR/dalpha + df/dShat + delta/Delta",
    "\\int Dz\\, z^4 + \\int_0^x t + 1 \\,\\mathrm{d}t": "gaussian(z^4, z, -inf, inf) + integral(t + 1, t, 0, x)",
    "\\int_0^1\\int_0^x xy\\,dy\\,dx": "integral(integral(x*y, y, 0, x), x, 0, 1)",
    "\\int_0^1 \\frac{dt}{1+t} \\int \\mathcal{D}z\\, z": "integral(1/(1 + t), t, 0, 1)*gaussian(z, z, -inf, inf)",
    "\\sum_{i,j=1}^K ij + \\prod_{k=1}^{K} k": "sum(sum(i*j, j, 1, K), i, 1, K) + prod(k, k, 1, K)",
    "\\langle x \\rangle^2 \\mathbb{E}[x] + 2K! + {K \\choose 2}":
      "mean(x)^2*mean(x) + 2*factorial(K) + binomial(K, 2)",
    "∂²f/∂δ∂Δ + \\frac{d^2 f}{dx^2} + erf''(2x)": "diff(df/ddelta, Delta) + diff(df/dx, x) + erf''(2*x)",
    "\\frac{d}{dx}(1+x)^2 + \\frac{d \\ln x}{dx}": "diff((1 + x)^2, x) + diff(ln(x), x)",
    "R^2_{pl} \\sqrt2K + {1 \\over 2K} + \\sin 2x \\cos x": "R_pl^2*sqrt(2)*K + 1/(2*K) + sin(2*x)*cos(x)",
    "d/dx (x^2) + df/ddelta": "diff(x^2, x) + df/ddelta",
  };
  for (const [text, reading] of Object.entries(readings)) t.equal(read(text), reading, text);
});

t.test("refuses what has two readings or none, with the column", async (t) => {
  const faults = {
    "1/2K": "column 4: this is ambiguous; write 1/(2*K) or (1/2)*K.",
    "√2K": "column 3: this is ambiguous; write sqrt(2*K) or sqrt(2)*K.",
    "e^2x": "write e^(2*x) or e^2*x",
    "K^1/2": "write K^(1/2) or K^1/2",
    "arcsin δ/2": "write asin(delta/2) or asin(delta)/2",
    "\\ln 2\\cosh x": "write ln(2*cosh(x)) or ln(2)*cosh(x)",
    "e^-x^2/2": "write e^(-x^2/2) or e^(-x^2)/2",
    "exp -x/2": "write exp(-x/2) or exp(-x)/2",
    "x/KM": "write x/(K*M) or (x/K)*M",
    "1½": "write 1*(1/2) or 1 + 1/2",
    "d/dx x sin x": "write diff(x*sin(x), x) or (dx/dx)*sin(x)",
    "df/dx^2": "write d^2f/dx^2 or (df/dx)^2",
    "erf^{-1}(x)": "may be an inverse function",
    "\\int Dz z + z": "z may be inside or outside",
    "\\int_0^1 \\int_0^2 dx dy x": "put each differential after its sign",
    "\\int e^{dx}": "dx must be a factor",
    "0,5x": "column 2: this looks like a decimal comma",
    "max(x, 0,2x)": "column 9: this looks like a decimal comma",
    "π² + (x": 'column 8: expected ")"',
    "1 000": "column 3: expected an operator",
    "sin(x, 2)": "sin takes 1 argument, not 2",
    "\\input{x}": "column 1: \\input is not understood",
    "": "column 1: expected a number",
    ["(".repeat(500)]: "nested more than",
    ["x+".repeat(1001)]: "at most 2000 characters",
  };
  for (const [text, message] of Object.entries(faults)) t.throws(() => read(text), { message }, text.slice(0, 20));
});

t.test("a compiled formula computes its value and reaches nothing else", async (t) => {
  const at = (text, x) => compileFormula(readFormula(text), "x")(x);
  near(t, at("x*(1+erf(x/sqrt(2)))/2", 1), 0.8413447460685429, { relative: 1e-14 });
  near(t, [at("erfc(x)", 2), at("erfc(x)", 6)], [4.677734981047266e-3, 2.1519736712498913e-17], { relative: 1e-13 });
  near(t, at("ln(1+e^x)", 0.3), at("softplus(x)", 0.3), { relative: 1e-15 });
  near(t, at("\\sqrt[3]{x}", -8), -2, { relative: 1e-15 });
  t.same([at("max(x, 0.2x)", -1), at("|x|", -2), at("x²", 3), at("step(x)", 0), at("step(x)", -1)], [-0.2, 2, 9, 1, 0]);
  for (const text of ["y", "constructor(x)", "process", "__proto__", "dx/dx"])
    t.throws(() => at(text, 0), { name: "InputError" });
});

t.test("random text is read or refused, and a printed formula reads back the same", async (t) => {
  const pieces = "x K 2 0.5 e π ( ) ( ) + - * / ^ ² | , sin √ max \\frac { } _ d ∂ \\hat é 😀 1e9 .".split(" ");
  const random = createRandom(1);
  const pick = () => pieces[Math.floor(random.uniform() * pieces.length)] + (random.uniform() < 0.3 ? " " : "");
  const printed = [];
  for (let i = 0; i < 8000; i++) {
    try {
      printed.push(read(Array.from({ length: 1 + (i % 8) }, pick).join("")));
    } catch (error) {
      if (!(error instanceof FormulaError && error.column >= 1)) throw error;
    }
  }
  const plain = printed.filter((text) => !/diff|hat|_|[a-zA-Z]\d|[a-zA-Z]d|d[a-zA-Z]|\^1\//.test(text));
  t.ok(plain.length > 300);
  t.same(plain.map(read), plain);
});

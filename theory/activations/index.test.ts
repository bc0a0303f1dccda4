import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { resolveActivation } from "./index.js";

const POINTS = linspace(-20.01, 20, 300);

t.test("each name is its formula, with the slope that the fit finds", async (t) => {
  const formulas = {
    tanh: "(e^x - e^(-x))/(e^x + e^(-x))",
    GELU: "x*(1+erf(x/sqrt(2)))/2",
    softplus: "ln(1 + e^x)",
    swish: "x/(1 + e^(-x))",
    Leaky_ReLU: "max(x, 0.01x)",
  };
  for (const pair of Object.entries(formulas)) {
    const [named, typed] = pair.map((text) => resolveActivation(text));
    near(t, POINTS.map(named.value), POINTS.map(typed.value), { absolute: 1e-14 }, pair[0]);
    near(t, POINTS.map(named.slope), POINTS.map(typed.slope), { absolute: 1e-11 }, pair[0]);
    t.same(named.kinks, typed.kinks);
  }
});

t.test("kinks are found wherever they are, and steep smooth functions have none", async (t) => {
  const kinks = (input) => resolveActivation(input).kinks;
  t.same(kinks("clamp(x, 0, 6)"), [0, 6]);
  t.same(
    kinks((x) => Math.abs(x - 0.3) + Math.tanh(x)),
    [0.3],
  );
  near(t, kinks("max(x^2, 1.5)"), [-Math.sqrt(1.5), Math.sqrt(1.5)], { absolute: 1e-11 });
  t.same([kinks("elu(x)"), kinks("tanh(5000x)")], [[], []]);
  t.equal(resolveActivation("max(x, 0)").slope(0), 1, "the slope at a kink is that on its right, as for relu");
});

const traits = ({ kinks, homogeneous, linear, parity }) => ({ kinks, homogeneous, linear, parity });

t.test("each name declares the traits that the fit derives", async (t) => {
  for (const name of ["erf", "shifted-erf", "relu", "linear", "tanh", "gelu", "softplus", "swish", "leaky-relu"]) {
    const named = resolveActivation(name);
    t.same(traits(named), traits(resolveActivation((x) => named.value(x))), name);
  }
});

t.test("a formula's traits hold for every x, not only near zero", async (t) => {
  for (const [formula, homogeneous, linear, parity] of [
    ["abs(x)", true, false, "even"],
    ["max(3x, -0.7x)", true, false, "neither"],
    ["-x/3", true, true, "odd"],
    ["2x + 1", false, true, "neither"],
    ["clamp(x, 0, 6)", false, false, "neither"],
    ["clamp(x, 0, 50)", false, false, "neither"],
    ["clamp(x, -50, 50)", false, false, "odd"],
    ["min(x, 1000)", false, false, "neither"],
    ["x^2", false, false, "even"],
    ["x^3 - 3x", false, false, "odd"],
    ["sin(x)", false, false, "odd"],
    ["exp(-x^2)", false, false, "even"],
    ["2sigmoid(x) - 1", false, false, "odd"],
    ["max(x^2, 1.5)", false, false, "even"],
    ["tanh(x) + max(0, x - 9)", false, false, "neither"],
    ["tanh(x) + 1e-9", false, false, "neither"],
  ]) {
    t.has(traits(resolveActivation(formula)), { homogeneous, linear, parity }, formula);
  }
});

t.test("the slope goes on beyond the fitted range", async (t) => {
  near(t, resolveActivation("x^2").slope(1e6), 2e6, { relative: 1e-7 });
});

t.test("what cannot be an activation is refused with the key and the reason", async (t) => {
  const refusals = [
    ["1/x", /is not finite at x = 0/],
    ["tan(x)", /is not finite at x = -1.57/],
    ["sqrt(x)", /is not finite at x = -2, where it gives NaN/],
    ["exp(x^2)", /grows too fast/],
    ["exp(x^2/100)", /grows too fast/],
    ["sign(x)", /has a jump at x = 0, from -1 to 1/],
    ["x + step(x - pi/5)/1000", /has a jump at x = 0.628/],
    ["cbrt(x - 0.1)", /has no finite slope at x = 0.1/],
    ["abs(x)^1.5", /bends too sharply/],
    ["abs(sin(10x))", /more than 64 kinks|too rough/],
    ["2", /does not depend on x/],
    ["max(x, 0", /cannot be read at column 9/],
    ["y + 1", /unknown name y/],
    ["tahn", /Did you mean tanh\?/],
    ["sigmoid", /Did you mean sigmoid\(x\)\?/],
    ["relu6", /is not a known name/],
    [() => "1", /the function is not finite at x = -2, where it gives a value of type string/],
    [(x) => Math.fround(Math.tanh(x)), /too rough/],
  ];
  for (const [input, message] of refusals) {
    t.throws(() => resolveActivation(input, "teacherActivation"), { name: "InputError", message }, String(input));
    t.throws(() => resolveActivation(input, "teacherActivation"), { message: /^teacherActivation: / });
  }
});

t.test("a function is fitted again when a variable that it reads has changed", async (t) => {
  let leak = 0.1;
  const g = (x) => Math.max(x, leak * x);
  t.equal(resolveActivation(g), resolveActivation(g));
  leak = 0.3;
  near(t, resolveActivation(g).slope(-1), 0.3, { absolute: 1e-14 });
});

// The functions that are defined by the primitive ones of `elementary.ts`, and where each function has its kinks.
import type { Expression } from "../../lib/formula/expression.js";
import { readFormula } from "../../lib/formula/read.js";
import { coefficients } from "./polynomial.js";
import { apply, binds, constant, infiniteSign, put, subterms, type Term } from "./term.js";

/** In x, y and z. The error bound of a ball takes care of their cancellations. */
const DEFINITIONS = new Map(
  Object.entries({
    ...{
      cbrt: "sign(x) |x|^(1/3)",
      expm1: "exp(x) - 1",
      log1p: "ln(1 + x)",
      log2: "ln(x)/ln(2)",
      log10: "ln(x)/ln(10)",
    },
    ...{ cos: "sin(x + pi/2)", tan: "sin(x)/cos(x)", cot: "cos(x)/sin(x)", sec: "1/cos(x)" },
    ...{ asin: "2 atan(x/(1 + sqrt(1 - x^2)))", acos: "pi/2 - asin(x)" },
    ...{ sinh: "(exp(x) - exp(-x))/2", cosh: "(exp(x) + exp(-x))/2", coth: "1/tanh(x)", sech: "1/cosh(x)" },
    ...{ asinh: "ln(x + sqrt(x^2 + 1))", acosh: "ln(x + sqrt(x - 1) sqrt(x + 1))", atanh: "ln((1 + x)/(1 - x))/2" },
    ...{ min: "-max(-x, -y)", clamp: "min(max(x, y), z)" },
    ...{ relu: "max(x, 0)", step: "min(sign(x) + 1, 1)", elu: "relu(x) + expm1(min(x, 0))" },
    ...{ sigmoid: "1/(1 + exp(-x))", swish: "x sigmoid(x)", softplus: "ln(1 + exp(x))", gelu: "x erfc(-x/sqrt(2))/2" },
  }).map(([name, text]) => [name, readFormula(text, { names: ["x", "y", "z"] })]),
);

const definitions = new WeakMap<Term, Term>();

/** The call of a derived function, written out by one step. */
export function writtenOut(part: Term): Term | undefined {
  const definition = DEFINITIONS.get(part.operation);
  if (!definition) return undefined;
  const build = (piece: Expression): Term => {
    if (piece.kind === "number") return constant(piece.digits);
    if (piece.kind === "name") return piece.name === "pi" ? apply("pi") : part.args["xyz".indexOf(piece.name)];
    const operation = piece.kind === "call" ? piece.name : piece.kind === "binary" ? piece.operator : "negate";
    return apply(operation, ...piece.args.map(build));
  };
  if (!definitions.has(part)) definitions.set(part, build(definition));
  return definitions.get(part);
}

/** The term that changes sign where `part` has a kink or a jump, if it has one. */
export function kinkOf({ operation, args }: Term): Term | undefined {
  if (["abs", "sign", "side", "dirac", "step", "relu"].includes(operation)) return args[0];
  return operation === "max" || operation === "kron" ? apply("-", args[0], args[1]) : undefined;
}

/** The parts of `roots` with the derived functions written out, where their kinks and branch points show. */
export function primitiveParts(roots: readonly Term[]): Term[] {
  return subterms(roots, (part) => {
    const inner = kinkOf(part) ? undefined : writtenOut(part);
    return inner ? [inner] : part.args;
  });
}

/** The kinks of `roots` as functions of the free variables. One inside a sum or an integral counts as it passes an end. */
export function kinksOf(roots: readonly Term[]): Term[] {
  const parts = primitiveParts(roots);
  const isSingle = roots.every(({ integrals }) => integrals < 2);
  let kinks = parts.flatMap((part) => kinkOf(part) ?? []);
  for (const { text, args } of parts.filter(({ operation }) => binds(operation))) {
    // A kink passes an infinite end when its slope changes sign. In a multiple integral that is too costly to follow.
    const atEnd = (kink: Term, end: Term): Term[] =>
      infiniteSign(end) ? (isSingle && coefficients(kink, text)?.slice(-1)) || [] : [put(kink, text, end)];
    kinks = kinks.flatMap((kink) =>
      kink.variables.has(text) ? args.slice(1).flatMap((end) => atEnd(kink, end)) : kink,
    );
  }
  return [...new Set(kinks)].filter((kink) => kink.variables.size > 0);
}

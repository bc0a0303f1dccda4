import { erf, erfc } from "../erf.js";

export const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
]);

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));
const { abs, sign, sqrt, cbrt, exp, expm1, log, log1p, log2, log10, max, min } = Math;
const { sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh } = Math;

/** Every function that a formula can call. A function's `length` is its number of arguments. */
export const FUNCTIONS = new Map<string, (...args: number[]) => number>(
  Object.entries({
    ...{ abs, sign, sqrt, cbrt, exp, expm1, ln: log, log1p, log2, log10, max, min, erf, erfc, sigmoid },
    ...{ sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh },
    cot: (x: number) => 1 / tan(x),
    sec: (x: number) => 1 / cos(x),
    coth: (x: number) => 1 / tanh(x),
    sech: (x: number) => 1 / cosh(x),
    step: (x: number) => min(sign(x) + 1, 1),
    relu: (x: number) => max(x, 0),
    elu: (x: number) => (x > 0 ? x : expm1(x)),
    softplus: (x: number) => max(x, 0) + log1p(exp(-abs(x))),
    swish: (x: number) => x * sigmoid(x),
    gelu: (x: number) => (x * erfc(-x / Math.SQRT2)) / 2,
    clamp: (x: number, low: number, high: number) => min(max(x, low), high),
  }),
);

/** Functions with endlessly many jumps. A formula can call them only if its reader is given their names. */
export const STAIRS = new Map<string, (...args: number[]) => number>(
  Object.entries({ floor: Math.floor, ceil: Math.ceil, mod: (x: number, y: number) => x - y * Math.floor(x / y) }),
);

const ALIASES = new Map(
  Object.entries({
    ...{ log: "ln", sgn: "sign", heaviside: "step", logistic: "sigmoid", silu: "swish", clip: "clamp" },
    ...{ maximum: "max", minimum: "min", pow: "pow" },
  }),
);

/** The function that a word spells, in any letter case: `ArcSin` is `asin`, and `log` is `ln`. */
export function functionNamed(word: string): string | undefined {
  const plain = word
    .toLowerCase()
    .replace(/^arc?(?=sin|cos|tan)/, "a")
    .replace(/^log_/, "log");
  return FUNCTIONS.has(plain) ? plain : ALIASES.get(plain);
}

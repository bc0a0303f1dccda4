// Big numbers that carry a bound on their rounding error. Cancellation then shows as a wide bound, never as a
// wrong value, and a difference that exceeds its bound is real, however small it is.

import type { BigNumber } from "mathjs";
import math from "mathjs/lib/browser/math.js";
import { cached } from "../../lib/cache.js";

export interface Ball {
  value: BigNumber;
  /** log₁₀ |value|. */
  size: number;
  /** log₁₀ of the bound on the absolute error. */
  error: number;
}

/** Why there is no ball. `unresolved` is a division by zero, an overflow, or too few digits to tell. */
export type Fault = "complex" | "unresolved";

const EXACT = Number.NEGATIVE_INFINITY;
const MAX_SIZE = 1e15;

function fault(reason: Fault): never {
  throw reason;
}

/** log₁₀ of the sum of two numbers, from their logarithms. */
function logSum(a: number, b: number): number {
  const [low, high] = a < b ? [a, b] : [b, a];
  return low === EXACT ? high : high + Math.log10(1 + 10 ** (low - high));
}

/** A BigNumber holds its digits in words of seven. */
function sizeOf({ d, e }: BigNumber): number {
  return Math.log10(d[0] + (d[1] ?? 0) / 1e7) + 7 * Math.floor(e / 7);
}

/** Whether the value cannot be told from zero. */
export const maybeZero = (a: Ball): boolean => a.error >= a.size - 1;

/** log₁₀ of a bound on the absolute value. */
export const upperSize = (a: Ball): number => logSum(a.size, a.error);

function createArithmetic(digits: number) {
  const Big = math.BigNumber.clone({ precision: digits });
  const zeroWithin = (error: number): Ball => ({ value: new Big(0), size: EXACT, error });
  const rounded = (value: BigNumber, error: number): Ball => {
    const size = value.isFinite() ? sizeOf(value) : Number.NaN;
    if (!(size < MAX_SIZE && error < MAX_SIZE)) fault("unresolved");
    if (size < -MAX_SIZE && !value.isZero()) return zeroWithin(Math.max(error, -MAX_SIZE));
    return { value, size, error: logSum(error, size + 2 - digits) };
  };
  const number = (text: string): Ball => {
    if (/e[+-]?0*[1-9]\d{15}/i.test(text)) fault("unresolved");
    const value = new Big(text);
    const ball = rounded(value.toSignificantDigits(digits), EXACT);
    return ball.value.eq(value) ? { ...ball, error: EXACT } : ball;
  };
  const [one, two] = [number("1"), number("2")];
  const pi = rounded(new Big(-1).acos(), EXACT);
  const rootPi = pi.value.sqrt();

  const negate = (a: Ball): Ball => ({ ...a, value: a.value.neg() });
  const abs = (a: Ball): Ball => ({ ...a, value: a.value.abs() });
  const add = (a: Ball, b: Ball): Ball => rounded(a.value.plus(b.value), logSum(a.error, b.error));
  const subtract = (a: Ball, b: Ball): Ball => rounded(a.value.minus(b.value), logSum(a.error, b.error));
  const multiply = (a: Ball, b: Ball): Ball =>
    rounded(a.value.times(b.value), logSum(upperSize(a) + b.error, b.size + a.error));
  const divide = (a: Ball, b: Ball): Ball => {
    if (maybeZero(b)) fault("unresolved");
    return rounded(a.value.div(b.value), logSum(a.error, a.size + b.error - b.size) - b.size + 0.1);
  };
  const sqrt = (a: Ball): Ball => {
    if (maybeZero(a)) return zeroWithin(upperSize(a) / 2);
    return a.value.isNeg() ? fault("complex") : rounded(a.value.sqrt(), a.error - a.size / 2);
  };
  const exp = (a: Ball): Ball => {
    if (a.value.isNeg() && a.size > 3 && !maybeZero(a) && (a.size > 15 || a.error > -1)) {
      return zeroWithin(-0.3 * 10 ** Math.min(a.size, 15));
    }
    if (a.size > 15 || a.error > -1) fault("unresolved");
    const value = a.value.exp();
    return rounded(value, sizeOf(value) + a.error + 0.1);
  };
  const ln = (a: Ball): Ball => {
    if (maybeZero(a)) fault("unresolved");
    return a.value.isNeg() ? fault("complex") : rounded(a.value.ln(), a.error - a.size + 0.1);
  };
  const power = (a: Ball, b: Ball): Ball => {
    const n = b.value.toNumber();
    const whole = b.value
      .minus(b.value.round())
      .abs()
      .lte(`1e${Math.ceil(Math.max(b.error, -1000))}`);
    if (b.value.isZero() && b.error === EXACT) return one;
    if (maybeZero(a)) return n > 0 && !maybeZero(b) ? zeroWithin(upperSize(a) * n) : fault("unresolved");
    const relative = logSum(b.size + a.error - a.size, b.error + Math.log10(1 + 3 * Math.abs(a.size)));
    if (whole && relative < -1 && Math.abs(n) * (1 + Math.abs(a.size)) < MAX_SIZE) {
      const value = a.value.pow(Math.round(n));
      return rounded(value, sizeOf(value) + relative + 1.1);
    }
    return whole && a.value.isNeg() ? fault("unresolved") : exp(multiply(b, ln(a)));
  };

  /** Σ_n Π_{k≤n} y·factor(k)/(2k+1) for y ≥ 0, in integers: many times faster than in BigNumbers. */
  const unit = 10n ** BigInt(digits + 5);
  const series = (y: BigNumber, factor: (k: bigint) => bigint): BigNumber => {
    const scaled = BigInt(y.times(`1e${digits + 5}`).toFixed(0));
    let total = 0n;
    for (let [term, k] = [unit, 1n]; term > 0n; k++) {
      total += term;
      term = (term * scaled * factor(k)) / (unit * (2n * k + 1n));
    }
    return new Big(`${total}e-${digits + 5}`);
  };
  // Euler: atan x = x/(1 + x²) Σ (2n)!!/(2n+1)!! (x²/(1 + x²))ⁿ.
  const atan = (a: Ball): Ball => {
    if (a.size > 0.01 && !maybeZero(a)) {
      return subtract(divide(a.value.isNeg() ? negate(pi) : pi, two), atan(divide(one, a)));
    }
    if (a.size > 0.01) fault("unresolved");
    const front = a.value.div(a.value.times(a.value).plus(1));
    return rounded(front.times(series(front.times(a.value), (k) => 2n * k)), logSum(a.error, a.size + 3 - digits));
  };
  // erf x = 2x/√π exp(−x²) Σ (2x²)ⁿ/(2n+1)!!.
  const erf = (a: Ball): Ball => {
    const square = a.value.times(a.value);
    const error = a.error + 0.1 - (maybeZero(a) ? 0 : 0.35 * square.toNumber());
    if (square.gt(2.4 * digits)) return rounded(new Big(a.value.s), error);
    const front = a.value.times(2).div(rootPi).times(square.neg().exp());
    return rounded(front.times(series(square, () => 2n)), logSum(error, Math.min(0, a.size) + 6 - digits));
  };
  // Laplace's continued fraction, where 1 − erf x would cancel. It is cut where it has converged to exp(−3.8·digits).
  const erfc = (a: Ball): Ball => {
    if (maybeZero(a) || !a.value.gt(Math.sqrt(0.6 * digits))) return subtract(one, erf(a));
    let tail = a.value;
    for (let n = 3 * digits; n > 0; n--) tail = a.value.plus(new Big(n / 2).div(tail));
    return divide(exp(negate(multiply(a, a))), rounded(tail.times(rootPi), logSum(a.error + 1, a.size + 4 - digits)));
  };
  const tanh = (a: Ball): Ball => {
    const decay = exp(negate(multiply(two, abs(a))));
    const value = divide(subtract(one, decay), add(one, decay));
    return a.value.isNeg() ? negate(value) : value;
  };
  const sin = (a: Ball): Ball => {
    if (upperSize(a) > digits / 2) fault("unresolved");
    return rounded(a.size < -digits ? a.value : a.value.sin(), logSum(a.error, a.size + 2 - digits));
  };
  const sign = (a: Ball): Ball => {
    if (upperSize(a) === EXACT) return a;
    return maybeZero(a) ? zeroWithin(0) : number(String(a.value.s));
  };
  const kron = (a: Ball, b: Ball): Ball => number(maybeZero(subtract(a, b)) ? "1" : "0");

  const operations: Record<string, (...args: Ball[]) => Ball> = {
    ...{ "+": add, "-": subtract, "*": multiply, "/": divide, "^": power, pi: () => pi },
    ...{ negate, abs, sign, kron, sqrt, exp, ln, sin, atan, tanh, erf, erfc },
  };
  return { number, add, subtract, operations };
}

/** The operations on balls of `digits` significant digits. They throw a `Fault`. */
export const arithmetic = cached(Number.POSITIVE_INFINITY, createArithmetic);

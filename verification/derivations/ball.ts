// Long decimals that carry a bound on their error. Cancellation then shows as a wide bound, never as a wrong value,
// and a difference that exceeds its bound is real, however small it is. The exponent has no limit, so that
// exp(−x²) can be followed to x = 10¹⁰⁰.
import { cached } from "../../lib/cache.js";

/** The numbers (mid ± radius) · 10^exponent. */
export interface Ball {
  mid: bigint;
  radius: bigint;
  exponent: bigint;
}

/**
 * Why there is no ball. `unresolved` is a division by zero, or too few digits to tell. `outside` is a point at which
 * a covariance matrix is not one.
 */
export type Fault = "complex" | "unresolved" | "divergent" | "outside";

export function fault(reason: Fault): never {
  throw reason;
}

export const magnitude = (n: bigint): bigint => (n < 0n ? -n : n);
export const ten = cached(10_000, (power: number): bigint => 10n ** BigInt(power));

/** log₁₀ |n|. */
export function log10(n: bigint): number {
  const double = Math.abs(Number(n));
  if (double < Number.POSITIVE_INFINITY) return Math.log10(double);
  const hex = magnitude(n).toString(16);
  return Math.log10(Number.parseInt(hex.slice(0, 13), 16)) + (hex.length - 13) * Math.log10(16);
}

export const exactly = (mid: bigint | number, exponent = 0n): Ball => ({ mid: BigInt(mid), radius: 0n, exponent });
export const [ZERO, ONE, TWO, HALF] = [exactly(0), exactly(1), exactly(2), exactly(5, -1n)];

const reach = (a: Ball): bigint => magnitude(a.mid) + a.radius;
const length = (a: Ball): number => Math.ceil(log10(reach(a)));

export const isExactZero = (a: Ball): boolean => a.mid === 0n && a.radius === 0n;
/** Whether the value cannot be told from zero, with a digit to spare. */
export const maybeZero = (a: Ball): boolean => 10n * a.radius >= magnitude(a.mid);
/** 1 or −1, and 0 where the sign is not certain. */
export const signOf = (a: Ball): number => (maybeZero(a) ? 0 : a.mid > 0n ? 1 : -1);
/** log₁₀ |a|. */
export const sizeOf = (a: Ball): number => log10(a.mid) + Number(a.exponent);
/** log₁₀ of a bound on |a|. */
export const upperSize = (a: Ball): number => log10(reach(a)) + Number(a.exponent);
/** log₁₀ of a bound on |a/b|, which keeps its digits when the exponents are huge. */
export const decades = (a: Ball, b: Ball): number => log10(reach(a)) - log10(b.mid) + Number(a.exponent - b.exponent);
/** The number of digits that are certain. */
export const accuracyOf = (a: Ball): number => log10(a.mid) - log10(a.radius);

export const negate = (a: Ball): Ball => ({ mid: -a.mid, radius: a.radius, exponent: a.exponent });
export const abs = (a: Ball): Ball => (a.mid < 0n ? negate(a) : a);
/** A ball about zero that holds `a`. */
export const within = (a: Ball): Ball => ({ mid: 0n, radius: reach(a), exponent: a.exponent });

/** `a` with the given exponent, which must not lie far below its own. */
export function rescale(a: Ball, exponent: bigint): Ball {
  const shift = Number(exponent - a.exponent);
  if (shift === 0) return a;
  if (isExactZero(a)) return exactly(0, exponent);
  if (shift < 0) return { mid: a.mid * ten(-shift), radius: a.radius * ten(-shift), exponent };
  if (shift > length(a)) return { mid: 0n, radius: 1n, exponent };
  const mid = a.mid / ten(shift);
  return { mid, radius: a.radius === 0n && mid * ten(shift) === a.mid ? 0n : a.radius / ten(shift) + 2n, exponent };
}

/** The ball for a decimal such as `-1.5e-3`, or for one with an error, such as `1.5±1e-9`. */
export function parseBall(text: string): Ball {
  const [value, error] = text.split("±");
  const [, whole, decimals = "", power = "0"] =
    /^(-?\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(value) ?? fault("unresolved");
  const ball = exactly(BigInt(whole + decimals), BigInt(power) - BigInt(decimals.length));
  if (!error) return ball;
  const spread = parseBall(error);
  return { ...rescale(ball, spread.exponent), radius: spread.mid + 1n };
}

/** The middle of the ball, rounded to `digits`, as JavaScript would write it. */
export function toDecimal({ mid, exponent }: Ball, digits: number): string {
  if (mid === 0n) return "0";
  const cut = Math.max(0, magnitude(mid).toString().length - digits);
  const kept = ((magnitude(mid) + ten(cut) / 2n) / ten(cut)).toString();
  const [figures, power] = [kept.replace(/0+$/, ""), exponent + BigInt(cut + kept.length - 1)];
  const sign = mid < 0n ? "-" : "";
  const pointAfter = (count: number): string => `${figures.slice(0, count)}.${figures.slice(count)}`.replace(/\.$/, "");
  if (power < -6n || power > 20n) return `${sign}${pointAfter(1)}e${power > 0n ? "+" : ""}${power}`;
  if (power < 0n) return `${sign}0.${"0".repeat(-1 - Number(power))}${figures}`;
  return sign + pointAfter(Number(power) + 1).padEnd(Number(power) + 1, "0");
}

export const toNumber = ({ mid, exponent }: Ball): number => Number(`${mid}e${exponent}`);

function squareRoot(n: bigint): bigint {
  const shift = Math.max(0, Math.floor(log10(n) / 2) - 14);
  let root = (BigInt(Math.ceil(Math.sqrt(Number(n / ten(2 * shift))))) + 1n) * ten(shift);
  for (let next = (root + n / root) >> 1n; next < root; next = (root + n / root) >> 1n) root = next;
  return root;
}

function createArithmetic(digits: number) {
  const trim = (a: Ball): Ball => {
    const excess = length(a) - digits;
    return excess > 0 ? rescale(a, a.exponent + BigInt(excess)) : a;
  };
  const add = (a: Ball, b: Ball): Ball => {
    if (isExactZero(a) || isExactZero(b)) return trim(isExactZero(a) ? b : a);
    let { exponent } = a.exponent < b.exponent ? a : b;
    for (const each of [a, b]) {
      const last = each.exponent + BigInt(length(each) - digits);
      if (last > exponent) exponent = last;
    }
    const [x, y] = [rescale(a, exponent), rescale(b, exponent)];
    return { mid: x.mid + y.mid, radius: x.radius + y.radius, exponent };
  };
  const subtract = (a: Ball, b: Ball): Ball => add(a, negate(b));
  const multiply = (a: Ball, b: Ball): Ball => {
    const radius = reach(a) * b.radius + magnitude(b.mid) * a.radius;
    return trim({ mid: a.mid * b.mid, radius, exponent: a.exponent + b.exponent });
  };
  const divide = (a: Ball, b: Ball): Ball => {
    if (maybeZero(b)) fault("unresolved");
    if (isExactZero(a)) return ZERO;
    const top = rescale(a, a.exponent - BigInt(digits + length(b) - length(a)));
    const mid = top.mid / b.mid;
    const spread = top.radius + (magnitude(mid) + 1n) * b.radius;
    const radius = spread === 0n && mid * b.mid === top.mid ? 0n : spread / (magnitude(b.mid) - b.radius) + 2n;
    return { mid, radius, exponent: top.exponent - b.exponent };
  };
  const sqrt = (a: Ball): Ball => {
    if (isExactZero(a)) return ZERO;
    if (signOf(a) < 0) fault("complex");
    const exponent = (a.exponent - BigInt(2 * digits - length(a))) / 2n;
    const square = rescale(a, 2n * exponent);
    if (maybeZero(a)) return { mid: 0n, radius: squareRoot(reach(square)) + 1n, exponent };
    const mid = squareRoot(square.mid);
    return { mid, radius: square.radius === 0n && mid * mid === square.mid ? 0n : square.radius / mid + 2n, exponent };
  };
  const max = (a: Ball, b: Ball): Ball => {
    const excess = subtract(a, b);
    return maybeZero(excess) ? add(a, within(excess)) : excess.mid > 0n ? a : b;
  };
  return { trim, add, subtract, multiply, divide, sqrt, max };
}

/** The algebraic operations on balls of `digits` significant digits. They throw a `Fault`. */
export const arithmetic = cached(Number.POSITIVE_INFINITY, createArithmetic);

// Normal densities and tails, to an absolute 3e-16.
import { horner, isNegative, isWithin, minus, plus, scaled, times } from "../../../../lib/lanes.as";

/** Beyond this the density is taken as 0, and so is its product with any Hermite polynomial. */
export const FARTHEST = 12.0;
/** Adding this leaves the nearest integer, plus the bias of an exponent, in the last bits. */
const ROUNDER = 6755399441055744.0 + 1023;
/** ln 2 in two parts, so that an integer times the first is exact. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

/** exp(x) for −700 < x ≤ 0. */
export function exponential(x: v128): v128 {
  const rounded = horner(x, f64x2.splat(Math.LOG2E), ROUNDER);
  const power = minus(rounded, f64x2.splat(ROUNDER));
  const r = minus(minus(x, scaled(LN2_HIGH, power)), scaled(LN2_LOW, power));
  const square = times(r, r);
  let even = horner(horner(f64x2.splat(1.0 / 479001600), square, 1.0 / 3628800), square, 1.0 / 40320);
  even = horner(horner(horner(horner(even, square, 1.0 / 720), square, 1.0 / 24), square, 0.5), square, 1);
  let odd = horner(horner(f64x2.splat(1.0 / 39916800), square, 1.0 / 362880), square, 1.0 / 5040);
  odd = horner(horner(horner(odd, square, 1.0 / 120), square, 1.0 / 6), square, 1);
  return times(plus(even, times(r, odd)), i64x2.shl(rounded, 52));
}

export function boundedSize(h: v128): v128 {
  return f64x2.pmin(f64x2.abs(h), f64x2.splat(FARTHEST));
}

export function density(h: v128): v128 {
  const x = boundedSize(h);
  return v128.and(
    scaled(0.3989422804014327, inline.always(exponential(scaled(-0.5, times(x, x))))),
    isWithin(h, FARTHEST),
  );
}

/** P(Z > x) over the density, for x from 0 to `FARTHEST`: the rational function 5666 of Hart's Computer Approximations. */
export function millsRatio(x: v128): v128 {
  let top = horner(horner(f64x2.splat(0.0352624965998911), x, 0.700383064443688), x, 6.37396220353165);
  top = horner(horner(top, x, 33.912866078383), x, 112.079291497871);
  top = horner(horner(top, x, 221.213596169931), x, 220.206867912376);
  let bottom = horner(horner(f64x2.splat(0.0883883476483184), x, 1.75566716318264), x, 16.064177579207);
  bottom = horner(horner(bottom, x, 86.7807322029461), x, 296.564248779674);
  bottom = horner(horner(horner(bottom, x, 637.333633378831), x, 793.826512519948), x, 440.413735824752);
  return f64x2.div(scaled(2.5066282746310002, top), bottom);
}

/** `whole` times P(Z > h), given that times the density at h. */
export function upperTail(h: v128, atH: v128, whole: v128): v128 {
  const beyond = times(atH, inline.always(millsRatio(boundedSize(h))));
  return v128.bitselect(minus(whole, beyond), beyond, isNegative(h));
}

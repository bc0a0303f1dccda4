// The averages of two fields, for all pairs at once.
import { both, minus, plus, times, total, twice } from "../../../lib/lanes.as";
import { arcsine } from "./arcsine.as";
import { c, out, pairs, readVariances, row, scales, sigma, variances, weights } from "./layout.as";

export const TWO_OVER_PI = 2 / Math.PI;

/** `factor`/√((1 + p)(1 + q) − c²), grouped so that large parallel fields lose no digits. */
function overRoot(factor: v128, p: v128, q: v128, covariance: v128, one: v128): v128 {
  const determinant = plus(plus(plus(one, p), q), minus(times(p, q), times(covariance, covariance)));
  return f64x2.div(factor, f64x2.sqrt(determinant));
}

/** Writes the rows A_ia = −η c_i (c_a J_ia + δ_ia Σ_b c_b H_ib) of the students, where H_ib = −J_ib Σ_ib/(1 + Σ_ii). */
export function meanStep(students: i32, eta: f64): void {
  readVariances();
  const one = f64x2.splat(1);
  // The last vector of a row may reach into the next one, where c is 0. Equal fields keep the root real there.
  const last = row % 16 ? row - 8 : row;
  for (let i: usize = 0, from = sigma, to = out; i < <usize>(8 * students); i += 8, from += row, to += row) {
    const p = twice(variances + i);
    const factor = f64x2.splat(-eta * TWO_OVER_PI * load<f64>(c + i));
    let sum = f64x2.splat(0);
    for (let a: usize = 0; a < row; a += 16) {
      const covariance = a < last ? v128.load(from + a) : v128.load64_zero(from + a);
      const entry = inline.always(
        overRoot(times(factor, v128.load(c + a)), p, v128.load(variances + a), covariance, one),
      );
      v128.store(to + a, entry);
      sum = plus(sum, times(entry, covariance));
    }
    store<f64>(to + i, load<f64>(to + i) - total(sum) / (1 + load<f64>(variances + i)));
  }
}

/** Σ_ab W_ab I_ab over the entries with a student in them. */
export function studentVariance(students: i32): f64 {
  readVariances();
  const one = f64x2.splat(1);
  for (let a: usize = 0; a < row; a += 16)
    v128.store(scales + a, f64x2.div(one, f64x2.sqrt(plus(one, v128.load(variances + a)))));
  // A vector that reaches into the next row finds a scale of 0.
  store<f64>(scales + row, 0);
  const toWeight = weights - sigma;
  let sum = f64x2.splat(0);
  for (let a: usize = 0, top = sigma; a < <usize>(8 * students); a += 8, top += row) {
    const s = twice(scales + a);
    // The diagonal counts once, and the rest twice. Its ρ is a plain quotient, since asin magnifies rounding near 1.
    const variance = load<f64>(variances + a);
    const own = f64x2.replace_lane(f64x2.splat(0), 0, variance / (1 + variance));
    let right = f64x2.splat(0);
    for (let b = a + 8; b < row; b += 16) {
      const rho = times(v128.load(top + b), times(s, v128.load(scales + b)));
      right = plus(right, times(inline.always(arcsine(rho)), v128.load(top + b + toWeight)));
    }
    sum = plus(sum, plus(plus(right, right), times(inline.always(arcsine(own)), twice(top + a + toWeight))));
  }
  return TWO_OVER_PI * total(sum);
}

/** Turns the number x of each pair into J_ik (`factor` x + `offset`). */
export function timesSlopes(count: i32, factor: f64, offset: f64): void {
  const one = f64x2.splat(1);
  const slope = f64x2.splat(TWO_OVER_PI * factor);
  const constant = f64x2.splat(TWO_OVER_PI * offset);
  for (let place: usize = 0; place < <usize>(8 * count); place += 16) {
    const i0: usize = load<u32>(pairs + place, 0);
    const k0: usize = load<u32>(pairs + place, 4);
    const i1: usize = load<u32>(pairs + place, 8);
    const k1: usize = load<u32>(pairs + place, 12);
    const p = both(variances + 8 * i0, variances + 8 * i1);
    const q = both(variances + 8 * k0, variances + 8 * k1);
    const covariance = both(sigma + row * i0 + 8 * k0, sigma + row * i1 + 8 * k1);
    const value = factor ? plus(times(slope, v128.load(out + place)), constant) : constant;
    v128.store(out + place, inline.always(overRoot(value, p, q, covariance, one)));
  }
}

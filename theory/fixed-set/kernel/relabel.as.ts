// Likelihood ratios of the teacher's normals z: under the law of importance.ts, and over the relabellings of relabelling.ts. Sizes are in bytes.
import { accumulate, splat } from "../../../lib/lanes.as";

/** A likelihood ratio is above e^x with a chance below e^−x, so the exponent's cap never matters. */
const LARGEST_EXPONENT: f64 = 30;

/** e^x − 1, to the same relative accuracy however small x is: a series at x/32, which is then doubled five times. */
function expm1<T>(x: v128): v128 {
  const largest = inline.always(splat<T>(LARGEST_EXPONENT));
  const capped = v128.pmin<T>(v128.pmax<T>(x, v128.neg<T>(largest)), largest);
  const u = v128.mul<T>(capped, inline.always(splat<T>(1.0 / 32)));
  let p = inline.always(accumulate<T>(inline.always(splat<T>(1.0 / 6)), u, inline.always(splat<T>(1.0 / 24))));
  p = inline.always(accumulate<T>(inline.always(splat<T>(0.5)), u, p));
  p = inline.always(accumulate<T>(u, v128.mul<T>(u, u), p));
  const two = inline.always(splat<T>(2));
  for (let doubling = 0; doubling < 5; doubling++) p = v128.mul<T>(p, v128.add<T>(p, two));
  return p;
}

/** Moves each of `count` rows of standard normals u to a u + b u³, and multiplies each column's weight so as to restore their law. */
export function stretch<T>(weights: usize, z: usize, a: f64, b: f64, count: usize, width: usize): void {
  const linear = inline.always(splat<T>(a));
  const cubic = inline.always(splat<T>(b));
  for (let column: usize = 0; column < width; column += 16) {
    let weight = v128.load(weights + column);
    let loss = f64x2.splat(0);
    for (let at = z + column, end = z + count * width; at < end; at += width) {
      const u = v128.load(at);
      const bend = v128.mul<T>(cubic, v128.mul<T>(u, u));
      const moved = v128.mul<T>(u, v128.add<T>(linear, bend));
      v128.store(at, moved);
      weight = v128.mul<T>(weight, inline.always(accumulate<T>(linear, inline.always(splat<T>(3)), bend)));
      loss = inline.always(accumulate<T>(loss, v128.sub<T>(u, moved), v128.add<T>(u, moved)));
    }
    const excess = inline.always(expm1<T>(v128.mul<T>(inline.always(splat<T>(0.5)), loss)));
    v128.store(weights + column, inline.always(accumulate<T>(weight, weight, excess)));
  }
}

/**
 * Takes in one relabelling z + δ, whose weight is 1 + excess = exp(δ · pull). Adds the excess to `total`, and
 * excess · (z + δ) to `mean`. The others have `count` rows.
 */
export function weigh<T>(
  total: usize,
  mean: usize,
  z: usize,
  delta: usize,
  pull: usize,
  count: usize,
  width: usize,
): void {
  const end = count * width;
  for (let column: usize = 0; column < width; column += 16) {
    let exponent = f64x2.splat(0);
    for (let at = column; at < end; at += width)
      exponent = inline.always(accumulate<T>(exponent, v128.load(delta + at), v128.load(pull + at)));
    v128.store(pull + column, exponent);
  }
  for (let at = pull; at < pull + width; at += 16) v128.store(at, inline.always(expm1<T>(v128.load(at))));
  for (let column: usize = 0; column < width; column += 16) {
    const excess = v128.load(pull + column);
    v128.store(total + column, v128.add<T>(v128.load(total + column), excess));
    for (let at = column; at < end; at += width) {
      const moved = v128.add<T>(v128.load(z + at), v128.load(delta + at));
      v128.store(mean + at, inline.always(accumulate<T>(v128.load(mean + at), excess, moved)));
    }
  }
}

/** Divides each of the `count` rows of `mean` by the sum of the weights: 1 for each of the count + 1, and their `total` excess. */
export function normalize<T>(total: usize, mean: usize, count: usize, width: usize): void {
  const one = inline.always(splat<T>(1));
  const equal = inline.always(splat<T>((count + 1) as f64));
  for (let column: usize = 0; column < width; column += 16) {
    const factor = v128.div<T>(one, v128.add<T>(equal, v128.load(total + column)));
    for (let at = mean + column, end = mean + count * width; at < end; at += width)
      v128.store(at, v128.mul<T>(factor, v128.load(at)));
  }
}

import { atLeast, larger, plus } from "./pairs.as";

/** value = Σ_j rows_j and slope = Σ_j weights_j rows_j, for j up to `order`. The small terms come first. */
export function predict(line: usize, rows: usize, order: usize, weights: usize, value: usize, slope: usize): void {
  for (let i: usize = 0; i < line; i += 16) {
    let total = f64x2.splat(0);
    let weighted = total;
    for (let j = order + 1; j-- > 0; ) {
      const entry = v128.load(rows + j * line + i);
      total = f64x2.add(total, entry);
      weighted = plus(weighted, v128.load64_splat(weights + 8 * j), entry);
    }
    v128.store(value + i, total);
    v128.store(slope + i, weighted);
  }
}

/** Row order + 1 becomes `change`, and the next its difference. Then rows_j += rows_(j+1) + weights_(order−j) adams. */
export function advance(line: usize, rows: usize, order: usize, weights: usize, change: usize, adams: usize): void {
  for (let i: usize = 0; i < line; i += 16) {
    const top = rows + order * line + i;
    const share = v128.load(adams + i);
    let higher = v128.load(change + i);
    v128.store(top + 2 * line, f64x2.sub(higher, v128.load(top + line)));
    v128.store(top + line, higher);
    higher = f64x2.add(v128.load(top), higher);
    v128.store(top, higher);
    for (let m: usize = 1; m <= order; m++) {
      higher = f64x2.add(v128.load(top - m * line), plus(higher, v128.load64_splat(weights + 8 * m), share));
      v128.store(top - m * line, higher);
    }
  }
}

/** The largest |x · weight|. */
export function largest(line: usize, x: usize, weight: usize): f64 {
  let size = f64x2.splat(0);
  for (let i: usize = 0; i < line; i += 16) size = atLeast(size, f64x2.mul(v128.load(x + i), v128.load(weight + i)));
  return larger(size);
}

/** The largest |x / scale|. */
export function largestRatio(line: usize, x: usize, scale: usize): f64 {
  let size = f64x2.splat(0);
  for (let i: usize = 0; i < line; i += 16) size = atLeast(size, f64x2.div(v128.load(x + i), v128.load(scale + i)));
  return larger(size);
}

/** weight = 1/(slack · scale + gain · rounding). */
export function weigh(line: usize, slack: f64, scale: usize, gain: f64, rounding: usize, weight: usize): void {
  for (let i: usize = 0; i < line; i += 16) {
    const allowed = plus(
      f64x2.mul(f64x2.splat(slack), v128.load(scale + i)),
      f64x2.splat(gain),
      v128.load(rounding + i),
    );
    v128.store(weight + i, f64x2.div(f64x2.splat(1), allowed));
  }
}

/** Replaces `rate` by the residual h · rate − slope in the given `units`, and returns the largest |residual · weight|. */
export function residual(line: usize, h: f64, rate: usize, slope: usize, units: usize, weight: usize): f64 {
  let size = f64x2.splat(0);
  for (let i: usize = 0; i < line; i += 16) {
    const excess = f64x2.sub(f64x2.mul(f64x2.splat(h), v128.load(rate + i)), v128.load(slope + i));
    size = atLeast(size, f64x2.mul(excess, v128.load(weight + i)));
    v128.store(rate + i, f64x2.div(excess, v128.load(units + i)));
  }
  return larger(size);
}

/**
 * Corrects a polynomial by byAdams = twice and byBdf = blend (once − twice), both given in `units`. It is four vectors in
 * a row, and they gain β byAdams + byBdf, byAdams + α byBdf, byAdams + byBdf and byAdams. Returns the largest gain of the
 * first over `scale`, or NaN if one is not finite.
 */
export function correct(
  line: usize,
  polynomial: usize,
  alpha: f64,
  beta: f64,
  blend: f64,
  once: usize,
  twice: usize,
  units: usize,
  scale: usize,
): f64 {
  let size = f64x2.splat(0);
  let total = size;
  for (let i: usize = 0; i < line; i += 16) {
    const unit = v128.load(units + i);
    const byAdams = f64x2.mul(unit, v128.load(twice + i));
    const byBdf = f64x2.mul(f64x2.splat(blend), f64x2.sub(f64x2.mul(unit, v128.load(once + i)), byAdams));
    const change = plus(byBdf, f64x2.splat(beta), byAdams);
    add(polynomial + i, change);
    add(polynomial + i + line, plus(byAdams, f64x2.splat(alpha), byBdf));
    add(polynomial + i + 2 * line, f64x2.add(byAdams, byBdf));
    add(polynomial + i + 3 * line, byAdams);
    size = atLeast(size, f64x2.div(change, v128.load(scale + i)));
    total = f64x2.add(total, change);
  }
  return larger(size) + 0 * (f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1));
}

function add(at: usize, pair: v128): void {
  v128.store(at, f64x2.add(v128.load(at), pair));
}

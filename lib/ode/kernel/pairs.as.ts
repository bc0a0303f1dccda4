/** x + factor · y. */
export function plus(x: v128, factor: v128, y: v128): v128 {
  return f64x2.add(x, f64x2.mul(factor, y));
}

/** The larger of `largest` and |x|, lane by lane. It passes over a NaN. */
export function atLeast(largest: v128, x: v128): v128 {
  return f64x2.pmax(largest, f64x2.abs(x));
}

export function larger(pair: v128): f64 {
  return max(f64x2.extract_lane(pair, 0), f64x2.extract_lane(pair, 1));
}

// Arithmetic on the lanes of a SIMD vector, which are floats or doubles as T is f32 or f64.

/** total + a · b. */
export function accumulate<T>(total: v128, a: v128, b: v128): v128 {
  return v128.add<T>(total, v128.mul<T>(a, b));
}

export function splat<T>(value: f64): v128 {
  return v128.splat<T>(value as T);
}

export function sumOfLanes<T>(lanes: v128): f64 {
  if (sizeof<T>() === 8) return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

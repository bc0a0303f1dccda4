// Arithmetic on the lanes of a SIMD vector, for all kernels. They are two doubles, or four floats where T is f32.

export function plus(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function minus(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function times(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

export function first(a: v128): f64 {
  return f64x2.extract_lane(a, 0);
}

export function second(a: v128): f64 {
  return f64x2.extract_lane(a, 1);
}

/** The sum of the two lanes. */
export function total(a: v128): f64 {
  return first(a) + second(a);
}

/** The first lane less the second. */
export function difference(a: v128): f64 {
  return first(a) - second(a);
}

/** The number at an address, in both lanes. */
export function twice(at: usize): v128 {
  return v128.load64_splat(at);
}

/** The numbers at two addresses. */
export function both(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

export function scaled(factor: f64, a: v128): v128 {
  return f64x2.mul(f64x2.splat(factor), a);
}

/** A step of Horner's rule. */
export function horner(sum: v128, x: v128, coefficient: f64): v128 {
  return f64x2.add(f64x2.mul(sum, x), f64x2.splat(coefficient));
}

/** A mask of the lanes in which |a| < bound. */
export function isWithin(a: v128, bound: f64): v128 {
  return f64x2.lt(f64x2.abs(a), f64x2.splat(bound));
}

export function isNegative(a: v128): v128 {
  return f64x2.lt(a, f64x2.splat(0));
}

/** sum + a · b. */
export function accumulate<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

export function splat<T>(value: f64): v128 {
  return v128.splat<T>(value as T);
}

export function sumOfLanes<T>(lanes: v128): f64 {
  if (sizeof<T>() === 8) return total(lanes);
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

// Arithmetic on two numbers at a time, for the kernels.

export function plus(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function minus(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function times(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

/** The sum of the two lanes. */
export function total(a: v128): f64 {
  return f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1);
}

/** The first lane less the second. */
export function difference(a: v128): f64 {
  return f64x2.extract_lane(a, 0) - f64x2.extract_lane(a, 1);
}

/** The number at an address, in both lanes. */
export function twice(at: usize): v128 {
  return v128.load64_splat(at);
}

/** The numbers at two addresses. */
export function both(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

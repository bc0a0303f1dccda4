// More arithmetic on two numbers at a time.

export function scaled(factor: f64, a: v128): v128 {
  return f64x2.mul(f64x2.splat(factor), a);
}

/** A step of Horner's rule. */
export function horner(total: v128, x: v128, coefficient: f64): v128 {
  return f64x2.add(f64x2.mul(total, x), f64x2.splat(coefficient));
}

/** A mask of the lanes in which |a| < bound. */
export function isWithin(a: v128, bound: f64): v128 {
  return f64x2.lt(f64x2.abs(a), f64x2.splat(bound));
}

export function isNegative(a: v128): v128 {
  return f64x2.lt(a, f64x2.splat(0));
}

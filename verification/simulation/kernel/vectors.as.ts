// Vectors of doubles, two at a time. Lengths are in bytes, and the padding up to a multiple of 16 holds zeros.

export function dot(a: usize, b: usize, length: usize): f64 {
  let total = f64x2.splat(0);
  for (let j: usize = 0; j < length; j += 16) total = f64x2.add(total, f64x2.mul(v128.load(a + j), v128.load(b + j)));
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/** a ← keep·a + push·b */
export function combine(keep: f64, a: usize, push: f64, b: usize, length: usize): void {
  const keeps = f64x2.splat(keep);
  const pushes = f64x2.splat(push);
  for (let j: usize = 0; j < length; j += 16) {
    v128.store(a + j, f64x2.add(f64x2.mul(keeps, v128.load(a + j)), f64x2.mul(pushes, v128.load(b + j))));
  }
}

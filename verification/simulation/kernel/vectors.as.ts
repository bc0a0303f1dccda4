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

export function clear(a: usize, length: usize): void {
  for (let j: usize = 0; j < length; j += 16) v128.store(a + j, f64x2.splat(0));
}

/**
 * Gives `count` rows their coordinates in a basis of their own span, by modified Gram–Schmidt. Equal rows stay exactly
 * equal. `spare` has room for a copy.
 */
export function triangulate(rows: usize, count: usize, stride: usize, length: usize, spare: usize): void {
  const end = count * stride;
  for (let row: usize = 0; row < end; row += stride) {
    for (let j: usize = 0; j < length; j += 16) {
      v128.store(spare + row + j, v128.load(rows + row + j));
      v128.store(rows + row + j, f64x2.splat(0));
    }
  }
  for (let pivot: usize = 0, axis: usize = 0; pivot < end; pivot += stride, axis += 8) {
    const squared = dot(spare + pivot, spare + pivot, length);
    if (squared <= 1e-290 + 1e-29 * dot(rows + pivot, rows + pivot, axis)) continue;
    const inverse = 1 / Math.sqrt(squared);
    store<f64>(rows + pivot + axis, squared * inverse);
    for (let row = pivot + stride; row < end; row += stride) {
      const overlap = dot(spare + row, spare + pivot, length);
      store<f64>(rows + row + axis, overlap * inverse);
      combine(1, spare + row, -overlap / squared, spare + pivot, length);
    }
  }
}

// The inner loops over Hermite coefficients, two coefficients at a time. Arrays are passed as byte addresses.

function addProduct(total: v128, factor: v128, at: usize): v128 {
  return f64x2.add(total, f64x2.mul(factor, v128.load(at)));
}

/**
 * Writes Σ_j values[j] h_n(z_j) for n below `terms`, rounded up to a multiple of four, where the nodes are z_−half to
 * z_half. `table` holds h_n(z_j) for j ≥ 0, in blocks of four n. `folded` is room for half + 1 pairs.
 */
export function project(values: usize, half: i32, table: usize, terms: i32, folded: usize, out: usize): void {
  const middle = values + 8 * half;
  // h_n has the parity of n, so that one lane takes the even part of the values and the other the odd part.
  for (let j = 0; j <= half; j++) {
    const right = load<f64>(middle + 8 * j);
    const left = j ? load<f64>(middle - 8 * j) : 0;
    v128.store(folded + 16 * j, f64x2(right + left, right - left));
  }
  for (let n = 0; n < terms; n += 4) {
    let low = f64x2.splat(0);
    let high = low;
    for (let j = 0; j <= half; j++, table += 32) {
      const parts = v128.load(folded + 16 * j);
      low = addProduct(low, parts, table);
      high = addProduct(high, parts, table + 16);
    }
    v128.store(out + 8 * n, low);
    v128.store(out + 8 * n, high, 16);
  }
}

/** Writes the first `terms` columns of a table at a fractional row, by Lagrange's formula through eight rows. */
export function interpolate(table: usize, rowBytes: i32, position: f64, terms: i32, out: usize): void {
  const row = Math.floor(position);
  const t = position - row;
  // The products (t + n)(t − n − 1) belong to the pairs of rows −n and n + 1.
  const p0 = t * (t - 1);
  const p1 = p0 - 2;
  const p2 = p0 - 6;
  const p3 = p0 - 12;
  const inner = p1 * p2 * p3 * (1.0 / 144);
  const near = p0 * p2 * p3 * (1.0 / 240);
  const far = p0 * p1 * p3 * (1.0 / 720);
  const outer = p0 * p1 * p2 * (1.0 / 5040);
  const w0 = f64x2.splat(outer * (4 - t));
  const w1 = f64x2.splat(far * (t - 3));
  const w2 = f64x2.splat(near * (2 - t));
  const w3 = f64x2.splat(inner * (t - 1));
  const w4 = f64x2.splat(inner * -t);
  const w5 = f64x2.splat(near * (t + 1));
  const w6 = f64x2.splat(far * (-2 - t));
  const w7 = f64x2.splat(outer * (t + 3));
  let at = table + (i32(row) - 3) * rowBytes;
  for (let n = 0; n < terms; n += 2, at += 16) {
    let left = addProduct(f64x2.mul(w0, v128.load(at)), w1, at + rowBytes);
    let right = addProduct(f64x2.mul(w7, v128.load(at + 7 * rowBytes)), w6, at + 6 * rowBytes);
    left = addProduct(addProduct(left, w2, at + 2 * rowBytes), w3, at + 3 * rowBytes);
    right = addProduct(addProduct(right, w5, at + 5 * rowBytes), w4, at + 4 * rowBytes);
    v128.store(out + 8 * n, f64x2.add(left, right));
  }
}

/** Σ_n a_n b_n c_n for n below `terms`, summed over `count` records: the addresses of a, b and c, and a length. */
export function contract(records: usize, count: i32, terms: i32): f64 {
  let total = f64x2.splat(0);
  for (let r = 0; r < count; r++, records += 16) {
    const a = load<u32>(records);
    const b = load<u32>(records, 4);
    const c = load<u32>(records, 8);
    const bytes = 8 * min(terms, load<i32>(records, 12));
    let sum = f64x2.splat(0);
    for (let n = 0; n < bytes; n += 16) sum = addProduct(sum, f64x2.mul(v128.load(a + n), v128.load(b + n)), c + n);
    total = f64x2.add(total, sum);
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

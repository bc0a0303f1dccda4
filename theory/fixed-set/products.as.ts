// The inner products of the fixed-set theory. Addresses and strides count doubles, and every width is a multiple of 16.
import { fillNormals } from "../../lib/random.as";

export { seed, uniform } from "../../lib/random.as";

export function drawNormals(out: usize, count: usize): void {
  fillNormals(out * 8, count);
}

export function clear(out: usize, count: usize): void {
  for (let at = out * 8, end = at + count * 8; at < end; at += 16) v128.store(at, f64x2.splat(0));
}

function accumulate(total: v128, a: v128, b: v128): v128 {
  return f64x2.add(total, f64x2.mul(a, b));
}

/** out += Σ_j weights_j rows_j, over `count` rows that lie one after another. */
export function combine(out: usize, weights: usize, rows: usize, count: usize, width: usize): void {
  const line = width * 8;
  const last = (weights + count) * 8;
  for (let column: usize = 0; column < line; column += 128) {
    const to = out * 8 + column;
    let s0 = v128.load(to, 0);
    let s1 = v128.load(to, 16);
    let s2 = v128.load(to, 32);
    let s3 = v128.load(to, 48);
    let s4 = v128.load(to, 64);
    let s5 = v128.load(to, 80);
    let s6 = v128.load(to, 96);
    let s7 = v128.load(to, 112);
    for (let at = weights * 8, row = rows * 8 + column; at < last; at += 8, row += line) {
      const weight = v128.load64_splat(at);
      s0 = inline.always(accumulate(s0, weight, v128.load(row, 0)));
      s1 = inline.always(accumulate(s1, weight, v128.load(row, 16)));
      s2 = inline.always(accumulate(s2, weight, v128.load(row, 32)));
      s3 = inline.always(accumulate(s3, weight, v128.load(row, 48)));
      s4 = inline.always(accumulate(s4, weight, v128.load(row, 64)));
      s5 = inline.always(accumulate(s5, weight, v128.load(row, 80)));
      s6 = inline.always(accumulate(s6, weight, v128.load(row, 96)));
      s7 = inline.always(accumulate(s7, weight, v128.load(row, 112)));
    }
    v128.store(to, s0, 0);
    v128.store(to, s1, 16);
    v128.store(to, s2, 32);
    v128.store(to, s3, 48);
    v128.store(to, s4, 64);
    v128.store(to, s5, 80);
    v128.store(to, s6, 96);
    v128.store(to, s7, 112);
  }
}

function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function dot(a: usize, b: usize, width: usize): f64 {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let at = a * 8, row = b * 8, end = at + width * 8; at < end; at += 128, row += 128) {
    s0 = inline.always(accumulate(s0, v128.load(at, 0), v128.load(row, 0)));
    s1 = inline.always(accumulate(s1, v128.load(at, 16), v128.load(row, 16)));
    s2 = inline.always(accumulate(s2, v128.load(at, 32), v128.load(row, 32)));
    s3 = inline.always(accumulate(s3, v128.load(at, 48), v128.load(row, 48)));
    s0 = inline.always(accumulate(s0, v128.load(at, 64), v128.load(row, 64)));
    s1 = inline.always(accumulate(s1, v128.load(at, 80), v128.load(row, 80)));
    s2 = inline.always(accumulate(s2, v128.load(at, 96), v128.load(row, 96)));
    s3 = inline.always(accumulate(s3, v128.load(at, 112), v128.load(row, 112)));
  }
  return inline.always(total(f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3))));
}

/** out_j += vector · rows_j. */
export function project(out: usize, vector: usize, rows: usize, count: usize, width: usize): void {
  for (let to = out * 8, last = to + count * 8; to < last; to += 8, rows += width)
    store<f64>(to, load<f64>(to) + inline.always(dot(vector, rows, width)));
}

// A triangle L is packed by rows, with 1/L_jj on its diagonal, or 0 for a row that depends on the earlier ones.

/** x ← L⁻¹ x. Returns |x|². */
export function solveLower(L: usize, x: usize, size: usize): f64 {
  const first = x * 8;
  let row = L * 8;
  let square: f64 = 0;
  for (let to = first, last = first + size * 8; to < last; to += 8, row += 8) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let at = first;
    for (; at + 32 < to; at += 32, row += 32) {
      s0 = inline.always(accumulate(s0, v128.load(at, 0), v128.load(row, 0)));
      s1 = inline.always(accumulate(s1, v128.load(at, 16), v128.load(row, 16)));
    }
    let value = load<f64>(to) - inline.always(total(f64x2.add(s0, s1)));
    for (; at < to; at += 8, row += 8) value -= load<f64>(at) * load<f64>(row);
    value *= load<f64>(row);
    store<f64>(to, value);
    square += value * value;
  }
  return square;
}

/** x ← L⁻ᵀ x. */
export function solveUpper(L: usize, x: usize, size: usize): void {
  const first = x * 8;
  for (let j = size; j-- > 0; ) {
    let row = L * 8 + j * (j + 1) * 4;
    const to = first + j * 8;
    const value = load<f64>(to) * load<f64>(row + j * 8);
    store<f64>(to, value);
    const factor = f64x2.splat(-value);
    let at = first;
    for (; at + 32 <= to; at += 32, row += 32) {
      v128.store(at, inline.always(accumulate(v128.load(at, 0), factor, v128.load(row, 0))), 0);
      v128.store(at, inline.always(accumulate(v128.load(at, 16), factor, v128.load(row, 16))), 16);
    }
    for (; at < to; at += 8, row += 8) store<f64>(at, load<f64>(at) - value * load<f64>(row));
  }
}

/** out += factor · a. */
export function addScaled(out: usize, factor: f64, a: usize, width: usize): void {
  const factors = f64x2.splat(factor);
  for (let to = out * 8, from = a * 8, end = to + width * 8; to < end; to += 32, from += 32) {
    v128.store(to, inline.always(accumulate(v128.load(to, 0), factors, v128.load(from, 0))), 0);
    v128.store(to, inline.always(accumulate(v128.load(to, 16), factors, v128.load(from, 16))), 16);
  }
}

/** out = factor · a · b, entry by entry. */
export function multiply(out: usize, factor: f64, a: usize, b: usize, width: usize): void {
  const factors = f64x2.splat(factor);
  for (let at: usize = 0; at < width * 8; at += 16)
    v128.store(out * 8 + at, f64x2.mul(factors, f64x2.mul(v128.load(a * 8 + at), v128.load(b * 8 + at))));
}

/** g and g' at each x, from the cells that activation-table.ts lays out. Returns false if it left NaN for some. */
export function activate(table: usize, x: usize, values: usize, slopes: usize, width: usize): bool {
  let check = f64x2.splat(0);
  for (let at: usize = 0; at < width * 8; at += 8) {
    const place = 8 * load<f64>(x * 8 + at) + 128;
    const whole = Math.floor(place);
    const cell = table * 8 + (min<u32>(whole as i32, 256) << 7);
    const t = f64x2.splat(place - whole);
    const square = f64x2.mul(t, t);
    let even = inline.always(accumulate(v128.load(cell, 64), square, v128.load(cell, 96)));
    let odd = inline.always(accumulate(v128.load(cell, 80), square, v128.load(cell, 112)));
    even = inline.always(accumulate(v128.load(cell, 32), square, even));
    odd = inline.always(accumulate(v128.load(cell, 48), square, odd));
    even = inline.always(accumulate(v128.load(cell, 0), square, even));
    odd = inline.always(accumulate(v128.load(cell, 16), square, odd));
    const both = inline.always(accumulate(even, t, odd));
    v128.store64_lane(values * 8 + at, both, 0);
    v128.store64_lane(slopes * 8 + at, both, 1);
    check = f64x2.add(check, both);
  }
  return i64x2.all_true(f64x2.eq(check, check));
}

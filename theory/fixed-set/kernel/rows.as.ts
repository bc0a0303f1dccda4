// Rows of samples, whose entries are of the type T. Addresses and widths are in bytes, and a width is a multiple of 64.
// The numbers that weigh the rows, and their inner products, are doubles. A long history is read four rows at a time and
// from start to end, since the speed of memory is what limits it.
import { accumulate, splat, sumOfLanes } from "../../../lib/lanes.as";

export function clear(out: usize, width: usize): void {
  for (let at = out, end = out + width; at < end; at += 16) v128.store(at, f64x2.splat(0));
}

/** out = base + factor · a. */
export function addScaled<T>(out: usize, base: usize, factor: f64, a: usize, width: usize): void {
  const factors = inline.always(splat<T>(factor));
  for (let at: usize = 0; at < width; at += 32) {
    v128.store(out + at, inline.always(accumulate<T>(v128.load(base + at), factors, v128.load(a + at))));
    v128.store(out + at, inline.always(accumulate<T>(v128.load(base + at, 16), factors, v128.load(a + at, 16))), 16);
  }
}

/** Adds the entries of `from` to the doubles at `out`, whose width this is, and clears them. */
export function moveInto<T>(out: usize, from: usize, width: usize): void {
  for (const end = out + width; out < end; out += 16, from += 2 * sizeof<T>()) {
    const pair = sizeof<T>() === 8 ? v128.load(from) : f64x2.promote_low_f32x4(v128.load64_zero(from));
    v128.store(out, f64x2.add(v128.load(out), pair));
    store<T>(from, 0);
    store<T>(from, 0, sizeof<T>());
  }
}

/** out = factor · a · b, entry by entry. */
export function multiply<T>(out: usize, factor: f64, a: usize, b: usize, width: usize): void {
  const factors = inline.always(splat<T>(factor));
  for (let at: usize = 0; at < width; at += 16)
    v128.store(out + at, v128.mul<T>(factors, v128.mul<T>(v128.load(a + at), v128.load(b + at))));
}

/** out += a r0 + b r1 + c r2 + d r3. */
function addFour<T>(
  out: usize,
  width: usize,
  a: f64,
  r0: usize,
  b: f64,
  r1: usize,
  c: f64,
  r2: usize,
  d: f64,
  r3: usize,
): void {
  const w0 = inline.always(splat<T>(a));
  const w1 = inline.always(splat<T>(b));
  const w2 = inline.always(splat<T>(c));
  const w3 = inline.always(splat<T>(d));
  for (const end = out + width; out < end; out += 32, r0 += 32, r1 += 32, r2 += 32, r3 += 32) {
    let low = inline.always(accumulate<T>(v128.load(out), w0, v128.load(r0)));
    let high = inline.always(accumulate<T>(v128.load(out, 16), w0, v128.load(r0, 16)));
    low = inline.always(accumulate<T>(low, w1, v128.load(r1)));
    high = inline.always(accumulate<T>(high, w1, v128.load(r1, 16)));
    low = inline.always(accumulate<T>(low, w2, v128.load(r2)));
    high = inline.always(accumulate<T>(high, w2, v128.load(r2, 16)));
    v128.store(out, inline.always(accumulate<T>(low, w3, v128.load(r3))));
    v128.store(out, inline.always(accumulate<T>(high, w3, v128.load(r3, 16))), 16);
  }
}

/** out += Σ_j weights_j rows_j, over `count` rows that lie one after another. It reads none whose weight is 0. */
export function combine<T>(out: usize, weights: usize, rows: usize, count: usize, width: usize): void {
  // Up to three rows wait for a fourth.
  let waiting = 0;
  let a: f64 = 0;
  let b: f64 = 0;
  let c: f64 = 0;
  let r0: usize = 0;
  let r1: usize = 0;
  let r2: usize = 0;
  for (; count; count--, weights += 8, rows += width) {
    const weight = load<f64>(weights);
    if (weight === 0) continue;
    if (++waiting === 4) {
      inline.always(addFour<T>(out, width, a, r0, b, r1, c, r2, weight, rows));
      waiting = 0;
    }
    a = b;
    b = c;
    c = weight;
    r0 = r1;
    r1 = r2;
    r2 = rows;
  }
  if (waiting > 2) inline.always(addScaled<T>(out, out, a, r0, width));
  if (waiting > 1) inline.always(addScaled<T>(out, out, b, r1, width));
  if (waiting > 0) inline.always(addScaled<T>(out, out, c, r2, width));
}

/** out = Σ_j weights_j rows_j, for a few rows that are in the cache. */
export function mix<T>(out: usize, weights: usize, rows: usize, count: usize, width: usize): void {
  for (let column: usize = 0; column < width; column += 64) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at = weights, end = at + 8 * count, row = rows + column; at < end; at += 8, row += width) {
      const weight = inline.always(splat<T>(load<f64>(at)));
      s0 = inline.always(accumulate<T>(s0, weight, v128.load(row, 0)));
      s1 = inline.always(accumulate<T>(s1, weight, v128.load(row, 16)));
      s2 = inline.always(accumulate<T>(s2, weight, v128.load(row, 32)));
      s3 = inline.always(accumulate<T>(s3, weight, v128.load(row, 48)));
    }
    v128.store(out + column, s0, 0);
    v128.store(out + column, s1, 16);
    v128.store(out + column, s2, 32);
    v128.store(out + column, s3, 48);
  }
}

export function dot<T>(a: usize, b: usize, width: usize): f64 {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (const end = a + width; a < end; a += 64, b += 64) {
    s0 = inline.always(accumulate<T>(s0, v128.load(a, 0), v128.load(b, 0)));
    s1 = inline.always(accumulate<T>(s1, v128.load(a, 16), v128.load(b, 16)));
    s2 = inline.always(accumulate<T>(s2, v128.load(a, 32), v128.load(b, 32)));
    s3 = inline.always(accumulate<T>(s3, v128.load(a, 48), v128.load(b, 48)));
  }
  return inline.always(sumOfLanes<T>(v128.add<T>(v128.add<T>(s0, s1), v128.add<T>(s2, s3))));
}

/** out_j = vector · rows_j. */
export function project<T>(out: usize, vector: usize, rows: usize, count: usize, width: usize): void {
  for (; count >= 4; count -= 4, out += 32, rows += 4 * width) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at: usize = 0; at < width; at += 32) {
      const r0 = rows + at;
      const r1 = r0 + width;
      const r2 = r1 + width;
      const r3 = r2 + width;
      const low = v128.load(vector + at);
      const high = v128.load(vector + at, 16);
      s0 = v128.add<T>(s0, inline.always(accumulate<T>(v128.mul<T>(low, v128.load(r0)), high, v128.load(r0, 16))));
      s1 = v128.add<T>(s1, inline.always(accumulate<T>(v128.mul<T>(low, v128.load(r1)), high, v128.load(r1, 16))));
      s2 = v128.add<T>(s2, inline.always(accumulate<T>(v128.mul<T>(low, v128.load(r2)), high, v128.load(r2, 16))));
      s3 = v128.add<T>(s3, inline.always(accumulate<T>(v128.mul<T>(low, v128.load(r3)), high, v128.load(r3, 16))));
    }
    store<f64>(out, inline.always(sumOfLanes<T>(s0)), 0);
    store<f64>(out, inline.always(sumOfLanes<T>(s1)), 8);
    store<f64>(out, inline.always(sumOfLanes<T>(s2)), 16);
    store<f64>(out, inline.always(sumOfLanes<T>(s3)), 24);
  }
  for (; count; count--, out += 8, rows += width) store<f64>(out, inline.always(dot<T>(vector, rows, width)));
}

// Rows of samples, whose entries are of the type T. Addresses and widths are in bytes, and a width is a multiple of 64.
// The numbers that weigh the rows, and their inner products, are doubles. The speed of memory limits the reading of a long
// history. It is best in four streams, each of which goes through a quarter from start to end.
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

/** Room for the weight and the address of each row that counts, in 16 bytes. */
const LIST_BYTES: usize = 4096;
const LIST = memory.data(4096, 16);

/** Adds four rows of the list, from its `entry` on and so many bytes `apart`. */
function addFour<T>(out: usize, width: usize, entry: usize, apart: usize): void {
  const w0 = inline.always(splat<T>(load<f64>(entry)));
  const w1 = inline.always(splat<T>(load<f64>(entry + apart)));
  const w2 = inline.always(splat<T>(load<f64>(entry + 2 * apart)));
  const w3 = inline.always(splat<T>(load<f64>(entry + 3 * apart)));
  let r0 = load<usize>(entry, 8);
  let r1 = load<usize>(entry + apart, 8);
  let r2 = load<usize>(entry + 2 * apart, 8);
  let r3 = load<usize>(entry + 3 * apart, 8);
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
  for (const end = weights + 8 * count; weights < end; ) {
    let listed = LIST;
    for (; weights < end && listed < LIST + LIST_BYTES; weights += 8, rows += width) {
      store<f64>(listed, load<f64>(weights));
      store<usize>(listed, rows, 8);
      listed += (load<f64>(weights) !== 0 ? 1 : 0) << 4;
    }
    const quarter = ((listed - LIST) >> 6) << 4;
    for (let at = LIST; at < LIST + quarter; at += 16) inline.always(addFour<T>(out, width, at, quarter));
    for (let at = LIST + 4 * quarter; at < listed; at += 16)
      inline.always(addScaled<T>(out, out, load<f64>(at), load<usize>(at, 8), width));
  }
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

// The two quadratic forms of the series, y E y − x B x, for many k at once. T is f64, or f32 for twice the speed.
import { accumulate, plus, sumOfLanes, times, twice } from "../../../lib/lanes.as";
import { line, n, out, take } from "./layout.as";

/** The lower triangles of B and E with the rest folded onto them, as panels that are 64 bytes wide. */
let B: usize = 0;
let E: usize = 0;
/** c x and c y, a list for each k. */
let x: usize = 0;
let y: usize = 0;

/** B/z and E/C as series in z = C². The terms that are left out come to less than rounding, and than the room in the bound. */
const OF_B = memory.data<f64>([1.0 / 2.0, 3.0 / 8.0, 5.0 / 16.0, 35.0 / 128.0, 63.0 / 256.0]);
const OF_E = memory.data<f64>([3.0 / 4.0, 9.0 / 8.0, 45.0 / 32.0, 105.0 / 64.0]);

export function layOutForms(): void {
  B = take(n * line);
  E = take(n * line);
  x = take((n + 1) * line);
  y = take((n + 1) * line);
}

/** The bytes that a row of one panel takes as doubles. */
export function panelWidth<T>(): usize {
  return 512 / sizeof<T>();
}

/** Stores two numbers as T, at the place that they would have as doubles. */
function storeTwo<T>(list: usize, place: usize, values: v128): void {
  if (sizeof<T>() === 8) v128.store(list + place, values);
  else v128.store64_lane(list + place / 2, f32x4.demote_f64x2_zero(values), 0);
}

export function storeVectors<T>(slot: usize, place: usize, ofX: v128, ofY: v128): void {
  inline.always(storeTwo<T>(x + slot * line, place, ofX));
  inline.always(storeTwo<T>(y + slot * line, place, ofY));
}

/** Writes the row of B and E at the place `a` from that of C. The panel on the diagonal is whole, and counts half as much. */
export function tabulateRow<T>(a: usize, entries: usize): void {
  const width = panelWidth<T>();
  const toE = E - B;
  const diagonal = entries + (a & ~(width - 1));
  for (let from = entries, to = B + 8 * a; from <= diagonal; from += width, to += 64 * n) {
    for (let column: usize = 0; column < width; column += 16) {
      const C = v128.load(from + column);
      const z = times(C, C);
      const highB = plus(twice(OF_B + 16), times(z, plus(twice(OF_B + 24), times(z, twice(OF_B + 32)))));
      const ofB = times(z, plus(twice(OF_B), times(z, plus(twice(OF_B + 8), times(z, highB)))));
      const highE = plus(twice(OF_E + 16), times(z, twice(OF_E + 24)));
      const ofE = times(C, plus(twice(OF_E), times(z, plus(twice(OF_E + 8), times(z, highE)))));
      inline.always(storeTwo<T>(to, column, from < diagonal ? plus(ofB, ofB) : ofB));
      inline.always(storeTwo<T>(to + toE, column, from < diagonal ? plus(ofE, ofE) : ofE));
    }
  }
}

/** The dot product of four vectors with those at an address. */
function dotFour<T>(p0: v128, p1: v128, p2: v128, p3: v128, at: usize): f64 {
  const low = accumulate<T>(v128.mul<T>(p0, v128.load(at, 0)), p1, v128.load(at, 16));
  const high = accumulate<T>(v128.mul<T>(p2, v128.load(at, 32)), p3, v128.load(at, 48));
  return inline.always(sumOfLanes<T>(v128.add<T>(low, high)));
}

/** Adds `sign` times the quadratic form of each of `count` vectors to the sums from `place` on, two vectors at a time. */
function addForm<T>(matrix: usize, vectors: usize, sign: f64, place: usize, count: usize): void {
  const step = line;
  const length = n * sizeof<T>();
  for (let column: usize = 0; column < length; column += 64, matrix += 64 * n) {
    const top = matrix + (64 * column) / sizeof<T>();
    for (let slot: usize = 0, vector = vectors; slot < count; slot += 2, vector += 2 * step) {
      let p0 = f64x2.splat(0);
      let p1 = p0;
      let p2 = p0;
      let p3 = p0;
      let q0 = p0;
      let q1 = p0;
      let q2 = p0;
      let q3 = p0;
      for (let at = vector + column, entry = top; at < vector + length; at += sizeof<T>(), entry += 64) {
        const p = v128.load_splat<T>(at);
        const q = v128.load_splat<T>(at + step);
        const m0 = v128.load(entry, 0);
        p0 = accumulate<T>(p0, p, m0);
        q0 = accumulate<T>(q0, q, m0);
        const m1 = v128.load(entry, 16);
        p1 = accumulate<T>(p1, p, m1);
        q1 = accumulate<T>(q1, q, m1);
        const m2 = v128.load(entry, 32);
        p2 = accumulate<T>(p2, p, m2);
        q2 = accumulate<T>(q2, q, m2);
        const m3 = v128.load(entry, 48);
        p3 = accumulate<T>(p3, p, m3);
        q3 = accumulate<T>(q3, q, m3);
      }
      const to = out + place + 8 * slot;
      store<f64>(to, load<f64>(to) + sign * inline.always(dotFour<T>(p0, p1, p2, p3, vector + column)));
      if (slot + 1 < count)
        store<f64>(to, load<f64>(to, 8) + sign * inline.always(dotFour<T>(q0, q1, q2, q3, vector + step + column)), 8);
    }
  }
}

/** Completes the `count` pairs from `place` on, whose vectors are in the slots from 0. */
export function addForms<T>(place: usize, count: usize): void {
  addForm<T>(B, x, -1, place, count);
  addForm<T>(E, y, 1, place, count);
}

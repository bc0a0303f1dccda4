// The mean product of the signs of up to four fields z_m = n_m·ξ + s h_m, as s grows from 0 to 1. On the face where the
// fields of a set S vanish, let u_S be the mean product of the other signs, times exp(−s² q_S/2) for the face's squared
// distance q_S. With c_(r|S) the mean of z_r on that face over its deviation,
//
//   du_S/ds = −s q_S u_S + √(2/π) Σ_r c_(r|S) u_(S+r),      q_(S+r) = q_S + c_(r|S)²
//
// These equations are linear, and are solved by Taylor series. A set S is the bits of an index.
import { first, minus, plus, times } from "../../../lib/lanes.as";
import { arctangent } from "./arctangent.as";
import { findMinors, wedgeDot, wedgeDotMeans } from "./minors.as";
import { NORMALS } from "./signs.as";
import { item, putItem } from "./tables.as";

/** The h_m, and the u_S at s = 1. */
export const SHIFTS = memory.data(8 * 4, 16);
export const FACES = memory.data(8 * 16, 16);

/** The least distance of a normal from the span of those before it. The minors resolve it. */
const THINNEST = 1e-15;
/** No face moves by more deviations in a step, so that no term of the series is much above 1. */
const LONGEST_MOVE = 2.0;
/** A face is lost in rounding at this squared distance, and so is a term of this size. */
const GONE = 75.0;
const NEGLIGIBLE = 2e-17;

const VOLUMES = memory.data(8 * 16, 16);
const DISTANCES = memory.data(8 * 16, 16);
/** √(2/π) c_(r|S) at [16 r + S]. */
const COUPLINGS = memory.data(8 * 64, 16);
/** The last two terms of the series. */
const TERM = memory.data(8 * 16, 16);
const FORMER = memory.data(8 * 16, 16);

/** The sign of moving row r to the front of a set. */
function parity(set: i32, r: i32): f64 {
  return 1 - 2 * (popcnt(set & ((1 << r) - 1)) & 1);
}

/** Sets up the equations. At s = 0 an odd number of signs has no mean, and two have an arcsine. */
function start(size: i32): void {
  const all = (1 << size) - 1;
  for (let m = 0; m < size; m++) putItem(NORMALS, 5 * m, max(item(NORMALS, 5 * m), THINNEST));
  findMinors(size, SHIFTS);
  for (let set = 0; set <= all; set++) putItem(VOLUMES, set, sqrt(wedgeDot(set, set)));
  for (let set = 0; set <= all; set++) {
    const others = all ^ set;
    for (let rest = others; rest; rest &= rest - 1) {
      const r = ctz(rest);
      const larger = set | (1 << r);
      const c = (parity(set, r) * wedgeDotMeans(set, larger)) / (item(VOLUMES, set) * item(VOLUMES, larger));
      putItem(COUPLINGS, 16 * r + set, Math.sqrt(2 / Math.PI) * c);
      putItem(DISTANCES, larger, item(DISTANCES, set) + c * c);
    }
    putItem(FACES, set, others ? 0 : 1);
    if (popcnt(others) !== 2) continue;
    const r = ctz(others);
    const s = 31 - clz(others);
    const along = parity(set, r) * parity(set, s) * wedgeDot(set | (1 << r), set | (1 << s));
    const across = item(VOLUMES, set) * item(VOLUMES, all);
    putItem(FACES, set, (2 / Math.PI) * first(arctangent(f64x2.splat(along), f64x2.splat(across))));
  }
}

/** What the faces of the sets `set` and `set + 1` get from their faces with field r. */
function inflow(size: i32, set: i32, r: i32): v128 {
  if (r >= size || set & (1 << r)) return f64x2.splat(0);
  return times(v128.load(COUPLINGS + 8 * (16 * r + set)), v128.load(TERM + 8 * (set + (1 << r))));
}

/** Adds the next term of two sets and returns its size. Larger sets must come later. `factor` is the step over the order. */
function addTerm(size: i32, set: i32, from: v128, step: v128, factor: v128): v128 {
  if (set >= 1 << size) return f64x2.splat(0);
  const offset = 8 * set;
  const term = v128.load(TERM + offset);
  const withFirst = times(v128.load64_zero(COUPLINGS + offset), v128.load64_zero(TERM + offset + 8));
  const gain = plus(
    plus(withFirst, inline.always(inflow(size, set, 1))),
    plus(inline.always(inflow(size, set, 2)), inline.always(inflow(size, set, 3))),
  );
  const loss = times(v128.load(DISTANCES + offset), plus(times(from, term), times(step, v128.load(FORMER + offset))));
  const next = times(factor, minus(gain, loss));
  v128.store(FORMER + offset, term);
  v128.store(TERM + offset, next);
  v128.store(FACES + offset, plus(v128.load(FACES + offset), next));
  return f64x2.abs(next);
}

function advance(size: i32, position: f64, length: f64): void {
  const from = f64x2.splat(position);
  const step = f64x2.splat(length);
  memory.copy(TERM, FACES, 8 * 16);
  memory.fill(FORMER, 0, 8 * 16);
  for (let order = 1.0, small = 0; small < 2; order++) {
    const factor = f64x2.splat(length / order);
    let total = inline.always(addTerm(size, 0, from, step, factor));
    total = plus(total, inline.always(addTerm(size, 2, from, step, factor)));
    total = plus(total, inline.always(addTerm(size, 4, from, step, factor)));
    total = plus(total, inline.always(addTerm(size, 6, from, step, factor)));
    total = plus(total, inline.always(addTerm(size, 8, from, step, factor)));
    total = plus(total, inline.always(addTerm(size, 10, from, step, factor)));
    total = plus(total, inline.always(addTerm(size, 12, from, step, factor)));
    total = plus(total, inline.always(addTerm(size, 14, from, step, factor)));
    small = v128.any_true(f64x2.gt(total, f64x2.splat(NEGLIGIBLE))) ? 0 : small + 1;
  }
}

/** Fills `FACES` for the first `size` of the normals and `SHIFTS`. Four fields need their mean product of `signs` at s = 0. */
export function findFaces(size: i32, signs: f64): void {
  start(size);
  if (size === 4) putItem(FACES, 0, signs);
  for (let s = 0.0; size > 0 && s < 1; ) {
    let furthest = 0.0;
    for (let set = 1; set < 1 << size; set++) {
      // A face that is gone has no terms, whatever its distance.
      if (s * s * item(DISTANCES, set) > GONE) putItem(FACES, set, 0);
      else furthest = max(furthest, item(DISTANCES, set));
    }
    const next = furthest < Infinity ? min(1, s + LONGEST_MOVE / sqrt(furthest)) : NaN;
    advance(size, s, next - s);
    s = next;
  }
}

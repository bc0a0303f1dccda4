// The orthonormal h_n = He_n/√n! are held as P_n = He_n/16^n = F_n h_n. These stay within the range of doubles, and
// their recurrence P_n+1 = (z/16) P_n − (n/16²) P_n−1 has one product less.
import { minus, plus, times, total } from "../../../../lib/lanes.as";
import { aligned, List, list } from "./memory.as";

/** A slot holds a number for each node of a block. A sum of slots and its next term then just fit the registers. */
export const BLOCK = 12;
export const SLOT = 8 * BLOCK;
export const SCALE = 16.0;

const MOST_DEGREE = 1024;
/** F_n, 1/F_n and n/16². */
export const NORMS = changetype<List<f64>>(memory.data(8 * MOST_DEGREE, 16));
export const INVERSE_NORMS = changetype<List<f64>>(memory.data(8 * MOST_DEGREE, 16));
const RECURRENCE: usize = memory.data(8 * MOST_DEGREE, 16);
for (let n = 0; n < MOST_DEGREE; n++) {
  NORMS[n] = n ? (NORMS[n - 1] * Math.sqrt(n)) / SCALE : 1;
  INVERSE_NORMS[n] = 1 / NORMS[n];
  store<f64>(RECURRENCE + 8 * n, n / (SCALE * SCALE));
}

export function slots(count: i32): usize {
  return aligned(SLOT * count, 32);
}

/** Continues a `row` of slots that holds a function times P_n, from n = `from` to `to`. The slot before the row is finite. */
export function continueHermite(scaledZ: usize, row: usize, from: i32, to: i32): void {
  let before = row + SLOT * (from - 1);
  let value0 = v128.load(before, SLOT);
  let value1 = v128.load(before, SLOT + 16);
  let value2 = v128.load(before, SLOT + 32);
  let value3 = v128.load(before, SLOT + 48);
  let value4 = v128.load(before, SLOT + 64);
  let value5 = v128.load(before, SLOT + 80);
  for (let n = from; n < to; n++, before += SLOT) {
    const down = v128.load64_splat(RECURRENCE + 8 * n);
    value0 = minus(times(v128.load(scaledZ), value0), times(down, v128.load(before)));
    v128.store(before, value0, 2 * SLOT);
    value1 = minus(times(v128.load(scaledZ, 16), value1), times(down, v128.load(before, 16)));
    v128.store(before, value1, 2 * SLOT + 16);
    value2 = minus(times(v128.load(scaledZ, 32), value2), times(down, v128.load(before, 32)));
    v128.store(before, value2, 2 * SLOT + 32);
    value3 = minus(times(v128.load(scaledZ, 48), value3), times(down, v128.load(before, 48)));
    v128.store(before, value3, 2 * SLOT + 48);
    value4 = minus(times(v128.load(scaledZ, 64), value4), times(down, v128.load(before, 64)));
    v128.store(before, value4, 2 * SLOT + 64);
    value5 = minus(times(v128.load(scaledZ, 80), value5), times(down, v128.load(before, 80)));
    v128.store(before, value5, 2 * SLOT + 80);
  }
}

/** The sum of a slot, in two lanes. */
function folded(slot: usize): v128 {
  const first = plus(plus(v128.load(slot), v128.load(slot, 16)), plus(v128.load(slot, 32), v128.load(slot, 48)));
  return plus(first, plus(v128.load(slot, 64), v128.load(slot, 80)));
}

/** Σ_j values[j] h_n(nodes[j]) for n below `terms`. */
export function project(nodes: List<f64>, values: List<f64>, count: i32, terms: i32): List<f64> {
  const sums = list<f64>(terms);
  const z = slots(terms + 1);
  const row = z + SLOT;
  for (let n = 0; n < terms; n++) sums[n] = 0;
  for (let first = 0; first < count; first += BLOCK) {
    for (let j = 0; j < BLOCK; j++) {
      store<f64>(z + 8 * j, first + j < count ? nodes[first + j] / SCALE : 0);
      store<f64>(row + 8 * j, first + j < count ? values[first + j] : 0);
    }
    continueHermite(z, row, 0, terms - 1);
    for (let n = 0; n < terms; n++) sums[n] += total(folded(row + SLOT * n));
  }
  for (let n = 0; n < terms; n++) sums[n] *= INVERSE_NORMS[n];
  return sums;
}

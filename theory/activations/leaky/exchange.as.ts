// What the caller and the kernel exchange, beside the fields' vectors.
import { at, item, MOST_FIELDS, TABLE_BYTES } from "./tables.as";

/** Each field's g(z) = odd · z + even · |z|. */
export const ODD = memory.data(8 * MOST_FIELDS, 8);
export const EVEN = memory.data(8 * MOST_FIELDS, 8);
/** Each field's bias over its standard deviation. */
export const MEANS = memory.data(8 * MOST_FIELDS, 8);
/** W_ab, times the standard deviations of both fields. */
export const WEIGHTS = memory.data(TABLE_BYTES, 16);
/** 1 for each pair i ≤ k that is wanted. */
export const WANTED = memory.data(TABLE_BYTES, 16);
/** Σ_ab W_ab I4_ikab for those pairs. It starts at 0. */
export const SUMS = memory.data(TABLE_BYTES, 16);

export function evenWeight(a: i32, b: i32): f64 {
  return at(WEIGHTS, a, b) * item(EVEN, a) * item(EVEN, b);
}

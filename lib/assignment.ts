import { munkres } from "munkres";
import type { Matrix } from "./arrays.js";

/** The column of each row, no column used twice, with the largest total score. It needs as many columns as rows. */
export function bestAssignment(scores: Matrix): number[] {
  const pairs = munkres(scores.map((row) => row.map((score) => -score)));
  return pairs.sort(([i], [k]) => i - k).map(([, column]) => column);
}

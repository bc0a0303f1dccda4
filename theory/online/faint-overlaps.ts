// The overlaps with a teacher that is orthogonal to the present task die away exponentially. When that teacher's turn
// comes, what is left of them is all that can end its plateau. So they are followed to a relative accuracy.
import { highest, maxAbs, tabulate } from "../../lib/arrays.js";
import { type Model, teacherOverlaps, teacherWeights } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";

/** They keep their digits down to this size, whose rounding errors are still far from underflow. */
export const FAINTEST = 1e-250;

/** The teacher units that neither give labels nor overlap with one that does. */
export function idleTeachers(model: Model): number[] {
  const [T, a] = [teacherOverlaps(model), teacherWeights(model)];
  return tabulate(model.M, (n) => n).filter((n) => a.every((weight, m) => weight * T[n][m] === 0));
}

/** The largest overlap with a teacher unit that gives labels, or 1 if it is 0 or cannot be faint. */
export function largestOverlap(model: Model, state: Overlaps | SymmetricOverlaps): number {
  if ("S" in state) return 1;
  const a = teacherWeights(model);
  return highest(state.R.map((row) => maxAbs(row.filter((_, n) => a[n] !== 0)))) || 1;
}

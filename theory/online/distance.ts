import { maxAbs } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { expandOverlaps, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";

type State = Overlaps | SymmetricOverlaps;

/** The largest differences between two states, each relative to the lengths of its vectors. */
export interface Distance {
  /** In R, which says what each student has learnt. */
  learnt: number;
  /** In Q, R and v. */
  whole: number;
}

const teacherNorm = ({ T }: Model, n: number): number => (Array.isArray(T) ? T[n][n] : T.diagonal);

/** The first two units of each network show all of a site-symmetric state. */
function asMatrices(model: Model, state: State, other: State): Overlaps {
  if (!("S" in state)) return state;
  return expandOverlaps("S" in other ? { ...model, K: Math.min(model.K, 2), M: Math.min(model.M, 2) } : model, state);
}

/** A student counts as at least as long as a teacher, so that a short one's noise is not taken for learning. */
export function distance(model: Model, first: State, second: State): Distance {
  const [a, b] = [asMatrices(model, first, second), asMatrices(model, second, first)];
  const teachers = a.R[0].map((_, n) => Math.sqrt(teacherNorm(model, n)));
  const longest = Math.max(...teachers, Number.MIN_VALUE);
  const students = a.Q.map((row, i) => Math.max(longest, Math.sqrt(Math.max(row[i], b.Q[i][i], 0))));
  const weight = Math.max(maxAbs(a.v), maxAbs(b.v), Math.abs(model.v));
  let [learnt, rest] = [0, 0];
  for (const [i, length] of students.entries()) {
    for (let n = 0; n < teachers.length; n++)
      learnt = Math.max(learnt, Math.abs(a.R[i][n] - b.R[i][n]) / (length * teachers[n]) || 0);
    for (let k = 0; k <= i; k++) rest = Math.max(rest, Math.abs(a.Q[i][k] - b.Q[i][k]) / (length * students[k]));
    rest = Math.max(rest, Math.abs(a.v[i] - b.v[i]) / weight);
  }
  return { learnt, whole: Math.max(learnt, rest) };
}

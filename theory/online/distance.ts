import { maxAbs, vector } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { expandOverlaps, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";
import { holdsNorms } from "../rule/rule.js";

type State = Overlaps | SymmetricOverlaps;

/** The largest differences between two states, each relative to the lengths of its vectors. */
export interface Distance {
  /** In R, which says what each student has learnt. */
  learnt: number;
  /** In Q, R and v. */
  whole: number;
}

const teacherLength = ({ T }: Model, n: number): number => Math.sqrt(Array.isArray(T) ? T[n][n] : T.diagonal);

/** The largest difference among the first `count` overlaps of two rows, each over the length of its column's vector. */
function largestGap(a: number[], b: number[], lengths: number[], count: number): number {
  let largest = 0;
  for (let j = 0; j < count; j++) {
    const gap = Math.abs(a[j] - b[j]) / lengths[j];
    if (gap > largest) largest = gap;
  }
  return largest;
}

function symmetricDistance(model: Model, a: SymmetricOverlaps, b: SymmetricOverlaps): Distance {
  const { K, M } = model;
  const teacher = teacherLength(model, 0);
  const student = Math.max(holdsNorms(model) ? 0 : teacher, Math.sqrt(Math.max(a.Q, b.Q, 0)), Number.MIN_VALUE);
  const learnt = Math.max(Math.abs(a.R - b.R), K * M > 1 ? Math.abs(a.S - b.S) : 0) / (student * teacher) || 0;
  const inQ = Math.max(Math.abs(a.Q - b.Q), K > 1 ? Math.abs(a.C - b.C) : 0) / student ** 2;
  const inV = Math.abs(a.v - b.v) / Math.max(Math.abs(a.v), Math.abs(b.v), Math.abs(model.v));
  return { learnt, whole: Math.max(learnt, inQ, inV) };
}

/** Off the sphere a student counts as at least as long as a teacher, so that a short one's noise is not taken for learning. */
export function distance(model: Model, first: State, second: State): Distance {
  if ("S" in first && "S" in second) return symmetricDistance(model, first, second);
  const a = "S" in first ? expandOverlaps(model, first) : first;
  const b = "S" in second ? expandOverlaps(model, second) : second;
  const teachers = vector(a.R[0].length, (n) => teacherLength(model, n));
  const longest = Math.max(holdsNorms(model) ? 0 : maxAbs(teachers), Number.MIN_VALUE);
  const students = vector(a.Q.length, (i) => Math.max(longest, Math.sqrt(Math.max(a.Q[i][i], b.Q[i][i], 0))));
  const weight = Math.max(maxAbs(a.v), maxAbs(b.v), Math.abs(model.v));
  let learnt = 0;
  let rest = 0;
  for (let i = 0; i < students.length; i++) {
    learnt = Math.max(learnt, largestGap(a.R[i], b.R[i], teachers, teachers.length) / students[i]);
    const inQ = largestGap(a.Q[i], b.Q[i], students, i + 1) / students[i];
    rest = Math.max(rest, inQ, Math.abs(a.v[i] - b.v[i]) / weight);
  }
  return { learnt, whole: Math.max(learnt, rest) };
}

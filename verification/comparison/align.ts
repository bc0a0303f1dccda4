import { sum, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import type { Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { type Labels, labelsByTeacher, relabel } from "../simulation/matching.js";

/** A run keeps the labels that it started with if they leave less than this share of the squared distance. */
const CLEARLY = 0.8;

/** The mean squared difference over the entries of Q and R, and of v if it is trained. */
export function squaredDistance({ K, M, etaOutput }: Model, a: Overlaps, b: Overlaps): number {
  const squares = (x: number[], y: number[]): number => x.reduce((total, value, j) => total + (value - y[j]) ** 2, 0);
  const overlaps = sum(tabulate(K, (i) => squares(a.Q[i], b.Q[i]) + squares(a.R[i], b.R[i])));
  return (overlaps + squares(a.v, b.v)) / (K * (K + M + (etaOutput ? 1 : 0)));
}

/** The labels that undo `labels`. */
function inverse({ students, signs, teachers }: Labels): Labels {
  const places = students.map((_, i) => students.indexOf(i));
  return {
    students: places,
    signs: places.map((i) => signs[i]),
    teachers: teachers.map((_, n) => teachers.indexOf(n)),
  };
}

/**
 * Puts runs into the theory's labels. A run may have specialized to another permutation, so each student takes the place
 * of the theory's student of the same teacher. Where the end does not tell the students apart, as with spare or linear
 * units, that would mix up their histories, and the labels of the start fit clearly better.
 */
export function aligner(model: Model, theory: readonly Overlaps[]): <State extends Overlaps>(run: State[]) => State[] {
  const end = theory[theory.length - 1];
  const isSymmetric = end.R.every((row) => row.every((overlap) => Math.abs(overlap - end.R[0][0]) < 1e-9));
  const back = isSymmetric ? undefined : inverse(labelsByTeacher(model, end));
  const distance = (run: readonly Overlaps[]): number =>
    mean(run.map((state, index) => squaredDistance(model, state, theory[index])));
  return (run) => {
    const byTeacher = relabel(model, run, labelsByTeacher(model, run[run.length - 1]));
    const matched = back ? relabel(model, byTeacher, back) : byTeacher;
    return distance(run) < CLEARLY * distance(matched) ? run : matched;
  };
}

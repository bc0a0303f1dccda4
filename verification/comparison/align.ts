import { lastOf, leastBy, sum, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { type Labels, labelsByTeacher, relabel } from "../../theory/model/matching.js";
import type { Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { hasUniformTeacher } from "../../theory/model/start.js";
import { moves } from "../../theory/rule/rule.js";

/** A run keeps the labels that it started with if they leave less than this share of the squared distance. */
const CLEARLY = 0.8;
/** Overlaps of the theory that differ by less than this are equal. */
const ROUNDING = 1e-9;

/** The mean squared difference over the entries of Q and R, and of v and the biases if they are trained. */
export function squaredDistance(model: Model, a: Overlaps, b: Overlaps): number {
  const { K, M } = model;
  const squares = (x: number[], y: number[]): number => x.reduce((total, value, j) => total + (value - y[j]) ** 2, 0);
  const overlaps = sum(tabulate(K, (i) => squares(a.Q[i], b.Q[i]) + squares(a.R[i], b.R[i])));
  const lists = (["v", "bias"] as const).filter((name) => moves(model, name)).length;
  return (overlaps + squares(a.v, b.v) + squares(a.bias ?? [], b.bias ?? [])) / (K * (K + M + lists));
}

/** Labels that pair a run's students and teachers as the theory does. `from` and `to` put each one's pairs on the diagonal. */
function byMovingStudents(from: Labels, to: Labels): Labels {
  const places = to.students.map((_, i) => to.students.indexOf(i));
  return {
    students: places.map((place) => from.students[place]),
    signs: places.map((place) => from.signs[place] * to.signs[place]),
    teachers: to.teachers.map((_, n) => from.teachers[to.teachers.indexOf(n)]),
  };
}

/** The same pairs of student and teacher, with K = M, but the teachers change places and the students keep theirs. */
function byMovingTeachers(from: Labels, to: Labels): Labels {
  const own = (labels: Labels, student: number): number => labels.students.indexOf(student);
  const students = tabulate(from.students.length, (i) => i);
  return {
    students,
    signs: students.map((i) => from.signs[own(from, i)] * to.signs[own(to, i)]),
    teachers: to.students.map((i) => own(from, i)),
  };
}

/**
 * Puts runs into the theory's labels. A run may have specialized to another permutation, which moving its students
 * undoes, or moving its teachers if they are all alike. Where the end does not tell the students apart, as with spare or
 * linear units, that would mix up their histories, and the labels of the start fit clearly better.
 */
export function aligner(model: Model, theory: readonly Overlaps[]): <State extends Overlaps>(run: State[]) => State[] {
  const { K, M } = model;
  const end = lastOf(theory);
  const isSymmetric = end.R.every((row) => row.every((overlap) => Math.abs(overlap - end.R[0][0]) < ROUNDING));
  const to = isSymmetric
    ? { students: tabulate(K, (i) => i), signs: tabulate(K, () => 1), teachers: tabulate(M, (n) => n) }
    : labelsByTeacher(model, end);
  const ways = K === M && hasUniformTeacher(model) ? [byMovingStudents, byMovingTeachers] : [byMovingStudents];
  const distance = (run: readonly Overlaps[]): number =>
    mean(run.map((state, index) => squaredDistance(model, state, theory[index])));
  return (run) => {
    const from = labelsByTeacher(model, lastOf(run));
    const candidates = ways.map((move) => relabel(model, run, move(from, to)));
    const matched = leastBy(candidates, distance);
    return distance(run) < CLEARLY * distance(matched) ? run : matched;
  };
}

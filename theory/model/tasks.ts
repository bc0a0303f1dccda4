// Several tasks are groups of teacher units in one model. Each group has the overlaps T, and two groups have ρT, where
// ρ is `taskOverlap`. The output weights of all groups but one are 0.
import { type Matrix, matrix, sum, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Experiment } from "../experiment/schema.js";
import { taskCount } from "../experiment/stage-input.js";
import { checkMatrixSize, type Model, teacherOverlaps, teacherWeights } from "./model.js";
import { checkTeacher } from "./teacher.js";

/** The model of one teacher, widened to all the experiment's tasks, with labels from `task`. */
export function withTasks(one: Model, experiment: Experiment, task: number): Model {
  const [count, rho] = [taskCount(experiment), experiment.taskOverlap ?? 0];
  if (count === 1) return one;
  if (rho * (count - 1) < -1) {
    throw new InputError(`taskOverlap: must be at least ${formatNumber(-1 / (count - 1))} for ${count} tasks.`);
  }
  const M = count * one.M;
  checkMatrixSize({ ...one, M });
  const [T, a, { teacherBias }] = [teacherOverlaps(one), teacherWeights(one), one];
  const [group, unit] = [(n: number): number => Math.floor(n / one.M), (n: number): number => n % one.M];
  const overlaps = matrix(M, M, (n, m) => (group(n) === group(m) ? 1 : rho) * T[unit(n)][unit(m)] || 0);
  return {
    ...one,
    M,
    T: checkTeacher(overlaps, M),
    a: tabulate(M, (n) => (group(n) === task - 1 ? a[unit(n)] : 0)),
    teacherBias: Array.isArray(teacherBias) ? tabulate(M, (n) => teacherBias[unit(n)]) : teacherBias,
  };
}

/** Overlaps with the first few tasks' teachers, followed by those that they imply for the others, which are otherwise unrelated. */
export function withLaterTasks(R: Matrix, experiment: Experiment, { M }: Model): Matrix {
  const [size, rho] = [M / taskCount(experiment), experiment.taskOverlap ?? 0];
  const given = R[0].length / size;
  if (!Number.isInteger(given) || given * size >= M || R.some((row) => row.length !== R[0].length)) return R;
  const implied = (row: number[], n: number): number =>
    (rho * sum(tabulate(given, (task) => row[task * size + (n % size)]))) / (1 + (given - 1) * rho) || 0;
  return R.map((row) => tabulate(M, (n) => row[n] ?? implied(row, n)));
}

import { dot, type Matrix, matrix, tabulate } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { InputError } from "../../lib/errors.js";
import { createRandom } from "../../lib/random.js";
import { single } from "../experiment/access.js";
import type { Experiment, MatrixInit, RandomInit, SymmetricInit, UniformOverlaps } from "../experiment/schema.js";
import { taskCount } from "../experiment/stage-input.js";
import { checkShape, symmetrized } from "./matrices.js";
import { checkMatrixSize, type Model, teacherOverlaps } from "./model.js";
import {
  expandOverlaps,
  type Overlaps,
  overlapsOf,
  type SymmetricOverlaps,
  teacherFirstCovariance,
} from "./overlaps.js";
import { checkMoves, clipped, createDenoiser, unrounded } from "./rounding.js";
import { withLaterTasks } from "./tasks.js";

export const DEFAULT_N = 1000;

/** A model whose teacher units are all alike. */
export type UniformModel = Model & { T: UniformOverlaps; a: number; teacherBias: number };

export function hasUniformTeacher(model: Model): model is UniformModel {
  return !Array.isArray(model.T) && !Array.isArray(model.a) && !Array.isArray(model.teacherBias);
}

const isNumbers = (init: Experiment["init"]): init is SymmetricInit => typeof init?.R === "number";

/** Whether the start's weights are drawn: `init` is missing, or gives no more than a norm, output weights and biases. */
export const isRandomStart = (init: Experiment["init"]): init is RandomInit | undefined => init?.R === undefined;

/** Whether vectors can have site-symmetric overlaps: the sum of the units and their differences each need a 2 × 2 covariance. */
export function isRealizable({ K, M, T }: UniformModel, { R, S, Q, C }: SymmetricInit, slack = 1e-10): boolean {
  const valid = (p: number, q: number, squared: number, size: number): boolean =>
    p >= -slack * size && squared <= (p + slack * size) * (q + slack * T.diagonal);
  const mean = S + (R - S) / M;
  return (
    valid(Q + (K - 1) * C, T.diagonal + (M - 1) * T.offDiagonal, K * M * mean ** 2, Q + (K - 1) * Math.abs(C)) &&
    (K === 1 || valid(Q - C, T.diagonal - T.offDiagonal, (R - S) ** 2, Q))
  );
}

/** What `unrounded` does to the matrices, done to their two 2 × 2 blocks, so that any K fits. */
function unroundedNumbers({ K, M, T }: UniformModel, init: SymmetricInit): SymmetricInit {
  const { R, S, Q, C } = init;
  const block = (t: number, r: number, q: number): number[] =>
    clipped(
      [
        [t, r],
        [r, q],
      ],
      [T.diagonal, Q],
      1,
    )[1];
  const root = Math.sqrt(K * M);
  const [sumR, sumQ] = block(T.diagonal + (M - 1) * T.offDiagonal, root * (S + (R - S) / M), Q + (K - 1) * C);
  const [gapR, gapQ] = K === 1 ? [0, 0] : block(T.diagonal - T.offDiagonal, R - S, Q - C);
  const shrink = Q && Math.sqrt((K * Q) / (sumQ + (K - 1) * gapQ));
  const newS = shrink * (sumR / root - gapR / M);
  const sizeR = Math.max(Math.abs(R), Math.abs(S));
  const denoise = createDenoiser();
  const moves = [
    { name: "R", given: R, moved: denoise(R, R === S ? newS : newS + shrink * gapR, sizeR), scale: sizeR },
    { name: "S", given: S, moved: denoise(S, newS, sizeR), scale: sizeR },
    { name: "C", given: C, moved: denoise(C, Q - shrink ** 2 * gapQ, Q), scale: Q },
  ].slice(0, K === 1 ? 1 : 3);
  checkMoves("init", moves);
  return { ...init, ...Object.fromEntries(moves.map(({ name, moved }) => [name, moved])) };
}

function unroundedMatrices({ M }: Model, covariance: Matrix): Pick<Overlaps, "Q" | "R"> {
  const name = (i: number, k: number): string => (k < M ? `R_${i - M + 1},${k + 1}` : `Q_${i - M + 1},${k - M + 1}`);
  const students = unrounded("init", covariance, M, name).slice(M);
  return { Q: students.map((row) => row.slice(M)), R: students.map((row) => row.slice(0, M)) };
}

export function checkNorms({ spherical }: Model, norms: number[]): void {
  if (spherical && norms.includes(0)) throw new InputError("init.Q: a norm of 0 cannot be held fixed by spherical.");
}

/** One number for all students, or a list of K, as a list. */
export function perStudent(key: string, values: number | number[], { K }: Model): number[] {
  if (!Array.isArray(values)) return tabulate(K, () => values);
  if (values.length !== K) throw new InputError(`${key}: has ${values.length} entries, but K is ${K}.`);
  return values;
}

/** A start is spread evenly over the input's directions, unless its caller has taken the parts from `init`. */
function refuseParts(init: Experiment["init"]): void {
  if (!isRandomStart(init) && (init.parts || init.weighted))
    throw new InputError(`init.${init.parts ? "parts" : "weighted"}: is taken by dynamics alone.`);
}

/** The start as five numbers, if `init` gave numbers and the problem keeps their symmetry. */
export function symmetricStart({ init }: Experiment, model: Model): SymmetricOverlaps | undefined {
  refuseParts(init);
  if (!isNumbers(init) || !hasUniformTeacher(model)) return undefined;
  const biases = Array.isArray(init.bias) ? perStudent("init.bias", init.bias, model) : [init.bias ?? 0];
  if (biases.some((bias) => bias !== biases[0])) return undefined;
  if (model.K !== model.M && (init.R !== init.S || Math.min(model.K, model.M) === 1)) return undefined;
  checkNorms(model, [init.Q]);
  const { R, S, Q, C } = isRealizable(model, init) ? init : unroundedNumbers(model, init);
  return { R, S, Q, C, v: init.v ?? model.v, ...(model.hasBiases && { bias: biases[0] }) };
}

/** Refuses an input dimension that cannot hold K + M independent vectors. */
export function checkDimension({ K, M }: Model, N: number): void {
  if (N < K + M) throw new InputError(`N: must be at least K + M = ${K + M}, not ${N}.`);
}

/** The exact Q_ii of a random start, unless it is left to chance as that of standard normal weights. */
export const drawnNorm = (init: RandomInit | undefined, { spherical }: Model): number | undefined =>
  init?.Q ?? (spherical ? 1 : undefined);

/** The overlaps of standard normal weights in N dimensions, by Bartlett's decomposition, which costs the same at any N. */
function randomOverlaps(model: Model, N: number, seed: number, norm?: number): MatrixInit {
  checkDimension(model, N);
  const { K, M } = model;
  const random = createRandom(seed);
  const students = tabulate(K, (i) => {
    const row = [...tabulate(M + i, () => random.normal()), Math.sqrt(random.chiSquared(N - M - i))];
    const length = Math.sqrt(norm === undefined ? N : dot(row, row) / norm);
    return row.map((coordinate) => coordinate / length);
  });
  const teachers = cholesky(teacherOverlaps(model)) as number[][];
  return {
    Q: matrix(K, K, (i, k) =>
      i === k && norm !== undefined ? norm : dot(students[Math.min(i, k)], students[Math.max(i, k)]),
    ),
    R: matrix(K, M, (i, n) => dot(teachers[n], students[i])),
  };
}

/** The parser's lists box each number. Code that has read one such list boxes all that it reads, and is several times as slow. */
const unboxed = (list: number[]): number[] => list.map(Number);

/** The validated start as matrices: `init`, or random weights at `N` from `seed`. */
export function initialOverlaps(experiment: Experiment, model: Model): Overlaps {
  checkMatrixSize(model);
  const { K, M } = model;
  const { init, seed } = experiment;
  refuseParts(init);
  const given = isRandomStart(init)
    ? { ...init, ...randomOverlaps(model, single(experiment, "N", DEFAULT_N), seed, drawnNorm(init, model)) }
    : init;
  const ofOneTask = { ...model, M: M / taskCount(experiment) };
  const matrices = isNumbers(given) ? expandOverlaps(ofOneTask, { ...overlapsOf(given), v: 0 }) : given;
  const [{ Q }, R, { v = model.v }] = [matrices, withLaterTasks(matrices.R, experiment, model), given];
  checkShape("init.Q", Q, K, K);
  checkShape("init.R", R, K, M);
  const bias = perStudent("init.bias", given.bias ?? 0, model);
  const start = {
    Q: symmetrized("init.Q", Q),
    R: R.map(unboxed),
    v: unboxed(perStudent("init.v", v, model)),
    ...(model.hasBiases && { bias: unboxed(bias) }),
  };
  const covariance = teacherFirstCovariance(model, start);
  checkNorms(
    model,
    Q.map((row, i) => row[i]),
  );
  return cholesky(covariance) ? start : { ...start, ...unroundedMatrices(model, covariance) };
}

import { dot, matrix, tabulate } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { InputError } from "../../lib/errors.js";
import { createRandom } from "../../lib/random.js";
import { single } from "../experiment/access.js";
import type { Experiment, MatrixInit, SymmetricInit, UniformOverlaps } from "../experiment/schema.js";
import { checkShape, symmetrized } from "./matrices.js";
import { checkMatrixSize, type Model, teacherOverlaps } from "./model.js";
import { expandOverlaps, type Overlaps, type SymmetricOverlaps, teacherFirstCovariance } from "./overlaps.js";

export const DEFAULT_N = 1000;
const IMPOSSIBLE = "init: no vectors have these overlaps, since [[Q, R], [Rᵀ, T]] is not positive semidefinite.";

/** A model whose teacher units are all alike. */
export type UniformModel = Model & { T: UniformOverlaps; a: number };

export function hasUniformTeacher(model: Model): model is UniformModel {
  return !Array.isArray(model.T) && !Array.isArray(model.a);
}

const isNumbers = (init: SymmetricInit | MatrixInit): init is SymmetricInit => typeof init.Q === "number";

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

function checkNorms({ spherical }: Model, norms: number[]): void {
  if (spherical && norms.includes(0)) throw new InputError("init.Q: a norm of 0 cannot be held fixed by spherical.");
}

/** The start as five numbers, if `init` gave numbers and the problem keeps their symmetry. */
export function symmetricStart({ init }: Experiment, model: Model): SymmetricOverlaps | undefined {
  if (!init || !isNumbers(init) || !hasUniformTeacher(model)) return undefined;
  if (model.K !== model.M && (init.R !== init.S || Math.min(model.K, model.M) === 1)) return undefined;
  if (!isRealizable(model, init)) throw new InputError(IMPOSSIBLE);
  checkNorms(model, [init.Q]);
  return { ...init, v: init.v ?? model.v };
}

/** Refuses an input dimension that cannot hold K + M independent vectors. */
export function checkDimension({ K, M }: Model, N: number): void {
  if (N < K + M) throw new InputError(`N: must be at least K + M = ${K + M}, not ${N}.`);
}

/** The overlaps of standard normal weights in N dimensions, by Bartlett's decomposition, which costs the same at any N. */
function randomOverlaps(model: Model, N: number, seed: number): MatrixInit {
  checkDimension(model, N);
  const { K, M } = model;
  const random = createRandom(seed);
  const students = tabulate(K, (i) => {
    const row = [...tabulate(M + i, () => random.normal()), Math.sqrt(random.chiSquared(N - M - i))];
    const length = Math.sqrt(model.spherical ? dot(row, row) : N);
    return row.map((coordinate) => coordinate / length);
  });
  const teachers = cholesky(teacherOverlaps(model)) as number[][];
  return {
    Q: matrix(K, K, (i, k) =>
      i === k && model.spherical ? 1 : dot(students[Math.min(i, k)], students[Math.max(i, k)]),
    ),
    R: matrix(K, M, (i, n) => dot(teachers[n], students[i])),
  };
}

/** The validated start as matrices: `init`, or random weights at `N` from `seed`. */
export function initialOverlaps(experiment: Experiment, model: Model): Overlaps {
  checkMatrixSize(model);
  const { K, M } = model;
  const given = experiment.init ?? randomOverlaps(model, single(experiment, "N", DEFAULT_N), experiment.seed);
  const { Q, R, v = model.v } = isNumbers(given) ? expandOverlaps(model, { ...given, v: given.v ?? model.v }) : given;
  checkShape("init.Q", Q, K, K);
  checkShape("init.R", R, K, M);
  if (Array.isArray(v) && v.length !== K) throw new InputError(`init.v: has ${v.length} entries, but K is ${K}.`);
  const start = { Q: symmetrized("init.Q", Q), R, v: Array.isArray(v) ? v : tabulate(K, () => v) };
  if (!cholesky(teacherFirstCovariance(model, start))) throw new InputError(IMPOSSIBLE);
  checkNorms(
    model,
    Q.map((row, i) => row[i]),
  );
  return start;
}

// Averages over an example that the student has never seen. They are those of the on-line ODEs, and known exactly.
import { dot, highest, inner, type Matrix, matrix, sum, tabulate, vector } from "../../lib/arrays.js";
import { errorFunction, symmetricError } from "../model/error.js";
import { fieldsOf, setOutputWeights } from "../model/fields.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import { representativeFields } from "../online/symmetric-fields.js";
import type { Symmetry } from "./sectors.js";

/** Means of the force f_i = e v_i g'(x_i). */
export interface NewExample {
  /** ⟨∂f_i/∂x_k⟩ and ⟨∂f_i/∂y_n⟩. */
  byStudent: Matrix;
  byTeacher: Matrix;
  /** ⟨f_i f_k⟩, unless it would take longer than to sample it. */
  forceSquared?: Matrix;
  /** ⟨e²⟩ and ⟨e g(x_i)⟩. */
  errorSquared: number;
  outputForce: number[];
  /** The largest curvature of e²/2 across the teacher, and its trace in each layer: Σ v_i² ⟨g'²⟩ and Σ ⟨g²⟩. */
  stiffness: number;
  curvature: number;
  outputCurvature: number;
  /** The part v_i ⟨e g''(x_i)⟩ of ⟨∂f_i/∂x_i⟩. */
  bending: number[];
  /** How fast a unit turns on the sphere: the largest |⟨∂f_i/∂y⟩|/√Q_ii by the teacher's pull, and about ⟨f_i²⟩/2Q_ii by the noise. */
  turning: { pull: number; noise: number };
}

/** ε_g of the states that have a symmetry. */
export function errorUnder(model: Model, { isSiteSymmetric }: Symmetry): (state: Overlaps) => number {
  if (!isSiteSymmetric) return errorFunction(model);
  return ({ Q, R, v }) =>
    symmetricError(model as UniformModel, { R: R[0][0], S: R[0][1], Q: Q[0][0], C: Q[0][1], v: v[0] });
}

export function newExampleAverages(model: Model, symmetry: Symmetry): (state: Overlaps) => NewExample {
  const { classOf, isSiteSymmetric } = symmetry;
  const { K, M, noise, averages } = model;
  const n = K + M;
  const { fields, c } = fieldsOf(model);
  const { sigma } = fields;
  const epsilonOf = errorUnder(model, symmetry);
  const slopes = { J: 0.5, H: 0.5 };
  const [I, J, H] = [0, 1, 2].map(() => tabulate(K, () => new Float64Array(n)));
  const means = vector(n, (a) => (a < K ? 0 : averages.teacherMean(sigma[a * n + a])));
  const weighed = (row: Float64Array): number => inner(c, row);

  // One pair of students stands for all the pairs of its kind.
  const kinds = new Map<string, number>();
  const pairs: [number, number][] = [];
  const pairOf = matrix(K, K, (i, k) => {
    const kind = `${Math.min(classOf[i], classOf[k])} ${Math.max(classOf[i], classOf[k])} ${i === k}`;
    if (!kinds.has(kind)) kinds.set(kind, pairs.push([i, k]) - 1);
    return kinds.get(kind) as number;
  });
  fields.pairs = pairs;
  const fewFields = isSiteSymmetric && representativeFields(model as UniformModel, 2);
  const fourPoint =
    averages.isCostly || (n > averages.maxFields && !fewFields) ? undefined : new Float64Array(pairs.length);

  return (state) => {
    const { Q, R, v } = state;
    for (let i = 0; i < K; i++) {
      for (let a = 0; a < n; a++)
        sigma[i * n + a] = sigma[a * n + i] = a < K ? Q[Math.min(i, a)][Math.max(i, a)] : R[i][a - K];
    }
    setOutputWeights(fields, c, v);
    for (let a = 0; a < K; a++) means[a] = averages.studentMean(Q[a][a]);
    for (let i = 0; i < K; i++) {
      for (let a = 0; a < n; a++) {
        const like = a < K ? Number(a !== i) : K + Number(a !== K + i);
        if (isSiteSymmetric && (i || a !== like)) {
          I[i][a] = I[0][like];
          J[i][a] = J[0][like];
          H[i][a] = H[0][like];
          continue;
        }
        const pair = a < K ? averages.students : averages.mixed;
        pair.slopes(Q[i][i], sigma[a * n + a], sigma[i * n + a], slopes);
        I[i][a] = pair.covariance(Q[i][i], sigma[a * n + a], sigma[i * n + a]) + means[i] * means[a];
        J[i][a] = slopes.J;
        H[i][a] = slopes.H;
      }
    }
    if (fourPoint)
      averages.fourPoint(fewFields ? fewFields(R[0][0], R[0][1], Q[0][0], Q[0][1], v[0], 0) : fields, fourPoint);
    const bending = vector(K, (i) => v[i] * weighed(H[i]));
    const byTeacher = matrix(K, M, (i, m) => v[i] * c[K + m] * J[i][K + m]);
    const errorSquared = 2 * epsilonOf(state) + noise ** 2;
    const turning = { pull: 0, noise: 0 };
    for (let i = 0; model.spherical && i < K; i++) {
      turning.pull = Math.max(turning.pull, Math.sqrt(dot(byTeacher[i], byTeacher[i]) / Q[i][i]));
      turning.noise = Math.max(turning.noise, (errorSquared * v[i] ** 2 * J[i][i]) / (2 * Q[i][i]));
    }
    return {
      byStudent: matrix(K, K, (i, k) => v[i] * c[k] * J[i][k] + (i === k ? bending[i] : 0)),
      byTeacher,
      forceSquared: fourPoint && matrix(K, K, (i, k) => v[i] * v[k] * (fourPoint[pairOf[i][k]] + noise ** 2 * J[i][k])),
      errorSquared,
      outputForce: vector(K, (i) => weighed(I[i])),
      stiffness: highest(vector(K, (i) => sum(vector(K, (k) => Math.abs(v[i] * v[k] * J[i][k]))))),
      curvature: sum(vector(K, (i) => v[i] ** 2 * J[i][i])),
      outputCurvature: sum(vector(K, (i) => I[i][i])),
      bending,
      turning,
    };
  };
}

import type { Averages, Fields } from "../activations/activation.js";
import { emptyFields, fieldsOf, setOutputWeights } from "./fields.js";
import type { Model } from "./model.js";
import type { Overlaps, SymmetricOverlaps } from "./overlaps.js";
import { fieldModel, fieldState } from "./parts.js";
import type { UniformModel } from "./start.js";

/** A field's variance. Rounding can take that of a unit at w = 0 below zero, where a kink has no averages. */
const varianceOf = ({ size, sigma }: Fields, a: number): number => Math.max(0, sigma[a * size + a]);

/**
 * The variance of τ − σ, Σ_ab W_ab cov(g(z_a), g(z_b)), over the pairs a ≤ b with a from `first` up to `end`. The rows
 * of the teachers never change, so callers sum them once.
 */
export function errorVariance(averages: Averages, fields: Fields, first = 0, end = fields.size): number {
  const { size: n, students: K, sigma, means, weights } = fields;
  const { students, mixed, teachers } = averages;
  let total = 0;
  for (let a = first; a < end; a++) {
    const variance = varianceOf(fields, a);
    const withTeacher = a < K ? mixed : teachers;
    for (let b = a, at = a * n + a; b < n; b++, at++) {
      if (weights[at] === 0) continue;
      const pair = b < K ? students : withTeacher;
      const covariance = pair.covariance(variance, varianceOf(fields, b), sigma[at], means[a], means[b]);
      total += (a < b ? 2 : 1) * weights[at] * covariance;
    }
  }
  return total;
}

/** The students' rows of that sum. */
const studentVariance = (averages: Averages, fields: Fields): number =>
  averages.sums ? averages.sums.studentVariance(fields) : errorVariance(averages, fields, 0, fields.students);

/** ⟨g(z_a)⟩. */
export function unitMean(averages: Averages, fields: Fields, a: number): number {
  const { students, means } = fields;
  const variance = varianceOf(fields, a);
  return a < students ? averages.studentMean(variance, means[a]) : averages.teacherMean(variance, means[a]);
}

/** ⟨τ − σ⟩ = Σ_a c_a ⟨g(z_a)⟩. */
export function errorMean(averages: Averages, fields: Fields, c: Float64Array): number {
  let total = 0;
  for (let a = 0; a < c.length; a++) total += c[a] * unitMean(averages, fields, a);
  return total;
}

// ε_g = ½⟨(τ − σ)²⟩ is summed as the squared mean of τ − σ plus its variance, so that K² terms of order 1 need not cancel.
// Rounding alone can take it below zero.
const halfSquare = (mean: number, variance: number): number => Math.max(0, (mean * mean + variance) / 2);

/** ε_g of the `fields` and their weights `c`, as they are at each call. Their teachers must stay the same. */
export function fieldsError(averages: Averages, fields: Fields, c: Float64Array): () => number {
  const teacherVariance = errorVariance(averages, fields, fields.students);
  return () => halfSquare(errorMean(averages, fields, c), teacherVariance + studentVariance(averages, fields));
}

/** The generalization error ε_g as a function of the student's state. Label noise is not included. */
export function errorFunction(model: Model): (state: Overlaps) => number {
  if (model.spectrum) {
    const error = errorFunction(fieldModel(model));
    return (state) => error(fieldState(model, state));
  }
  const { K, M, averages } = model;
  const n = K + M;
  const { fields, c } = fieldsOf(model);
  const { sigma, means } = fields;
  const error = fieldsError(averages, fields, c);
  return ({ Q, R, v, bias }) => {
    for (let i = 0; i < K; i++) {
      means[i] = bias ? bias[i] : 0;
      for (let k = i; k < K; k++) sigma[i * n + k] = Q[i][k];
      for (let m = 0; m < M; m++) sigma[i * n + K + m] = R[i][m];
    }
    setOutputWeights(fields, c, v);
    return error();
  };
}

/** Two students (0, 1) and two teachers (2, 3) show every kind of pair in a site-symmetric state. */
const sites = emptyFields(2, 4);

function setPair(a: number, b: number, overlap: number, weight: number): void {
  sites.sigma[4 * a + b] = overlap;
  sites.weights[4 * a + b] = weight;
}

/** ε_g of a site-symmetric state: each kind of pair weighted by its multiplicity. */
export function symmetricError(model: UniformModel, state: SymmetricOverlaps): number {
  const { K, M, T, a, teacherBias, averages } = fieldModel(model);
  const { R, S, Q, C, v, bias = 0 } = fieldState(model, state);
  sites.means[0] = sites.means[1] = bias;
  sites.means[2] = sites.means[3] = teacherBias;
  setPair(0, 0, Q, K * v * v);
  setPair(0, 1, C, (K * (K - 1) * v * v) / 2);
  setPair(1, 1, Q, 0);
  setPair(0, 2, R, -K * v * a);
  setPair(0, 3, S, -K * (M - 1) * v * a);
  setPair(2, 2, T.diagonal, M * a * a);
  setPair(2, 3, T.offDiagonal, (M * (M - 1) * a * a) / 2);
  setPair(3, 3, T.diagonal, 0);
  const mean = M * a * averages.teacherMean(T.diagonal, teacherBias) - K * v * unitMean(averages, sites, 0);
  return halfSquare(mean, errorVariance(averages, sites));
}

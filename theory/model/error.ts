import type { Matrix } from "../../lib/arrays.js";
import type { PairAverages } from "../activations/activation.js";
import { type Model, teacherOverlaps, teacherWeights } from "./model.js";
import type { Overlaps, SymmetricOverlaps } from "./overlaps.js";
import type { UniformModel } from "./start.js";

// ε_g = ½⟨(τ − σ)²⟩ is summed as the squared mean of τ − σ plus its variance, so that K² terms of order 1 need not cancel.
// Rounding alone can take it below zero.
const halfSquare = (mean: number, variance: number): number => Math.max(0, (mean * mean + variance) / 2);

/** Σ_ik c_i c_k cov(g_i, g_k) within one network. */
function outputVariance(pair: PairAverages, overlaps: Matrix, c: number[]): number {
  let total = 0;
  for (let i = 0; i < c.length; i++) {
    for (let k = 0; k <= i; k++) {
      total += (k < i ? 2 : 1) * c[i] * c[k] * pair.covariance(overlaps[i][i], overlaps[k][k], overlaps[i][k]);
    }
  }
  return total;
}

/** The generalization error ε_g as a function of the student's state. Label noise is not included. */
export function errorFunction(model: Model): (state: Overlaps) => number {
  const { averages } = model;
  const [T, a] = [teacherOverlaps(model), teacherWeights(model)];
  const teacherMean = a.reduce((total, weight, n) => total + weight * averages.teacherMean(T[n][n]), 0);
  const teacherVariance = outputVariance(averages.teachers, T, a);
  return ({ Q, R, v }) => {
    let mean = teacherMean;
    let variance = teacherVariance + outputVariance(averages.students, Q, v);
    for (let i = 0; i < v.length; i++) {
      mean -= v[i] * averages.studentMean(Q[i][i]);
      for (let n = 0; n < a.length; n++) {
        variance -= 2 * v[i] * a[n] * averages.mixed.covariance(Q[i][i], T[n][n], R[i][n]);
      }
    }
    return halfSquare(mean, variance);
  };
}

/** ε_g of a site-symmetric state: each distinct term times its multiplicity. */
export function symmetricError({ K, M, T, a, averages }: UniformModel, { R, S, Q, C, v }: SymmetricOverlaps): number {
  const t = T.diagonal;
  const row = (pair: PairAverages, p: number, q: number, on: number, off: number, count: number): number =>
    pair.covariance(p, q, on) + (count > 1 ? (count - 1) * pair.covariance(p, q, off) : 0);
  const students = K * v * v * row(averages.students, Q, Q, Q, C, K);
  const mixed = K * v * a * row(averages.mixed, Q, t, R, S, M);
  const teachers = M * a * a * row(averages.teachers, t, t, t, T.offDiagonal, M);
  return halfSquare(M * a * averages.teacherMean(t) - K * v * averages.studentMean(Q), students - 2 * mixed + teachers);
}

import { dot, type Matrix, matrix, sum } from "../../lib/arrays.js";

export const identity = (size: number): Matrix => matrix(size, size, (i, j) => Number(i === j));

export const transposed = (A: Matrix): Matrix => matrix(A[0].length, A.length, (i, j) => A[j][i]);

/** A Bᵀ. */
export const overlapsOf = (A: Matrix, B: Matrix): Matrix => matrix(A.length, B.length, (i, j) => dot(A[i], B[j]));

export const product = (A: Matrix, B: Matrix): Matrix => overlapsOf(A, transposed(B));

/** A + factor · B. */
export const plus = (A: Matrix, B: Matrix, factor = 1): Matrix =>
  matrix(A.length, A[0].length, (i, j) => A[i][j] + factor * B[i][j]);

export const scaled = (A: Matrix, factor: number): Matrix => matrix(A.length, A[0].length, (i, j) => factor * A[i][j]);

/** A + Aᵀ. */
export const doubled = (A: Matrix): Matrix => matrix(A.length, A.length, (i, j) => A[i][j] + A[j][i]);

export const trace = (A: Matrix): number => sum(A.map((row, i) => row[i]));

/** L⁻¹ b for a lower triangular L. An entry whose pivot is 0 is 0. */
export function solveLower(L: Matrix, b: number[]): number[] {
  const x: number[] = [];
  for (const [i, row] of L.entries()) x.push(row[i] && (b[i] - dot(x, row)) / row[i]);
  return x;
}

/** (L Lᵀ)⁻¹ b. */
export function solveFactored(L: Matrix, b: number[]): number[] {
  const x = solveLower(L, b);
  for (let i = L.length - 1; i >= 0; i--) {
    x[i] = L[i][i] && x[i] / L[i][i];
    for (let j = 0; j < i; j++) x[j] -= L[i][j] * x[i];
  }
  return x;
}

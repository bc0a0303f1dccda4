import { dot, type Matrix, matrix } from "../../lib/arrays.js";

export const identity = (size: number): Matrix => matrix(size, size, (i, j) => Number(i === j));

// Each step of a solution takes some hundred of these, so they are plain loops.

function blank(rows: number, columns: number): Matrix {
  const A: Matrix = [];
  for (let i = 0; i < rows; i++) A.push(new Array(columns));
  return A;
}

export function transposed(A: Matrix): Matrix {
  const out = blank(A[0].length, A.length);
  for (let i = 0; i < out.length; i++) for (let j = 0; j < A.length; j++) out[i][j] = A[j][i];
  return out;
}

/** A Bᵀ. */
export function overlapsOf(A: Matrix, B: Matrix): Matrix {
  const out = blank(A.length, B.length);
  for (let i = 0; i < A.length; i++) for (let j = 0; j < B.length; j++) out[i][j] = dot(A[i], B[j]);
  return out;
}

export const product = (A: Matrix, B: Matrix): Matrix => overlapsOf(A, transposed(B));

/** A + factor · B. */
export function plus(A: Matrix, B: Matrix, factor = 1): Matrix {
  const out = blank(A.length, A[0].length);
  for (let i = 0; i < A.length; i++) for (let j = 0; j < A[i].length; j++) out[i][j] = A[i][j] + factor * B[i][j];
  return out;
}

export function scaled(A: Matrix, factor: number): Matrix {
  const out = blank(A.length, A[0].length);
  for (let i = 0; i < A.length; i++) for (let j = 0; j < A[i].length; j++) out[i][j] = factor * A[i][j];
  return out;
}

/** A + Aᵀ. */
export const doubled = (A: Matrix): Matrix => plus(A, transposed(A));

export const trace = (A: Matrix): number => A.reduce((total, row, i) => total + row[i], 0);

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

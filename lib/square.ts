// Square matrices as typed arrays, by rows.
import { dot } from "./arrays.js";
import { matrixProduct } from "./matrix-product.js";

export type Square = Float64Array;

export const sideOf = (A: Square): number => Math.round(Math.sqrt(A.length));

export const rowOf = (A: Square, i: number, n: number): Float64Array => A.subarray(i * n, (i + 1) * n);

export function identity(n: number): Square {
  const I = new Float64Array(n * n);
  for (let i = 0; i < n; i++) I[i * n + i] = 1;
  return I;
}

export function transposed(A: Square): Square {
  const n = sideOf(A);
  const out = new Float64Array(A.length);
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) out[i * n + j] = A[j * n + i];
  return out;
}

export function product(A: Square, B: Square): Square {
  const n = sideOf(A);
  const { values, stride } = matrixProduct(A, n, B, n);
  const out = new Float64Array(A.length);
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) out[i * n + j] = values[i * stride + j];
  return out;
}

/** A V Aᵀ. */
export const congruent = (A: Square, V: Square): Square => product(product(A, V), transposed(A));

/** Adds A x to `out`, and returns that. */
export function addApplied(A: Square, x: Float64Array, out: Float64Array = new Float64Array(x.length)): Float64Array {
  const n = x.length;
  for (let i = 0; i < n; i++) {
    let total = 0;
    for (let j = 0; j < n; j++) total += A[i * n + j] * x[j];
    out[i] += total;
  }
  return out;
}

/** xᵀ A y. */
export const bilinear = (x: Float64Array, A: Square, y: Float64Array): number => dot(x, addApplied(A, y));

/** Adds `factor` times `x` to `out`, and returns that. They may be vectors or matrices. */
export function addScaled(out: Float64Array, factor: number, x: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] += factor * x[i];
  return out;
}

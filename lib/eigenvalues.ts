import { Matrix as DenseMatrix, EigenvalueDecomposition } from "ml-matrix";
import type { Matrix } from "./arrays.js";

export interface Eigenvalue {
  real: number;
  imaginary: number;
}

/**
 * The eigenvalues of `A`, largest real part first. Parts smaller than `resolution` become zero: rounding gives
 * degenerate eigenvalues tiny imaginary parts, and vanishing ones a sign.
 */
export function eigenvalues(A: Matrix, resolution = 0): Eigenvalue[] {
  if (A.length === 0) return [];
  const { realEigenvalues, imaginaryEigenvalues } =
    A.length === 1
      ? { realEigenvalues: A[0], imaginaryEigenvalues: [0] }
      : new EigenvalueDecomposition(new DenseMatrix(A));
  const resolved = (part: number): number => (Math.abs(part) <= resolution ? 0 : part);
  return realEigenvalues
    .map((real, i) => ({ real: resolved(real), imaginary: resolved(imaginaryEigenvalues[i]) }))
    .sort((a, b) => b.real - a.real || b.imaginary - a.imaginary);
}

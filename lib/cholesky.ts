import { type Matrix, matrix } from "./arrays.js";

/**
 * The lower triangular L with L Lᵀ = A for a positive semidefinite A, or undefined if A is not one to
 * within `tolerance` of its diagonal. A row that depends on the earlier ones gets a zero column.
 */
export function cholesky(A: Matrix, tolerance = 1e-10): Matrix | undefined {
  const n = A.length;
  const L = matrix(n, n, () => 0);
  for (let i = 0; i < n; i++) {
    let remaining = A[i][i];
    for (let j = 0; j < i; j++) {
      let residual = A[i][j];
      for (let k = 0; k < j; k++) residual -= L[i][k] * L[j][k];
      if (L[j][j] > 0) L[i][j] = residual / L[j][j];
      else if (residual ** 2 > 1e-13 * A[i][i] * A[j][j]) return undefined;
      remaining -= L[i][j] ** 2;
    }
    if (!(remaining >= -tolerance * Math.abs(A[i][i]))) return undefined;
    L[i][i] = remaining > 1e-14 * A[i][i] ? Math.sqrt(remaining) : 0;
  }
  return L;
}

import { clamp, type Matrix, matrix } from "./arrays.js";

/** A row with less than this share of its variance left depends on the earlier ones. Pivoting makes less rounding. */
const DEPENDENT = 1e-14;
const SPENT = 8 * Number.EPSILON;
/** The squared correlation with later rows that such a row may still have. */
const STRAY = 10 * DEPENDENT;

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
      else if (residual ** 2 > STRAY * A[i][i] * A[j][j]) return undefined;
      remaining -= L[i][j] ** 2;
    }
    if (!(remaining >= -tolerance * Math.abs(A[i][i]))) return undefined;
    L[i][i] = remaining > DEPENDENT * A[i][i] ? Math.sqrt(remaining) : 0;
  }
  return L;
}

/**
 * Vectors (rows) whose overlaps are the n × n matrix `A` (by rows), by Cholesky's method with the largest remaining
 * variance first. It never refuses: an A that is slightly indefinite gives the vectors of a valid matrix nearby.
 * They are written to the start of `vectors`.
 */
export function pivotedCholesky(A: Float64Array, n: number, vectors = new Float64Array(n * n)): Float64Array {
  vectors.fill(0, 0, n * n);
  const left: number[] = [];
  const open: number[] = [];
  for (let a = 0; a < n; a++) {
    left.push(A[a * n + a]);
    open.push(a);
  }
  for (let j = 0; j < n; j++) {
    // The rows from j on are still open, and stay in their order.
    let best = j;
    for (let at = j + 1; at < n; at++) if (left[open[at]] > left[open[best]]) best = at;
    const pivot = open[best];
    for (let at = best; at > j; at--) open[at] = open[at - 1];
    if (!(left[pivot] > SPENT * Math.abs(A[pivot * n + pivot]))) continue;
    const length = Math.sqrt(left[pivot]);
    vectors[pivot * n + j] = length;
    for (let at = j + 1; at < n; at++) {
      const a = open[at];
      let residual = A[a * n + pivot];
      for (let k = 0; k < j; k++) residual -= vectors[a * n + k] * vectors[pivot * n + k];
      const entry = clamp(residual / length, -length, length);
      vectors[a * n + j] = entry;
      left[a] -= entry * entry;
    }
  }
  return vectors;
}

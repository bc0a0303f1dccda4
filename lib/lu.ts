// ml-matrix has an LU too, but it allocates on every solve, and the stiff solver makes thousands on tiny systems.

/** Factors the n × n matrix `A` (by rows) in place, with partial pivoting. False if it is singular. */
export function factorLu(A: Float64Array, n: number, pivots: Int32Array): boolean {
  for (let j = 0; j < n; j++) {
    let best = j;
    for (let i = j + 1; i < n; i++) if (Math.abs(A[i * n + j]) > Math.abs(A[best * n + j])) best = i;
    pivots[j] = best;
    const top = j * n;
    for (let k = 0; k < n && best !== j; k++) {
      const held = A[top + k];
      A[top + k] = A[best * n + k];
      A[best * n + k] = held;
    }
    if (!(Math.abs(A[top + j]) > 0)) return false;
    for (let row = top + n; row < n * n; row += n) {
      const factor = A[row + j] / A[top + j];
      A[row + j] = factor;
      if (factor !== 0) for (let k = j + 1; k < n; k++) A[row + k] -= factor * A[top + k];
    }
  }
  return true;
}

/** Overwrites `x` with A⁻¹x, from the output of `factorLu`. */
export function solveLu(A: Float64Array, n: number, pivots: Int32Array, x: Float64Array): void {
  for (let i = 0; i < n; i++) {
    let total = x[pivots[i]];
    x[pivots[i]] = x[i];
    for (let k = 0, at = i * n; k < i; k++, at++) total -= A[at] * x[k];
    x[i] = total;
  }
  for (let i = n - 1; i >= 0; i--) {
    let total = x[i];
    for (let k = i + 1, at = i * n + k; k < n; k++, at++) total -= A[at] * x[k];
    x[i] = total / A[i * n + i];
  }
}

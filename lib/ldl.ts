// Symmetric n × n matrices, by rows, of which only the lower triangle is read.

/**
 * Writes A + shift = L D Lᵀ into `factors`, with D on the diagonal, and returns the rows whose pivot is not positive.
 * There are as many as A + shift has negative eigenvalues. It stops at the `most`th.
 */
export function factorLdl(A: Float64Array, n: number, shift: number, factors: Float64Array, most = n): number[] {
  const negative: number[] = [];
  const scaled = new Float64Array(n);
  for (let i = 0; i < n && negative.length < most; i++) {
    let pivot = A[i * n + i] + shift;
    for (let j = 0; j < i; j++) {
      let entry = A[i * n + j];
      for (let k = 0, at = j * n; k < j; k++) entry -= scaled[k] * factors[at + k];
      scaled[j] = entry;
      factors[i * n + j] = entry / factors[j * n + j];
      pivot -= entry * factors[i * n + j];
    }
    factors[i * n + i] = pivot || -Number.EPSILON;
    if (!(pivot > 0)) negative.push(i);
  }
  return negative;
}

function substituteBack(factors: Float64Array, n: number, x: Float64Array, last: number): void {
  for (let i = last; i > 0; i--) for (let k = 0; k < i; k++) x[k] -= factors[i * n + k] * x[i];
}

/** The solution of L D Lᵀ x = b. */
export function solveLdl(factors: Float64Array, n: number, b: Float64Array): Float64Array {
  const x = b.slice();
  for (let i = 0; i < n; i++) for (let k = 0; k < i; k++) x[i] -= factors[i * n + k] * x[k];
  for (let i = 0; i < n; i++) x[i] /= factors[i * n + i];
  substituteBack(factors, n, x, n - 1);
  return x;
}

/** The x for which xᵀ L D Lᵀ x is the pivot of `row`. */
export function pivotDirection(factors: Float64Array, n: number, row: number): Float64Array {
  const x = new Float64Array(n);
  x[row] = 1;
  substituteBack(factors, n, x, row);
  return x;
}

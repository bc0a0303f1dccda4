import { dot } from "./arrays.js";

/** Writes a matrix times `x` into `out`. */
export type Product = (x: Float64Array, out: Float64Array) => void;

/**
 * GMRES without restarts, for systems of `size` unknowns. The solver overwrites `x` with A⁻¹x, to a residual
 * of `tolerance`, and returns the number of products, or Infinity if `limit` of them were not enough.
 */
export function createGmres(size: number, limit: number): (A: Product, x: Float64Array, tolerance: number) => number {
  const basis = [new Float64Array(size)];
  const columns: Float64Array[] = [];
  const [cosines, sines, rotated] = [new Float64Array(limit), new Float64Array(limit), new Float64Array(limit + 1)];
  return (A, x, tolerance) => {
    const norm = Math.sqrt(dot(x, x));
    if (norm === 0) return 0;
    for (let i = 0; i < size; i++) basis[0][i] = x[i] / norm;
    rotated[0] = norm;
    let count = 0;
    do {
      if (count === limit) return Number.POSITIVE_INFINITY;
      basis[count + 1] ??= new Float64Array(size);
      columns[count] ??= new Float64Array(count + 1);
      const next = basis[count + 1];
      const column = columns[count];
      A(basis[count], next);
      for (let j = 0; j <= count; j++) {
        const earlier = basis[j];
        const overlap = dot(next, earlier);
        for (let i = 0; i < size; i++) next[i] -= overlap * earlier[i];
        column[j] = overlap;
      }
      const rest = Math.sqrt(dot(next, next));
      for (let i = 0, inverse = 1 / rest; i < size; i++) next[i] *= inverse;
      for (let j = 0; j < count; j++) {
        const upper = cosines[j] * column[j] + sines[j] * column[j + 1];
        column[j + 1] = cosines[j] * column[j + 1] - sines[j] * column[j];
        column[j] = upper;
      }
      const length = Math.sqrt(column[count] ** 2 + rest ** 2);
      cosines[count] = column[count] / length;
      sines[count] = rest / length;
      column[count] = length;
      rotated[count + 1] = -sines[count] * rotated[count];
      rotated[count] *= cosines[count];
      count++;
    } while (Math.abs(rotated[count]) > tolerance);
    x.fill(0);
    for (let j = count - 1; j >= 0; j--) {
      const weight = rotated[j] / columns[j][j];
      const direction = basis[j];
      for (let k = 0; k < j; k++) rotated[k] -= weight * columns[j][k];
      for (let i = 0; i < size; i++) x[i] += weight * direction[i];
    }
    return count;
  };
}

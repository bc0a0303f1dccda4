import { inner, tabulate } from "./arrays.js";

/** Writes a matrix times `x` into `out`. */
export type Product = (x: Float64Array, out: Float64Array) => void;

/**
 * Overwrites `x` with A⁻¹x, to a residual of `tolerance`, and `twice` with A⁻²x from the same products. Returns their
 * number, or Infinity if the limit was not enough.
 */
export type Gmres = (A: Product, x: Float64Array, tolerance: number, twice?: Float64Array) => number;

/** GMRES without restarts, for systems of `size` unknowns, with at most `limit` products. */
export function createGmres(size: number, limit: number): Gmres {
  const basis = [new Float64Array(size)];
  /** The Hessenberg matrix, made triangular by Givens rotations. */
  const columns: Float64Array[] = [];
  const [cosines, sines] = [new Float64Array(limit), new Float64Array(limit)];
  /** The rotated right side, and the weights of the basis in the two solutions. */
  const [rotated, first, second] = tabulate(3, () => new Float64Array(limit + 1));

  function rotate(x: Float64Array, from: number, to: number): void {
    for (let j = from; j < to; j++) {
      const upper = cosines[j] * x[j] + sines[j] * x[j + 1];
      x[j + 1] = cosines[j] * x[j + 1] - sines[j] * x[j];
      x[j] = upper;
    }
  }

  function substitute(x: Float64Array, count: number): void {
    for (let j = count - 1; j >= 0; j--) {
      const column = columns[j];
      x[j] /= column[j];
      for (let k = 0; k < j; k++) x[k] -= x[j] * column[k];
    }
  }

  /** Adds A times vector `last` to the basis. */
  function extend(A: Product, last: number): void {
    basis[last + 1] ??= new Float64Array(size);
    columns[last] ??= new Float64Array(last + 1);
    const next = basis[last + 1];
    const column = columns[last];
    A(basis[last], next);
    let overlap = inner(next, basis[0]);
    for (let j = 0; j <= last; j++) {
      column[j] = overlap;
      overlap = subtract(next, overlap, basis[j], basis[j + 1]);
    }
    const rest = Math.sqrt(overlap);
    for (let i = 0, inverse = 1 / rest; i < size; i++) next[i] *= inverse;
    rotate(column, 0, last);
    const length = Math.sqrt(column[last] * column[last] + overlap);
    cosines[last] = column[last] / length;
    sines[last] = rest / length;
    column[last] = length;
    rotated[last + 1] = 0;
    rotate(rotated, last, last + 1);
  }

  /** Finds the weights of both solutions, and returns the residual of the second. */
  function weigh(count: number): number {
    for (let j = 0; j < count; j++) first[j] = rotated[j];
    substitute(first, count);
    for (let j = 0; j < count; j++) second[j] = first[j];
    second[count] = 0;
    rotate(second, 0, count);
    substitute(second, count);
    return Math.abs(second[count]);
  }

  function combine(weights: Float64Array, count: number, out: Float64Array): void {
    for (let j = 0; j < count; j++) {
      const direction = basis[j];
      const weight = weights[j];
      for (let i = 0; i < size; i++) out[i] = (j ? out[i] : 0) + weight * direction[i];
    }
  }

  return (A, x, tolerance, twice) => {
    const [start] = basis;
    const norm = Math.sqrt(inner(x, x));
    if (norm === 0) {
      twice?.fill(0);
      return 0;
    }
    for (let i = 0; i < size; i++) start[i] = x[i] / norm;
    rotated[0] = norm;
    for (let count = 1; count <= limit; count++) {
      extend(A, count - 1);
      if (Math.abs(rotated[count]) > tolerance) continue;
      if (weigh(count) > tolerance && twice) continue;
      combine(first, count, x);
      if (twice) combine(second, count, twice);
      return count;
    }
    return Number.POSITIVE_INFINITY;
  };
}

/** Subtracts `factor` times `earlier` from `x`, and returns the overlap of what is left with `later`, which may be `x`. */
function subtract(x: Float64Array, factor: number, earlier: Float64Array, later: Float64Array): number {
  let overlap = 0;
  for (let i = 0; i < x.length; i++) {
    x[i] -= factor * earlier[i];
    overlap += x[i] * later[i];
  }
  return overlap;
}

import { typedVectors } from "./arrays.js";
import type { Vector, Workspace } from "./ode/workspace.js";

/** Writes a matrix times `x` into `out`. */
export type Product<List = Float64Array> = (x: List, out: List) => void;

/**
 * Writes `x` = A⁻¹b, to a residual of `tolerance`, and `twice` = A⁻²b from the same products. Returns their number, or
 * Infinity if the limit was not enough.
 */
export type Gmres = (A: Product<Vector>, b: Vector, tolerance: number, x: Vector, twice?: Vector) => number;

/** GMRES without restarts on the vectors of a workspace. It takes one of those, and one for each of at most `limit` products. */
export function createGmres(space: Workspace, limit: number): Gmres {
  const basis = [space.vector()];
  /** The Hessenberg matrix, made triangular by Givens rotations. */
  const columns: Float64Array[] = [];
  /** The rotations, the rotated right side, and the weights of the basis in the two solutions. */
  const [cosines, sines, rotated, first, second] = typedVectors(5, limit + 1);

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
  function extend(A: Product<Vector>, last: number): void {
    basis[last + 1] ??= space.vector();
    columns[last] ??= new Float64Array(last + 1);
    const next = basis[last + 1];
    const column = columns[last];
    // A factor that was not finite has spoilt the padding, which a flow does not overwrite.
    space.clear(next, space.size);
    A(basis[last], next);
    for (let j = 0; j <= last; j++) {
      column[j] = space.inner(next, basis[j]);
      space.combine(1, next, -column[j], basis[j], next);
    }
    const rest = Math.sqrt(space.inner(next, next));
    space.combine(1 / rest, next, 0, next, next);
    rotate(column, 0, last);
    const length = Math.sqrt(column[last] * column[last] + rest * rest);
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

  function combine(weights: Float64Array, count: number, out: Vector): void {
    space.combine(weights[0], basis[0], 0, basis[0], out);
    for (let j = 1; j < count; j++) space.combine(1, out, weights[j], basis[j], out);
  }

  return (A, b, tolerance, x, twice) => {
    const norm = Math.sqrt(space.inner(b, b));
    if (norm === 0) {
      space.clear(x);
      if (twice) space.clear(twice);
      return 0;
    }
    space.combine(1 / norm, b, 0, b, basis[0]);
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

import type { Matrix } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";

export function checkShape(key: string, A: Matrix, rows: number, columns: number): void {
  const shape = `it must be ${rows} × ${columns}`;
  if (A.length !== rows) throw new InputError(`${key}: has ${A.length} rows, but ${shape}.`);
  const odd = A.findIndex((row) => row.length !== columns);
  if (odd < 0) return;
  const ragged = A.some((row) => row.length !== A[0].length) ? "is ragged: " : "";
  throw new InputError(`${key}: ${ragged}row ${odd + 1} has ${A[odd].length} entries, but ${shape}.`);
}

/** A square matrix with its upper triangle mirrored. The triangles may differ by rounding only. */
export function symmetrized(key: string, A: Matrix): Matrix {
  return A.map((row, i) =>
    row.map((value, k) => {
      if (Math.abs(value - A[k][i]) <= 1e-14 * Math.sqrt(Math.abs(A[i][i] * A[k][k]))) return i < k ? value : A[k][i];
      throw new InputError(
        `${key}: is not symmetric: row ${i + 1}, column ${k + 1} is ${value}, but row ${k + 1}, column ${i + 1} is ${A[k][i]}.`,
      );
    }),
  );
}

import type { Matrix } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { roundingOf } from "./rounding.js";

export function checkShape(key: string, A: Matrix, rows: number, columns: number): void {
  const shape = `it must be ${rows} × ${columns}`;
  const width = A[0]?.length ?? 0;
  if (A.some((row) => row.length !== width)) {
    const odd = A.findIndex((row) => row.length !== columns);
    throw new InputError(`${key}: is ragged: row ${odd + 1} has ${A[odd].length} entries, but ${shape}.`);
  }
  if (A.length === rows && width === columns) return;
  const advice = A.length === columns && width === rows ? " Its transpose would fit." : "";
  throw new InputError(`${key}: is ${A.length} × ${width}, but ${shape}.${advice}`);
}

/** A square matrix with the mean of its two triangles in each. They may differ by rounding only. */
export function symmetrized(key: string, A: Matrix): Matrix {
  return A.map((row, i) =>
    row.map((value, k) => {
      const gap = Math.abs(value - A[k][i]);
      if (gap <= roundingOf(Math.sqrt(Math.abs(A[i][i] * A[k][k])))) return (value + A[k][i]) / 2;
      throw new InputError(
        `${key}: is not symmetric: row ${i + 1}, column ${k + 1} is ${value}, but row ${k + 1}, column ${i + 1} is ${A[k][i]}. They differ by ${formatNumber(gap, 2)}, too much for rounding to six digits.`,
      );
    }),
  );
}

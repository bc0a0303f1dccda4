import { clamp, type Matrix, matrix } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { InputError } from "../../lib/errors.js";
import { LIMITS } from "../experiment/limits.js";
import type { Experiment, UniformOverlaps } from "../experiment/schema.js";
import { checkShape, symmetrized } from "./matrices.js";
import { checkMoves, unrounded } from "./rounding.js";

/** Validated teacher overlaps, as two numbers where that describes them. */
export function checkTeacher(T: Experiment["T"], M: number): UniformOverlaps | Matrix {
  if (!T) return { diagonal: 1, offDiagonal: 0 };
  if (!Array.isArray(T)) {
    const { diagonal, offDiagonal: given } = T;
    const moved = clamp(given, M > 1 ? -diagonal / (M - 1) : given, diagonal);
    checkMoves("T", [{ name: "offDiagonal", given, moved, scale: Math.abs(given) }]);
    return moved === given ? T : { diagonal, offDiagonal: moved };
  }
  if (Array.isArray(T[0])) checkShape("T", T as Matrix, M, M);
  else if (T.length !== M) throw new InputError(`T: has ${T.length} entries, but M is ${M}.`);
  if (M >= LIMITS.fields) {
    throw new InputError(`T: a matrix has a limit of ${LIMITS.fields - 1} rows. Use T: {diagonal, offDiagonal}.`);
  }
  const rows = Array.isArray(T[0]) ? (T as Matrix) : matrix(M, M, (n, m) => (n === m ? (T[n] as number) : 0));
  const given = symmetrized("T", rows);
  const full = cholesky(given) ? given : unrounded("T", given, 0, (n, m) => `T_${n + 1},${m + 1}`);
  const [diagonal, offDiagonal = 0] = full[0];
  const uniform = full.every((row, n) => row.every((value, m) => value === (n === m ? diagonal : offDiagonal)));
  return uniform ? { diagonal, offDiagonal } : full;
}

// Overlaps on the edge of what vectors can have, as every plateau's are, fall off it when they are rounded.
import { Matrix as Dense, EigenvalueDecomposition } from "ml-matrix";
import { highest, type Matrix, matrix } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";

/** Six digits are off by up to 5e-6 of a number, and one overlap may have to make up for the rounding of several. */
const SIX_DIGITS = 2e-5;
/** Six decimals are off by more than that in a small number. They count as rounding while they leave three digits. */
const [SIX_DECIMALS, THREE_DIGITS] = [1e-6, 1e-3];
/** The relative error that an eigendecomposition leaves. */
const NOISE = 1e-14;
/** On the very edge, a Cholesky factor can fail from noise alone. The least of these steps inward that gives one is taken. */
const MARGINS = [0, 1e-12, 1e-10, 1e-8, 1e-6];

/** How far rounding can take an overlap among others of the size `scale`. */
export const roundingOf = (scale: number): number => SIX_DIGITS * scale + Math.min(SIX_DECIMALS, THREE_DIGITS * scale);

/** f(A) of a symmetric matrix. */
function matrixFunction(A: Dense, f: (eigenvalue: number) => number): Dense {
  const { eigenvectorMatrix: V, realEigenvalues } = new EigenvalueDecomposition(A, { assumeSymmetric: true });
  return V.clone().mulRowVector(realEigenvalues.map(f)).mmul(V.transpose());
}

/**
 * The nearest positive semidefinite matrix to G, in units of `norms`, with its first `fixed` vectors then taken back to
 * the overlaps that they had. Both steps commute with any symmetry of G.
 */
export function clipped(G: Matrix, norms: readonly number[], fixed: number): Matrix {
  const units = norms.map((norm) => (norm > 0 ? Math.sqrt(norm) : 1));
  const given = new Dense(G).divRowVector(units).divColumnVector(units);
  const valid = matrixFunction(given, (eigenvalue) => Math.max(0, -eigenvalue)).add(given);
  const back = Dense.eye(G.length);
  if (fixed) {
    const power = (A: Dense, exponent: number): Dense =>
      matrixFunction(A.subMatrix(0, fixed - 1, 0, fixed - 1), (value) => (value > NOISE ? value ** exponent : 0));
    back.setSubMatrix(power(valid, -1 / 2).mmul(power(given, 1 / 2)), 0, 0);
  }
  return back.transpose().mmul(valid).mmul(back).mulRowVector(units).mulColumnVector(units).to2DArray();
}

/**
 * A function that takes the noise out of a moved overlap, so that exact symmetries stay exact: one that did not move
 * keeps its value, and those that were equal up to sign, and moved alike, still are.
 */
export function createDenoiser(): (given: number, moved: number, scale: number) => number {
  const seen = new Map<number, number[]>();
  return (given, moved, scale) => {
    const sign = given < 0 ? -1 : 1;
    const values = seen.get(sign * given) ?? [sign * given];
    const same = values.find((value) => Math.abs(value - sign * moved) <= 10 * NOISE * scale);
    if (same !== undefined) return sign * same;
    seen.set(sign * given, values);
    values.push(sign * moved);
    return moved;
  };
}

/** One overlap, before and after it was made valid. */
export interface Move {
  name: string;
  given: number;
  moved: number;
  scale: number;
}

/** Refuses moves that rounding does not explain, and names the largest of them. */
export function checkMoves(key: string, moves: readonly Move[]): void {
  const size = ({ given, moved }: Move): number => Math.abs(moved - given);
  const [worst] = moves.filter((move) => size(move) > roundingOf(move.scale)).sort((a, b) => size(b) - size(a));
  if (!worst) return;
  throw new InputError(
    `${key}: no vectors have these overlaps, since their matrix is not positive semidefinite. In the nearest valid ones ${worst.name} is ${formatNumber(worst.moved)}, not ${worst.given}: a change of ${formatNumber(size(worst), 2)}, too much for rounding to six digits.`,
  );
}

/**
 * The valid overlaps next to a rounded matrix G of them. The diagonal stays, and so do the overlaps among the first
 * `fixed` vectors. `name` names an entry of the lower triangle.
 */
export function unrounded(key: string, G: Matrix, fixed: number, name: (i: number, k: number) => string): Matrix {
  const norms = G.map((row, i) => Math.max(0, row[i]));
  const valid = clipped(G, norms, fixed);
  const shrink = norms.map((norm, i) => norm && Math.sqrt(norm / valid[i][i]));
  const largestMixed = highest([0, ...G.slice(fixed).flatMap((row) => row.slice(0, fixed).map(Math.abs))]);
  const denoise = createDenoiser();
  const moves: Move[] = [];
  const result = matrix(G.length, G.length, (i, k) => G[i][k]);
  for (let i = fixed; i < G.length; i++) {
    for (let k = 0; k <= i; k++) {
      const scale = Math.sqrt(norms[i] * norms[k]);
      const moved = denoise(G[i][k], valid[i][k] * shrink[i] * shrink[k], scale);
      moves.push({ name: name(i, k), given: G[i][k], moved, scale: k < fixed ? Math.min(scale, largestMixed) : scale });
      result[i][k] = result[k][i] = moved;
    }
  }
  checkMoves(key, moves);
  const inside = (margin: number): Matrix =>
    result.map((row, i) => row.map((value, k) => (i === k || Math.max(i, k) < fixed ? value : (1 - margin) * value)));
  return inside(MARGINS.find((margin) => cholesky(inside(margin))) ?? SIX_DIGITS);
}

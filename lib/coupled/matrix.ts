// The Jacobian of coupled parts is block-diagonal plus low rank, M = D + U Vᵀ, where Vᵀx lists the weighted sums of the
// parts and then the shared variables. It is found, stored and inverted at a cost linear in the number of parts.
import { dot, type Matrix, matrix, maxAbs, sum } from "../arrays.js";
import { factorLu, solveLu } from "../lu.js";
import type { Parts } from "./parts.js";

export interface CoupledMatrix {
  /** Its weights are those of V, and need not add up to 1. */
  parts: Parts;
  shared: number;
  /** Each part's block, by rows. */
  D: Float64Array;
  /** By rows. */
  U: Float64Array;
}

/** Gives M x. If x `keepsSums`, the equations are linear along it, and a difference may take a long step. */
export type Probe = (x: Float64Array, keepsSums: boolean) => ArrayLike<number>;

/** Overwrites b with (shift − M)⁻¹ b. */
export type Resolvent = (b: Float64Array) => void;

/** A part that moves less than this, while the sums are kept, is itself one of the sums. U then holds all of its block. */
const STILL = 1e-10;

export const orderOf = ({ parts, shared }: CoupledMatrix): number => parts.count * parts.size + shared;
const rankOf = ({ parts, shared }: CoupledMatrix): number => parts.weights.length * parts.size + shared;

/** Sums that span the given ones, a motion of the parts for each that changes it alone and by 1, and one that changes none. */
function dualBasis({ count, weights: given }: Parts): { weights: number[][]; duals: number[][]; hidden: number[] } {
  const weights: number[][] = [];
  const duals: number[][] = [];
  const without = (x: readonly number[], along: number[][], by: number[][]): number[] =>
    along.reduce((rest, y, k) => {
      const share = dot(by[k], rest);
      return rest.map((value, j) => value - share * y[j]);
    }, x.slice());
  for (const row of given) {
    const weight = without(row, weights, duals);
    const motion = duals.length ? without(weight, duals, weights) : weight.map(() => 1);
    const length = maxAbs(motion);
    const change = dot(weight, motion) / length;
    duals.push(motion.map((value) => value / length));
    weights.push(weight.map((value) => value / change));
  }
  const alternating = Array.from({ length: count }, (_, j) => (j % 2 ? -1 : 1));
  return { weights, duals, hidden: without(alternating, duals, weights) };
}

/** Finds M from a number of products that does not depend on the number of parts. */
export function probeMatrix(parts: Parts, order: number, probe: Probe): CoupledMatrix {
  const { count, size: n } = parts;
  const { weights, duals, hidden } = dualBasis(parts);
  const shared = order - count * n;
  const rank = weights.length * n + shared;
  const [D, U] = [new Float64Array(count * n * n), new Float64Array(order * rank)];
  const along = (motion: number[], i: number): Float64Array => {
    const x = new Float64Array(order);
    for (let j = 0; j < count; j++) x[j * n + i] = motion[j];
    return x;
  };
  for (let i = 0; i < n; i++) {
    if (maxAbs(hidden) > STILL) {
      const image = probe(along(hidden, i), true);
      for (let row = 0; row < count * n; row++) {
        const motion = hidden[Math.floor(row / n)];
        // Any block serves for a part that is still, if it has an inverse.
        D[row * n + i] = Math.abs(motion) > STILL ? image[row] / motion : -Number(row % n === i);
      }
    }
    for (const [k, dual] of duals.entries()) {
      const image = probe(along(dual, i), false);
      for (let row = 0; row < order; row++) {
        U[row * rank + k * n + i] = image[row] - (row < count * n ? D[row * n + i] * dual[Math.floor(row / n)] : 0);
      }
    }
  }
  for (let i = 1; i <= shared; i++) {
    const image = probe(new Float64Array(order).fill(1, order - i, order - i + 1), false);
    for (let row = 0; row < order; row++) U[row * rank + rank - i] = image[row];
  }
  return { parts: { ...parts, weights }, shared, D, U };
}

export function toDense(M: CoupledMatrix): Matrix {
  const { count, size: n, weights } = M.parts;
  const [order, rank] = [orderOf(M), rankOf(M)];
  return matrix(order, order, (row, column) => {
    if (column >= count * n) return M.U[row * rank + rank - (order - column)];
    const [part, i] = [Math.floor(column / n), column % n];
    const own = Math.floor(row / n) === part ? M.D[row * n + i] : 0;
    return own + sum(weights.map((weight, k) => M.U[row * rank + k * n + i] * weight[part]));
  });
}

/** About the size of M's largest eigenvalue, or more. */
export const sizeOf = (M: CoupledMatrix): number => Math.max(maxAbs(M.D), maxAbs(M.U));

/** x A + y B, for matrices of the same parts. */
export function combineCoupled(A: CoupledMatrix, x: number, B: CoupledMatrix, y: number): CoupledMatrix {
  return { ...A, D: A.D.map((value, i) => x * value + y * B.D[i]), U: A.U.map((value, i) => x * value + y * B.U[i]) };
}

/** M + c u ℓᵀ, where u is `along` in every part and ℓᵀx is `read` of the sum with the `weights`, one of those that M was found with. */
export function addDyad(
  M: CoupledMatrix,
  c: number,
  along: ArrayLike<number>,
  read: ArrayLike<number>,
  weights: readonly number[],
  parts: Parts,
): CoupledMatrix {
  const { count, size: n } = parts;
  const rank = rankOf(M);
  const U = M.U.slice();
  for (const [k, dual] of dualBasis(parts).duals.entries()) {
    const share = c * dot(weights, dual);
    for (let row = 0; row < count * n; row++)
      for (let i = 0; i < n; i++) U[row * rank + k * n + i] += share * along[row % n] * read[i];
  }
  return { ...M, U };
}

/** Overwrites the n rows of `B`, of `width` each, with A⁻¹B, from the output of `factorLu`. Most of the factors are zero. */
function solveRows(A: Float64Array, n: number, pivots: Int32Array, B: Float64Array, width: number): void {
  const subtract = (i: number, k: number): void => {
    const factor = A[i * n + k];
    if (factor === 0) return;
    for (let to = i * width, from = k * width, end = to + width; to < end; to++, from++) B[to] -= factor * B[from];
  };
  for (let i = 0; i < n; i++) {
    for (let c = 0, other = pivots[i]; c < width && other !== i; c++) {
      const held = B[i * width + c];
      B[i * width + c] = B[other * width + c];
      B[other * width + c] = held;
    }
    for (let k = 0; k < i; k++) subtract(i, k);
  }
  for (let i = n - 1; i >= 0; i--) {
    for (let k = i + 1; k < n; k++) subtract(i, k);
    const inverse = 1 / A[i * n + i];
    for (let at = i * width, end = at + width; at < end; at++) B[at] *= inverse;
  }
}

/**
 * The function that factors shift − M, for matrices of one shape, or gives nothing if that is singular. With z = Vᵀx each
 * part has x_j = (shift − D_j)⁻¹ (b_j + U_j z), which leaves a small system for z. Each call overwrites the last resolvent.
 */
export function resolventsOf(shape: CoupledMatrix): (M: CoupledMatrix, shift: number) => Resolvent | undefined {
  const { count, size: n } = shape.parts;
  const [order, rank] = [orderOf(shape), rankOf(shape)];
  const sums = rank - shape.shared;
  const blocks = Array.from({ length: count }, () => ({
    factors: new Float64Array(n * n),
    pivots: new Int32Array(n),
    response: new Float64Array(n * rank),
  }));
  const [core, corePivots] = [new Float64Array(rank * rank), new Int32Array(rank)];
  const [z, x] = [new Float64Array(rank), new Float64Array(n)];

  return ({ D, U, parts: { weights } }, shift) => {
    core.fill(0);
    for (let j = 0; j < count; j++) {
      const { factors, pivots, response } = blocks[j];
      for (let at = 0; at < n * n; at++) factors[at] = -D[j * n * n + at];
      for (let i = 0; i < n; i++) factors[i * n + i] += shift;
      if (!factorLu(factors, n, pivots)) return undefined;
      for (let at = 0; at < n * rank; at++) response[at] = U[j * n * rank + at];
      solveRows(factors, n, pivots, response, rank);
      for (let k = 0; k < weights.length; k++) {
        const weight = weights[k][j];
        for (let at = 0; at < n * rank; at++) core[k * n * rank + at] -= weight * response[at];
      }
    }
    for (let at = sums * rank; at < rank * rank; at++) core[at] = -U[(order - rank) * rank + at];
    for (let i = 0; i < rank; i++) core[i * rank + i] += i < sums ? 1 : shift;
    if (!factorLu(core, rank, corePivots)) return undefined;

    return (b) => {
      for (let i = 0; i < rank; i++) z[i] = i < sums ? 0 : b[order - rank + i];
      for (let j = 0; j < count; j++) {
        for (let i = 0; i < n; i++) x[i] = b[j * n + i];
        solveLu(blocks[j].factors, n, blocks[j].pivots, x);
        for (let i = 0; i < n; i++) b[j * n + i] = x[i];
        for (let k = 0; k < weights.length; k++) for (let i = 0; i < n; i++) z[k * n + i] += weights[k][j] * x[i];
      }
      solveLu(core, rank, corePivots, z);
      for (let j = 0; j < count; j++) {
        const { response } = blocks[j];
        for (let i = 0; i < n; i++) {
          let total = 0;
          for (let k = 0; k < rank; k++) total += response[i * rank + k] * z[k];
          b[j * n + i] += total;
        }
      }
      for (let i = sums; i < rank; i++) b[order - rank + i] = z[i];
    };
  };
}

// A part of the Jacobian, and its eigenvalues. With several parts of the input it is a coupled matrix.
import { dot, type Matrix, maxAbs } from "../../lib/arrays.js";
import { addDyad, type CoupledMatrix, combineCoupled, orderOf, sizeOf, toDense } from "../../lib/coupled/matrix.js";
import type { Parts } from "../../lib/coupled/parts.js";
import { type RightmostOptions, rightmostEigenvalue } from "../../lib/coupled/rightmost.js";
import { type Eigenvalue, eigenvalues } from "../../lib/eigenvalues.js";

export interface DenseBlock {
  matrix: Matrix;
  /** An estimate of the error of its entries. */
  error: number;
}

export interface CoupledBlock {
  coupled: CoupledMatrix;
  error: number;
  parts: Parts;
  /** For each norm that the sphere holds, how it changes with the variables of a part. */
  held: number[][];
}

export type Block = DenseBlock | CoupledBlock;

/** Up to this many variables, all the eigenvalues of a coupled block take less than a tenth of a second. */
export const MOST_LISTED = 130;
/** Modes that do not count are given a rate of this many times the largest entry, below any other. */
const OUT_OF_THE_WAY = 100;

export const largestEntry = (block: Block): number =>
  "matrix" in block ? maxAbs(block.matrix.map(maxAbs)) : sizeOf(block.coupled);

/** x A + y B, for blocks of the same modes. */
export function combineBlocks(A: Block, x: number, B: Block, y: number): Block {
  const error = Math.abs(x) * A.error + Math.abs(y) * B.error;
  if ("coupled" in A) return { ...A, error, coupled: combineCoupled(A.coupled, x, (B as CoupledBlock).coupled, y) };
  return {
    error,
    matrix: A.matrix.map((row, i) => row.map((value, j) => x * value + y * (B as DenseBlock).matrix[i][j])),
  };
}

/**
 * The matrix with the modes that do not count moved far to the left, and their number: those that change a held norm,
 * and those of directions without input, which nothing feels.
 */
function withoutIdleModes({ coupled, parts, held }: CoupledBlock): { M: CoupledMatrix; moved: number } {
  const { size, weights } = parts;
  const far = -OUT_OF_THE_WAY * sizeOf(coupled);
  const unfelt = [...weights[0].keys()].filter((j) => weights.every((weight) => weight[j] === 0));
  const D = coupled.D.slice();
  for (const j of unfelt) for (let i = 0; i < size; i++) D[(j * size + i) * size + i] += far;
  const M = held.reduce<CoupledMatrix>(
    (rest, norm) => addDyad(rest, far / dot(norm, norm), norm, norm, weights[1], parts),
    { ...coupled, D },
  );
  return { M, moved: held.length + unfelt.length * size };
}

/** The eigenvalue with the largest real part. */
export function fastestMode(block: Block, options: RightmostOptions = {}): Eigenvalue {
  if ("matrix" in block) return eigenvalues(block.matrix, options.resolution)[0];
  return rightmostEigenvalue(withoutIdleModes(block).M, { ...options, size: largestEntry(block) });
}

/** All the eigenvalues, largest real part first, or only that one if there are more than `MOST_LISTED`. */
export function eigenvaluesOf(block: Block, resolution: number): Eigenvalue[] {
  if ("matrix" in block) return eigenvalues(block.matrix, resolution);
  const { M, moved } = withoutIdleModes(block);
  if (orderOf(M) > MOST_LISTED) return [fastestMode(block, { resolution })];
  return eigenvalues(toDense(M), resolution).slice(0, orderOf(M) - moved);
}

// Students that start nearly alike differ by far less than sampling noise, which would then end their plateau. So a
// cohort is made of twins: examples with one label, whose paths are each other's with those students moved round a cycle.
// Each twin has the right law, and the noise that tells the students apart shrinks in proportion to their difference.
import { type Matrix, matrix, tabulate, vector } from "../../lib/arrays.js";
import type { Workspace } from "./workspace.js";

/** The real Fourier modes of a cycle, as orthonormal rows. A Cholesky factor along them turns as the students move. */
export function fourier(size: number): Matrix {
  return matrix(size, size, (r, i) => {
    const wave = Math.ceil(r / 2);
    const angle = (2 * Math.PI * wave * i) / size;
    const isPaired = wave > 0 && 2 * wave < size;
    return Math.sqrt((isPaired ? 2 : 1) / size) * (r % 2 || !r ? Math.cos(angle) : Math.sin(angle));
  });
}

/** The K × K matrix that moves each student of the cycles to the next. */
export function shiftOf(K: number, cycles: number[][]): Matrix {
  const next = vector(K, (i) => i);
  for (const cycle of cycles) for (const [place, i] of cycle.entries()) next[i] = cycle[(place + 1) % cycle.length];
  return matrix(K, K, (i, k) => Number(next[i] === k));
}

/** The least common multiple. */
export const commonMultiple = (counts: number[]): number =>
  counts.reduce(
    (least, count) => tabulate(count, (i) => least * (i + 1)).find((each) => each % count === 0) as number,
    1,
  );

/** Copies the first of each set of `twins` to the others, in rows of normals. They are equal, or turned. */
export function makeTwins(
  { heap }: Workspace,
  address: number,
  rows: number,
  width: number,
  twins: number,
  turn?: Matrix,
): void {
  const apart = width / twins;
  for (let at = address + apart; at < address + width; at++) {
    for (let r = 0; r < rows; r++) {
      let value = turn ? 0 : heap[at - apart + r * width];
      if (turn) for (let s = 0; s < rows; s++) value += turn[r][s] * heap[at - apart + s * width];
      heap[at + r * width] = value;
    }
  }
}

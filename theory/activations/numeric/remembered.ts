// The terms of one flow each ask for the averages of the same pairs, so the latest are kept in a table.
import type { PairAverages } from "../activation.js";
import type { Moments } from "./pair-quadrature.js";

/** A row holds a pair's five numbers, and then its averages. */
const [COVARIANCE, J, H, L, CURVATURE, ROW] = [5, 6, 7, 8, 9, 10];
const ROWS = 256;
/** Two low bytes of a number are as good as random, and pick its row. */
const hashed = new Float64Array(1);
const bytes = new Uint8Array(hashed.buffer);

export function remembered(compute: (p: number, q: number, c: number, m: number, n: number) => Moments): PairAverages {
  const table = new Float64Array(ROWS * ROW).fill(Number.NaN);
  const rowOf = (p: number, q: number, c: number, m = 0, n = 0): number => {
    hashed[0] = c + p;
    const row = ROW * (bytes[1] ^ bytes[2]);
    if (
      table[row] === p &&
      table[row + 1] === q &&
      table[row + 2] === c &&
      table[row + 3] === m &&
      table[row + 4] === n
    )
      return row;
    const moments = compute(p, q, c, m, n);
    table[row] = p;
    table[row + 1] = q;
    table[row + 2] = c;
    table[row + 3] = m;
    table[row + 4] = n;
    table[row + COVARIANCE] = moments.covariance;
    table[row + J] = moments.J;
    table[row + H] = moments.H;
    table[row + L] = moments.L;
    table[row + CURVATURE] = moments.curvature;
    return row;
  };
  return {
    covariance: (p, q, c, m, n) => table[rowOf(p, q, c, m, n) + COVARIANCE],
    slopes(p, q, c, out, m, n) {
      const row = rowOf(p, q, c, m, n);
      out.J = table[row + J];
      out.H = table[row + H];
      out.L = table[row + L];
    },
    curvature: (p, q, c, m, n) => table[rowOf(p, q, c, m, n) + CURVATURE],
  };
}

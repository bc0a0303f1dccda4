import { clamp } from "./arrays.js";

/**
 * The value at x of the polynomial through the `count` nodes nearest to it, for each column of `rows`. `nodes` rise.
 *
 * @example interpolateRows([0, 1, 2], [[0], [1], [4]], 1.5, 3) // [2.25]
 */
export function interpolateRows(
  nodes: readonly number[],
  rows: readonly number[][],
  x: number,
  count: number,
): number[] {
  const used = Math.min(count, nodes.length);
  const first = clamp(nodes.findLastIndex((node) => node <= x) + 1 - (used >> 1), 0, nodes.length - used);
  const values = rows[0].map(() => 0);
  for (let j = first; j < first + used; j++) {
    let weight = 1;
    for (let k = first; k < first + used; k++) if (k !== j) weight *= (x - nodes[k]) / (nodes[j] - nodes[k]);
    for (let i = 0; i < values.length; i++) values[i] += weight * rows[j][i];
  }
  return values;
}

import { clamp } from "./arrays.js";

/** The `count` nodes that are centred on the interval after the one at `index`, as far as the ends allow. */
export function nodesAround<Node>(nodes: readonly Node[], index: number, count: number): Node[] {
  const first = clamp(index + 1 - (count >> 1), 0, Math.max(0, nodes.length - count));
  return nodes.slice(first, first + count);
}

/** Lagrange's weights: the share of each node's value in that of their polynomial at x. */
export function weightsAt(nodes: readonly number[], x: number): number[] {
  return nodes.map((node, j) => {
    let weight = 1;
    for (let k = 0; k < nodes.length; k++) if (k !== j) weight *= (x - nodes[k]) / (node - nodes[k]);
    return weight;
  });
}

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
  const before = nodes.findLastIndex((node) => node <= x);
  const weights = weightsAt(nodesAround(nodes, before, count), x);
  const near = nodesAround(rows, before, count);
  const values = rows[0].map(() => 0);
  for (let j = 0; j < weights.length; j++) for (let i = 0; i < values.length; i++) values[i] += weights[j] * near[j][i];
  return values;
}

/** For the polynomial path y(x) through all the `rows`: the `square` y′·y′ of its speed, and half of that one's `gain`, y′·y″. */
export function polynomialPath(
  nodes: readonly number[],
  rows: readonly number[][],
): (x: number) => { square: number; gain: number } {
  const last = nodes.length - 1;
  const divided = rows.map((row) => row.slice());
  for (let order = 1; order <= last; order++) {
    for (let j = last; j >= order; j--) {
      const perWidth = 1 / (nodes[j] - nodes[j - order]);
      for (let i = 0; i < rows[0].length; i++) divided[j][i] = (divided[j][i] - divided[j - 1][i]) * perWidth;
    }
  }
  return (x) => {
    const motion = { square: 0, gain: 0 };
    for (let i = 0; i < rows[0].length; i++) {
      let value = divided[last][i];
      let slope = 0;
      let bend = 0;
      for (let j = last - 1; j >= 0; j--) {
        const offset = x - nodes[j];
        bend = bend * offset + 2 * slope;
        slope = slope * offset + value;
        value = value * offset + divided[j][i];
      }
      motion.square += slope * slope;
      motion.gain += slope * bend;
    }
    return motion;
  };
}

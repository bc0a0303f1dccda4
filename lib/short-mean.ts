import { gaussLegendre } from "./quadrature.js";

const { nodes, weights } = gaussLegendre(4);

/** The mean of `f` between `a` and `b`, exact to degree 7: for an interval that is short on the scale of `f`. */
export function shortMean(f: (x: number) => number, a: number, b: number): number {
  let total = 0;
  for (let i = 0; i < nodes.length; i++) total += weights[i] * f(a + ((b - a) * (1 + nodes[i])) / 2);
  return total / 2;
}

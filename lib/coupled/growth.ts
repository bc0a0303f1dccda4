import type { Flow } from "../ode/system.js";
import { probeMatrix } from "./matrix.js";
import type { Parts } from "./parts.js";
import { rightmostEigenvalue } from "./rightmost.js";

/**
 * The fastest growth of one variable of the parts, which is 0 in all of them at `y` and stays so. The flow must feel it
 * through the first sum alone, which is changed by `step`. Parts without weight in any sum are left out.
 */
export function growthFromZero(flow: Flow, parts: Parts, y: Float64Array, place: number, step: number): number {
  const felt = [...parts.weights[0].keys()].filter((j) => parts.weights.some((weights) => weights[j] > 0));
  const places = felt.map((j) => j * parts.size + place);
  const out = y.slice();
  const one = { count: felt.length, size: 1, weights: [felt.map((j) => parts.weights[0][j])] };
  const M = probeMatrix(one, felt.length, (x, keepsSums) => {
    const length = keepsSums ? 1 : step;
    const moved = y.slice();
    for (const [j, at] of places.entries()) moved[at] = length * x[j];
    flow(moved, out);
    return places.map((at) => out[at] / length);
  });
  return rightmostEigenvalue(M).real;
}

// Sample paths start late, from a Gaussian. Their earlier values follow backwards, each from the normal law that it has
// given the next: x_k = B x_(k+1) + noise, with B = V_k Φᵀ V_(k+1)⁻¹ and the covariance V_k − B Φ V_k.
import { dot } from "../../lib/arrays.js";
import type { Random } from "../../lib/random.js";
import { addApplied, addScaled, product, rowOf, transposed } from "../../lib/square.js";
import type { Moments } from "./gaussian.js";
import { solverOf, waysOf, withRidge } from "./probe.js";

/** The function that draws a path's state and ε_g at each of `outputs`, from its state at the later time `last`. */
export function historyOf(
  outputs: readonly Moments[],
  last: Moments,
  N: number,
  random: Random,
): (y: Float64Array, record: (index: number, y: Float64Array, epsilon: number) => void) => void {
  const size = last.mean.length;
  const links = outputs.map(({ V }, k) => {
    const next = outputs[k + 1] ?? last;
    const ahead = product(next.Phi, V);
    const B = transposed(ahead);
    const solve = solverOf(withRidge(next.V, next.scale));
    for (let i = 0; i < size; i++) solve(rowOf(B, i, size));
    return { B, ways: waysOf(addScaled(V.slice(), -1, product(B, ahead))) };
  });
  return (y, record) => {
    let deviation = addScaled(y.slice(), -1, last.mean);
    for (let k = outputs.length - 1; k >= 0; k--) {
      const { mean, epsilon, gradient } = outputs[k];
      deviation = addApplied(links[k].B, deviation);
      for (const way of links[k].ways) addScaled(deviation, random.normal() / Math.sqrt(N), way);
      record(k, addScaled(mean.slice(), 1, deviation), epsilon + dot(gradient, deviation));
    }
  };
}

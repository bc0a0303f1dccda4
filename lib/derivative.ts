import { maxAbs } from "./arrays.js";
import type { Flow } from "./ode/system.js";

export interface Estimate {
  value: Float64Array;
  /** An estimate of the largest absolute error. */
  error: number;
}

const LEVELS = 14;
const DEPTH = 6;

/**
 * The one-sided derivative of `flow` at `y` along `direction`, by Richardson extrapolation from steps of at most 1.
 * With `root` = 2 the error is a series in √step, as at the edge of a domain; with 1 it is one in the step.
 */
export function directionalDerivative(
  flow: Flow,
  y: Float64Array,
  slope: Float64Array,
  direction: Float64Array,
  root: 1 | 2,
): Estimate {
  let previous: Float64Array[] = [];
  let best: Estimate = { value: slope.map(() => Number.NaN), error: Number.POSITIVE_INFINITY };
  for (let level = 0; level < LEVELS; level++) {
    const step = 2 ** (-root * level);
    const moved = new Float64Array(y.length);
    flow(
      y.map((value, i) => value + step * direction[i]),
      moved,
    );
    const row = [moved.map((value, i) => (value - slope[i]) / step)];
    let least = Number.POSITIVE_INFINITY;
    for (const [j, coarse] of previous.slice(0, DEPTH).entries()) {
      const value = row[j].map((fine, i) => fine + (fine - coarse[i]) / (2 ** (j + 1) - 1));
      const error = value.reduce((largest, entry, i) => Math.max(largest, Math.abs(entry - coarse[i])), 0);
      row.push(value);
      if (error < least) least = error;
      if (error < best.error) best = { value, error };
    }
    // Once rounding has taken over, shorter steps only make it worse. Near a singularity they are needed first.
    if (level > 3 && least >= 2 * best.error && best.error < 1e-6 * maxAbs(best.value)) break;
    previous = row;
  }
  return best;
}

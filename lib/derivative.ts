import { maxAbs, vector } from "./arrays.js";

export interface Estimate {
  value: number[];
  /** An estimate of the largest absolute error. */
  error: number;
}

const LEVELS = 14;
/** The most terms of the error that are extrapolated away. */
const DEPTH = 6;
/** Relative errors at which shorter steps can gain nothing more, and below which a rise is blamed on rounding. */
const EXACT = 1e-11;
const GOOD = 1e-6;
/** Rounded differences can agree by chance, so an estimate counts only if the one before was within this factor of the best. */
const CHANCE = 100;

/**
 * The one-sided derivative at 0 of `change`, which vanishes there, by Richardson extrapolation from steps of at most 1.
 * The error is a series in this `root` of the step: 1 as a rule, 2 at the edge of a domain, and 1/2 if `change` is odd.
 * It takes at most `levels` steps.
 */
export function directionalDerivative(
  change: (step: number) => number[],
  root: 0.5 | 1 | 2,
  levels = LEVELS,
): Estimate {
  let previous: number[][] = [];
  let best: Estimate | undefined;
  let lastError = 0;
  for (let level = 0; level < levels; level++) {
    const step = 2 ** (-root * level);
    const changes = change(step);
    const row = [vector(changes.length, (i) => changes[i] / step)];
    best ??= { value: row[0], error: Number.POSITIVE_INFINITY };
    let least = Number.POSITIVE_INFINITY;
    const isCredible = lastError <= CHANCE * best.error;
    for (let j = 0; j < Math.min(level, DEPTH); j++) {
      const fine = row[j];
      const coarse = previous[j];
      const value = fine.slice();
      let error = 0;
      for (let i = 0; i < value.length; i++) {
        value[i] += (fine[i] - coarse[i]) / ((2 << j) - 1);
        error = Math.max(error, Math.abs(value[i] - coarse[i]));
      }
      row.push(value);
      if (error < least) least = error;
      if (isCredible && error < best.error) best = { value, error };
    }
    // Once rounding has taken over, shorter steps only make it worse. Near a singularity they are needed first.
    const size = maxAbs(best.value);
    if (level > 1 && best.error <= EXACT * size) break;
    if (level > 3 && least >= 2 * best.error && best.error < GOOD * size) break;
    previous = row;
    lastError = least;
  }
  return best as Estimate;
}

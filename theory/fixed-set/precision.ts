// Where floats will do. Their rounding is 1e-7 of the fields, or of their covariance, and must stay far below what is sampled.
import { lowest, type Matrix } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import type { Floats } from "./resolution.js";
import { overlapsOf, plus, trace } from "./small-matrices.js";
import { LEAST_FLOAT } from "./two-time.js";
import type { Weights } from "./weights.js";

/** The solution must start again, with doubles for the weights and perhaps for the examples. */
export class NeedsDoubles extends Error {
  readonly floats: Floats;

  constructor(examples = false) {
    super();
    this.floats = { examples, weights: false };
  }
}

/** A variance of this share of the largest is rounded by 1e-6 of itself. */
const RANGE = 1e-8;
/** Products with an overlap or a variance below this could underflow. */
const TINY = 1e-25;

/** The variances of a vector's entries, each given the earlier ones. They are 0 if any is. */
const pivotsOf = (A: Matrix): number[] => cholesky(A)?.map((row, i) => row[i] ** 2) ?? [0];

/** Floats cannot tell apart students that have become nearly alike. */
export function checkFields(weights: Weights[]): void {
  let [least, largest] = [Number.POSITIVE_INFINITY, 0];
  for (const { seen, overlap } of weights) {
    const variance = plus(seen.variance, overlapsOf(overlap, overlap));
    least = Math.min(least, lowest(pivotsOf(variance)));
    largest = Math.max(largest, trace(variance));
    if (overlap.some((row) => row.some((value) => value && Math.abs(value) < TINY))) throw new NeedsDoubles();
  }
  if (!(least >= Math.max(TINY, RANGE * largest))) throw new NeedsDoubles();
}

/** Nor can they follow a training error that vanishes while ε_g stays. */
export function checkErrorRatio(ratio: number): void {
  if (Math.abs(ratio) < RANGE) throw new NeedsDoubles();
}

/** What a field gains between two visits is a difference of covariances, so a step's noise must be this share of them. */
const NOISE_RANGE = 1e-5;

export function checkNoise(weights: Weights[]): void {
  for (const { white, seen } of weights) {
    const rounded = Math.max(trace(seen.variance), LEAST_FLOAT / RANGE);
    if (!(lowest(pivotsOf(white)) >= NOISE_RANGE * rounded)) throw new NeedsDoubles(true);
  }
}

// A fixed set differs from new examples only by its second visits. Early on, or at a large α, those are so rare that
// a whole sample may have none. Its solutions then agree with each other, and all miss the same effect.
import { rateOf } from "../model/stages.js";
import { newExampleAverages } from "./new-example.js";
import type { Resolution } from "./resolution.js";
import { liftedStart, type Problem } from "./solve.js";

/** At a time, about the share of e² by which second visits change it, times the root of the chance that `solutions` have none. */
export function missedShare(
  problem: Problem,
  { N, cohortSize }: Resolution,
  solutions: number,
): (time: number) => number {
  const { model, symmetry, kappa } = problem;
  const { curvature } = newExampleAverages(model, symmetry)(liftedStart(problem));
  const etaAt = rateOf(model, "eta");
  const cohorts = (solutions * N * kappa) / cohortSize;
  return (time) => {
    const seen = -Math.expm1(-time / kappa);
    const revisits = cohorts * (time / kappa - seen);
    // A visit takes about this share from its example's e.
    const learned = curvature * Math.max(etaAt(0), etaAt(time));
    return seen * learned * (2 + learned) * Math.exp(-revisits / 2);
  };
}

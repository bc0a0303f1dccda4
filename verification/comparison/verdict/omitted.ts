// The theory of fluctuations takes |ξ|² = N. In a real step, an input with a large error also tends to be longer, which
// raises the η² term by a share of order 1/N. Near the largest stable η, that moves ε_g by more than its spread.
import { matrix } from "../../../lib/arrays.js";
import type { Experiment } from "../../../theory/experiment/schema.js";
import type { Model } from "../../../theory/model/model.js";
import type { Stage } from "../../../theory/model/stages.js";
import { drawnNorm, initialOverlaps, isRandomStart } from "../../../theory/model/start.js";
import { solveCurve } from "../../../theory/online/curve.js";

/** The share is taken as this over N. For a linear unit it is exactly 2/N, since ⟨x²|ξ|²⟩ = N + 2. */
const EXCESS = 3;
/** The response is measured at this share, which stands well above the solver's error at this looseness. */
const PROBE = { share: 1e-3, looseness: 30 };

/** The start of the ODEs: `init`, or the mean of random starts. */
export function meanStart({ init }: Experiment, model: Model): Experiment["init"] {
  if (!isRandomStart(init)) return init;
  const { K, M } = model;
  const norm = drawnNorm(init, model) ?? 1;
  return { ...init, Q: matrix(K, K, (i, k) => (i === k ? norm : 0)), R: matrix(K, M, () => 0) };
}

/** How far that can move ε_g at each of the times. */
export function omittedShifts(experiment: Experiment, stages: Stage[], N: number, times: number[]): number[] {
  const [{ model }] = stages;
  const start = initialOverlaps({ ...experiment, init: meanStart(experiment, model) }, model);
  // The η² term is divided by the batch size.
  const lowered = stages.map((stage) => ({
    ...stage,
    model: { ...stage.model, batch: stage.model.batch * (1 + PROBE.share) },
  }));
  const [usual, changed] = [stages, lowered].map((each) => solveCurve(each, start, times, PROBE.looseness).points);
  return usual.map(({ epsilon }, j) => (Math.abs(changed[j].epsilon - epsilon) * EXCESS) / (PROBE.share * N));
}

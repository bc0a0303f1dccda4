import type { WorkerTask } from "../../lib/workers.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { doHere } from "../../theory/fixed-set/batch.js";
import { type FixedSetResult, fixedSetWork } from "../../theory/fixed-set/fixed-set.js";

/** The figures have some fifty curves, and draw their standard errors, so each gets less work than a curve alone. */
const SECONDS = 2.2;

export const curveOf = (input: ExperimentInput, onProgress: (fraction: number) => void): FixedSetResult =>
  doHere(fixedSetWork(input, { seconds: SECONDS, onProgress }));

export default function solveCurve({ task, done }: WorkerTask<ExperimentInput>): FixedSetResult {
  return curveOf(task, (fraction) => done.fill(fraction));
}

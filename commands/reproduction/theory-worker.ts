import type { WorkerTask } from "../../lib/workers.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { type FixedSetResult, fixedSetDynamics } from "../../theory/fixed-set/fixed-set.js";

export default function solveCurve({ task, done }: WorkerTask<ExperimentInput>): FixedSetResult {
  return fixedSetDynamics(task, { onProgress: (fraction) => done.fill(fraction) });
}

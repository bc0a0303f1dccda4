import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../run-options.js";
import { planSimulation } from "../simulation/plan.js";
import { type SimulationResult, summarizeRuns } from "./summary.js";

/**
 * Simulates learning at finite N: on-line SGD, SGD on a fixed set with `alpha`, or Gibbs sampling with `beta` too.
 * @example const { points } = await simulate({ K: 2, eta: 1, N: 1000, time: 300, runs: 10 });
 */
export async function simulate(input: ExperimentInput, options: RunOptions = {}): Promise<SimulationResult> {
  const plan = planSimulation(input);
  const { dispatch } = await import("./dispatch.js");
  const records = await dispatch(plan, options);
  options.onProgress?.(1);
  return summarizeRuns(plan, records);
}

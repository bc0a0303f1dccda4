// The commands that simulate, as functions of the library.

import type { ExperimentInput } from "../theory/experiment/schema.js";
import type * as comparison from "../verification/comparison/index.js";
import type { RunData } from "../verification/comparison/own/data.js";
import type { DataOptions } from "../verification/comparison/own/own-runs.js";
import type { RunOptions } from "../verification/run-options.js";
import type { SimulationResult } from "../verification/runs/index.js";
import { compareCommand } from "./compare.js";
import { answer, readRequest } from "./request.js";
import { simulateCommand } from "./simulate.js";

/**
 * Simulates learning at finite N: on-line SGD, SGD on a fixed set with `alpha`, or Gibbs sampling with `beta` too.
 * @example const { points } = await simulate({ K: 2, eta: 1, N: 1000, time: 300, runs: 10 });
 */
export async function simulate(input: ExperimentInput, options: RunOptions = {}): Promise<SimulationResult> {
  return answer(simulateCommand, readRequest(simulateCommand, input), options);
}

/** Sets simulations beside the theory. */
export const compare = (async (input: ExperimentInput, options: comparison.ComparisonOptions = {}) =>
  answer(compareCommand, readRequest(compareCommand, input), options)) as typeof comparison.compare;

/**
 * Judges your own runs of on-line SGD: do they agree with the theory at this N?
 * @example const { verdict } = await compareRuns({ K: 2, eta: 1, N: 1000 }, "runs.csv");
 */
export async function compareRuns(
  input: ExperimentInput,
  data: RunData,
  options: DataOptions = {},
): Promise<comparison.DataComparison> {
  const request = readRequest(compareCommand, input);
  return (await answer(compareCommand, request, { ...options, data: data ?? [] })) as comparison.DataComparison;
}

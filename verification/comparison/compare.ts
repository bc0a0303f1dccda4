import { sum } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../run-options.js";
import type { Plan } from "../simulation/plan.js";
import type { RunRecord } from "../simulation/run.js";
import { planComparison } from "./curve-plan.js";
import { type CurveComparison, summarizeComparison } from "./curves.js";
import { type GibbsComparison, planGibbs, summarizeGibbs } from "./gibbs.js";

export type ComparisonResult = CurveComparison | GibbsComparison;

/** The runs of each simulation, with one measure of progress over them all. */
async function runAll(plans: readonly Plan[], { threads, onProgress }: RunOptions): Promise<RunRecord[][]> {
  const [{ dispatch }, { batchSeconds }] = await Promise.all([
    import("../simulation/dispatch.js"),
    import("../simulation/batch.js"),
  ]);
  const seconds = plans.map((plan) => batchSeconds(plan, plan.jobs));
  const runs: RunRecord[][] = [];
  let done = 0;
  // The largest training set goes first, so that one too large for the memory is refused at once.
  for (const [j, plan] of [...plans.entries()].sort(([, a], [, b]) => b.bytes - a.bytes)) {
    const report = (fraction: number): void => onProgress?.(Math.min(1, (done + fraction * seconds[j]) / sum(seconds)));
    runs[j] = await dispatch(plan, { threads, onProgress: report }).catch((error) => {
      throw error instanceof ComputationError ? new ComputationError(`At N = ${plan.N}: ${error.message}`) : error;
    });
    done += seconds[j];
  }
  onProgress?.(1);
  return runs;
}

/**
 * Sets simulations beside the theory: SGD beside the on-line ODEs from the same overlaps or, with `alpha` and `beta`,
 * Gibbs samples beside the equilibrium theories.
 * @example const { exponent } = await compare({ K: 2, eta: 1, N: [100, 1000, 10000], time: 20 });
 */
export function compare(input: ExperimentInput & { beta?: undefined }, options?: RunOptions): Promise<CurveComparison>;
export function compare(
  input: ExperimentInput & Required<Pick<ExperimentInput, "alpha" | "beta">>,
  options?: RunOptions,
): Promise<GibbsComparison>;
export function compare(input: ExperimentInput, options?: RunOptions): Promise<ComparisonResult>;
export async function compare(input: ExperimentInput, options: RunOptions = {}): Promise<ComparisonResult> {
  const { alpha, beta } = parseExperiment(input);
  if (alpha !== undefined && beta !== undefined) {
    const plan = planGibbs(input);
    return summarizeGibbs(plan, await runAll(plan.simulations, options));
  }
  const plan = planComparison(input);
  return summarizeComparison(plan, await runAll(plan.simulations, options));
}

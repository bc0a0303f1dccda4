import { checkPlainModel } from "../../theory/experiment/coverage.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../run-options.js";
import { planning } from "./curve-plan.js";
import { type CurveComparison, summarizeComparison } from "./curves.js";
import { type GibbsComparison, summarizeGibbs } from "./gibbs.js";
import { planGibbs } from "./gibbs-plan.js";
import type { VerdictOptions } from "./verdict/expectation.js";

export type ComparisonResult = CurveComparison | GibbsComparison;
export type ComparisonOptions = RunOptions & VerdictOptions;

/**
 * Sets simulations beside the theory: SGD beside the on-line ODEs or the fixed-set theory from the same overlaps or, with `alpha` and `beta`,
 * Gibbs samples beside the equilibrium theories.
 * @example const { exponent } = await compare({ K: 2, eta: 1, N: [100, 1000, 10000], time: 20 });
 */
export function compare(
  input: ExperimentInput & { beta?: undefined },
  options?: ComparisonOptions,
): Promise<CurveComparison>;
export function compare(
  input: ExperimentInput & Required<Pick<ExperimentInput, "alpha" | "beta">>,
  options?: ComparisonOptions,
): Promise<GibbsComparison>;
export function compare(input: ExperimentInput, options?: ComparisonOptions): Promise<ComparisonResult>;
export async function compare(input: ExperimentInput, options: ComparisonOptions = {}): Promise<ComparisonResult> {
  const { alpha, beta } = parseExperiment(input);
  const { dispatchAll } = await import("../runs/dispatch.js");
  const { doInThreads } = await import("../runs/theory-threads.js");
  if (alpha !== undefined && beta !== undefined) {
    checkPlainModel(input, "the theory of Gibbs samples");
    const plan = planGibbs(input);
    return summarizeGibbs(plan, await dispatchAll(plan.simulations, options));
  }
  // On a fixed set, the theory counts as the first half of the work.
  const share = alpha === undefined ? 0 : 1 / 2;
  const work = planning(input, { ...options, onProgress: (fraction) => options.onProgress?.(share * fraction) });
  const plan = await doInThreads(work, options);
  const onProgress = (fraction: number): void => options.onProgress?.(share + (1 - share) * fraction);
  return summarizeComparison(plan, await dispatchAll(plan.simulations, { ...options, onProgress }));
}

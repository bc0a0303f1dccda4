import { availableParallelism } from "node:os";
import { dot, sum, tabulate } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { usableMemory } from "../../lib/memory.js";
import { checkThreads, type RunOptions } from "../run-options.js";
import { fittingWorkers } from "../simulation/memory.js";
import type { Plan } from "../simulation/plan.js";
import { batchSeconds, runBatch } from "./batch.js";
import type { Share } from "./batch-worker.js";
import type { JudgedRecord } from "./verdict.js";

/** A worker takes about this long to start, so each must get more work than that. */
const WORKER_SECONDS = 0.3;
const SHARES_PER_THREAD = 8;

/** How many threads pay for themselves and fit in memory. */
export function threadCount(plan: Plan, most: number, memory: number): number {
  const fitting = fittingWorkers(plan.bytes, memory);
  // A function cannot be sent to another thread.
  if (Object.values(plan.experiment).some((value) => typeof value === "function")) return 1;
  const paying = batchSeconds(plan, plan.jobs) / WORKER_SECONDS;
  return Math.max(1, Math.floor(Math.min(most, plan.jobs.length, paying, fitting)));
}

/** Does all the jobs of a plan, here or in worker threads. */
export async function dispatch(plan: Plan, options: RunOptions): Promise<JudgedRecord[]> {
  const { threads: most = availableParallelism(), onProgress } = options;
  checkThreads(options);
  const { experiment, jobs } = plan;
  const threads = threadCount(plan, most, usableMemory());
  if (threads === 1) return runBatch(plan, jobs, onProgress);

  const { mapInWorkers } = await import("../../lib/workers.js");
  const count = Math.min(jobs.length, SHARES_PER_THREAD * threads);
  const border = (i: number): number => Math.floor((i * jobs.length) / count);
  const shares = tabulate(count, (i): Share => ({ experiment, from: border(i), to: border(i + 1) }));
  const total = batchSeconds(plan, jobs);
  const weights = shares.map(({ from, to }) => batchSeconds(plan, jobs.slice(from, to)) / total);
  const report = (fractions: Float32Array): void => onProgress?.(Math.min(1, dot(weights, fractions)));
  return (
    await mapInWorkers<Share, JudgedRecord[]>(new URL("./batch-worker.js", import.meta.url), shares, threads, report)
  ).flat();
}

/** The runs of each simulation, with one measure of progress over them all. */
export async function dispatchAll(
  plans: readonly Plan[],
  { threads, onProgress }: RunOptions,
): Promise<JudgedRecord[][]> {
  const seconds = plans.map((plan) => batchSeconds(plan, plan.jobs));
  const runs: JudgedRecord[][] = [];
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

// The fixed-set theory's batches of solutions, shared among threads.
import { availableParallelism } from "node:os";
import { tabulate } from "../../lib/arrays.js";
import { usableMemory } from "../../lib/memory.js";
import { mean } from "../../lib/statistics.js";
import type { Order, Outcome, Work } from "../../theory/fixed-set/batch.js";
import { MOST } from "../../theory/fixed-set/cost.js";
import { checkThreads, type RunOptions } from "../run-options.js";
import { fittingWorkers } from "../simulation/memory.js";
import type { Share } from "./solutions-worker.js";

/** A worker takes about this long to start and to warm up, so each must get more work than that. */
const WORKER_SECONDS = 1;

async function solveOrder(order: Order, most: number): Promise<Outcome[]> {
  const { batch, cost, input, onProgress } = order;
  const count = batch.streams.length;
  const fitting = fittingWorkers(cost.bytes, Math.max(cost.bytes, Math.min(MOST.bytes, usableMemory())));
  const threads = Math.floor(Math.min(most, count, fitting, (count * cost.seconds) / WORKER_SECONDS));
  // A function cannot be sent to another thread.
  if (threads < 2 || Object.values(input).some((value) => typeof value === "function")) return order.solveHere();

  const { mapInWorkers } = await import("../../lib/workers.js");
  const border = (i: number): number => Math.floor((i * count) / threads);
  const shares = tabulate(threads, (i) => ({
    input,
    ...batch,
    streams: batch.streams.slice(border(i), border(i + 1)),
  }));
  const module = new URL("./solutions-worker.js", import.meta.url);
  return (await mapInWorkers<Share, Outcome[]>(module, shares, threads, (done) => onProgress(mean([...done])))).flat();
}

export async function doInThreads<Value>(work: Work<Value>, options: RunOptions): Promise<Value> {
  checkThreads(options);
  let step = work.next();
  while (!step.done) step = work.next(await solveOrder(step.value, options.threads ?? availableParallelism()));
  return step.value;
}

// The fixed-set theory's batches of solutions, shared among threads.
import { availableParallelism } from "node:os";
import { tabulate } from "../../lib/arrays.js";
import { usableMemory } from "../../lib/memory.js";
import type { Order, Outcome, Work } from "../../theory/fixed-set/batch.js";
import { MOST } from "../../theory/fixed-set/cost.js";
import { checkThreads, type RunOptions } from "../run-options.js";
import { fittingWorkers } from "../simulation/memory.js";
import type { Share } from "./solutions-worker.js";

/** A worker takes about this long to start and to warm up, so each thread must get more work than that. */
const WORKER_SECONDS = 0.6;

async function solveOrder(order: Order, most: number): Promise<Outcome[]> {
  const { batch, cost, input } = order;
  const { count } = batch;
  const fitting = fittingWorkers(cost.bytes, Math.max(cost.bytes, Math.min(MOST.bytes, usableMemory())));
  const threads = Math.floor(Math.min(most, count, fitting, (count * cost.seconds) / WORKER_SECONDS));
  // A function cannot be sent to another thread.
  if (threads < 2 || Object.values(input).some((value) => typeof value === "function")) return order.solveHere();

  const { mapInWorkers } = await import("../../lib/workers.js");
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const shares = tabulate(threads - 1, () => ({ input, ...batch, taken }));
  const module = new URL("./solutions-worker.js", import.meta.url);
  // This thread is warm already, so it works too.
  const elsewhere = mapInWorkers<Share, Outcome[]>(module, shares, shares.length);
  const here = (async () => order.solveHere(() => Atomics.add(taken, 0, 1)))();
  const [theirs, ours] = await Promise.all([elsewhere, here]);
  return [...theirs.flat(), ...ours].sort((one, other) => one.index - other.index);
}

export async function doInThreads<Value>(work: Work<Value>, options: RunOptions): Promise<Value> {
  checkThreads(options);
  let step = work.next();
  while (!step.done) step = work.next(await solveOrder(step.value, options.threads ?? availableParallelism()));
  return step.value;
}

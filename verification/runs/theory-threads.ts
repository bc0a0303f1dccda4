// The fixed-set theory's batches of solutions, shared among threads.
import { availableParallelism } from "node:os";
import { tabulate } from "../../lib/arrays.js";
import { usableMemory } from "../../lib/memory.js";
import type { Workers } from "../../lib/workers.js";
import type { Order, Outcome, Work } from "../../theory/fixed-set/batch.js";
import { type Cost, MOST } from "../../theory/fixed-set/cost.js";
import { checkThreads, type RunOptions } from "../run-options.js";
import { fittingWorkers, WORKER_BYTES } from "../simulation/memory.js";
import type { Share } from "./solutions-worker.js";

/** A worker takes about this long to start and to warm up, so each thread must get more work than that. */
const WORKER_SECONDS = 0.4;

/** The workers of one batch also serve the next, if that needs as many. */
interface Crew {
  workers: Workers<Share, Outcome[]>;
  count: number;
}

/** The threads for `count` solutions of one `cost`. Unless they are `asked` for, all together keep within the limit of one job. */
export function threadsFor(
  count: number,
  { seconds, bytes }: Cost,
  asked?: number,
  cores = availableParallelism(),
): number {
  const wanted = asked ?? Math.min(cores, MOST.bytes / (bytes + WORKER_BYTES));
  const fitting = fittingWorkers(bytes, Math.max(bytes, usableMemory()));
  return Math.floor(Math.min(wanted, count, fitting, (count * seconds) / WORKER_SECONDS));
}

/** This thread is warm already, so it works beside `count` others. */
async function solveOrder(order: Order, { workers, count }: Crew): Promise<Outcome[]> {
  const { batch, input } = order;
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const elsewhere = workers.map(tabulate(count, () => ({ input, ...batch, taken })));
  const here = workers.started.then(() => order.solveHere(() => Atomics.add(taken, 0, 1)));
  const [theirs, ours] = await Promise.all([elsewhere, here]);
  return [...theirs.flat(), ...ours].sort((one, other) => one.index - other.index);
}

export async function doInThreads<Value>(work: Work<Value>, options: RunOptions): Promise<Value> {
  checkThreads(options);
  let crew: Crew | undefined;
  const solve = async (order: Order): Promise<Outcome[]> => {
    const count = threadsFor(order.batch.count, order.cost, options.threads) - 1;
    // A function cannot be sent to another thread.
    if (count < 1 || Object.values(order.input).some((value) => typeof value === "function")) return order.solveHere();
    if (crew?.count !== count) {
      await crew?.workers.close();
      const { openWorkers } = await import("../../lib/workers.js");
      crew = { count, workers: openWorkers(new URL("./solutions-worker.js", import.meta.url), count) };
    }
    return solveOrder(order, crew);
  };
  try {
    let step = work.next();
    while (!step.done) step = work.next(await solve(step.value));
    return step.value;
  } finally {
    await crew?.workers.close();
  }
}

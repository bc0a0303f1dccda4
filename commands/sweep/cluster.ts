import { setTimeout as sleep } from "node:timers/promises";
import { ComputationError } from "../../lib/errors.js";
import { most, type PointNeeds } from "./needs.js";
import type { SweepOptions } from "./options.js";
import type { Outcome } from "./outcome.js";
import { hasLogs, type Queued, readQueue, type SlurmOptions, submit } from "./slurm.js";
import { readOutcomes, type Store } from "./store.js";

/** Slurm's controller serves a whole cluster, so it is asked less and less often. */
const pauseSeconds = (round: number): number => Math.min(30, 1.3 ** round);

/** A busy controller fails to answer now and then. A wait ends after this many failures in a row: some minutes of them. */
const MOST_FAILURES = 20;

/** The queue, or why it could not be read. */
function tryQueue(store: Store): Queued | ComputationError {
  try {
    return readQueue(store);
  } catch (error) {
    if (error instanceof ComputationError) return error;
    throw error;
  }
}

/** Submits the points that are neither saved nor queued, and returns the outcomes saved so far, or all after a wait. */
export async function collectFromSlurm(
  store: Store,
  needs: readonly PointNeeds[],
  slurm: SlurmOptions,
  { onNote, onProgress }: SweepOptions,
): Promise<Map<number, Outcome>> {
  const logs = `The logs are in ${store.folder}; the usual cause is a limit on time or memory.`;
  let [isSubmitted, failures] = [false, 0];
  for (let round = 0; ; round++) {
    // The queue is read first: a task that ends between the two readings is then seen in one of them.
    const queue = tryQueue(store);
    const outcomes = readOutcomes(store);
    const missing = needs.filter(({ point }) => !outcomes.has(point));
    if (!missing.length) return outcomes;
    failures = queue instanceof Error ? failures + 1 : 0;
    if (queue instanceof Error) {
      if (slurm.wait ? failures === MOST_FAILURES : !isSubmitted) throw queue;
      if (slurm.wait && failures === 1) onNote?.(`Asking again, since ${queue.message}`);
    } else {
      const unclaimed = missing.filter(({ point }) => !queue.points.has(point));
      const queued = missing.length - unclaimed.length;
      if (!isSubmitted) {
        isSubmitted = true;
        if (queued) onNote?.(`Points still queued or running: ${queued}.`);
        if (unclaimed.length) {
          if (hasLogs(store)) onNote?.(`Earlier jobs ended with points left to do. ${logs}`);
          const points = unclaimed.map(({ point }) => point);
          onNote?.(await submit(store, points, most(unclaimed, "bytes"), slurm));
          // Slurm accepts a job that can never start, and only its queue says so.
          continue;
        }
      }
      const blocked = missing.flatMap(({ point }) => queue.blocked.get(point) ?? []);
      if (blocked.length && !slurm.wait) onNote?.(blocked[0]);
      if (slurm.wait && blocked.length === queued) {
        throw new ComputationError(
          blocked[0] ??
            `The jobs ended with ${missing.length} of ${needs.length} points left to do. ${logs} The same command submits them again.`,
        );
      }
    }
    if (!slurm.wait) return outcomes;
    onProgress?.(outcomes.size / needs.length);
    await sleep(1000 * pauseSeconds(round));
  }
}

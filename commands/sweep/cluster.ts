import { setTimeout as sleep } from "node:timers/promises";
import { ComputationError } from "../../lib/errors.js";
import { most, type PointNeeds } from "./needs.js";
import type { Outcome } from "./point.js";
import { hasLogs, queuedPoints, type SlurmOptions, submit } from "./slurm.js";
import { readOutcomes, type Store } from "./store.js";
import type { SweepOptions } from "./sweep.js";

/** Slurm's controller serves a whole cluster, so it is asked less and less often. */
const pauseSeconds = (round: number): number => Math.min(30, 1.3 ** round);

/** Submits the points that are neither saved nor queued, and returns the outcomes saved so far, or all after a wait. */
export async function collectFromSlurm(
  store: Store,
  needs: readonly PointNeeds[],
  slurm: SlurmOptions,
  { onNote, onProgress }: SweepOptions,
): Promise<Map<number, Outcome>> {
  const logs = `The logs are in ${store.folder}; the usual cause is a limit on time or memory.`;
  for (let round = 0; ; round++) {
    // The queue is read first: a task that ends between the two readings is then seen in one of them.
    const queued = queuedPoints(store);
    const outcomes = readOutcomes(store);
    const missing = needs.filter(({ point }) => !outcomes.has(point));
    const unclaimed = missing.filter(({ point }) => !queued.has(point));
    if (!missing.length) return outcomes;
    if (round === 0 && unclaimed.length < missing.length) {
      onNote?.(`Points still queued or running: ${missing.length - unclaimed.length}.`);
    }
    if (round === 0 && unclaimed.length) {
      if (hasLogs(store)) onNote?.(`Earlier jobs ended with points left to do. ${logs}`);
      const points = unclaimed.map(({ point }) => point);
      onNote?.(await submit(store, points, most(unclaimed, "bytes"), slurm));
    } else if (unclaimed.length === missing.length) {
      throw new ComputationError(
        `The jobs ended with ${missing.length} of ${needs.length} points left to do. ${logs} The same command submits them again.`,
      );
    }
    if (!slurm.wait) return outcomes;
    onProgress?.(outcomes.size / needs.length);
    await sleep(1000 * pauseSeconds(round));
  }
}

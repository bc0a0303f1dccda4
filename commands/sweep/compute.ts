import { availableParallelism } from "node:os";
import { sum, tabulate } from "../../lib/arrays.js";
import { usableMemory } from "../../lib/memory.js";
import type { RunOptions } from "../../verification/run-options.js";
import { fittingWorkers } from "../../verification/simulation/memory.js";
import { type Queue, runLane } from "./lane.js";
import { most, type PointNeeds } from "./needs.js";
import { type Outcome, received, type SentOutcome } from "./outcome.js";

/** Less work than this is done before threads could start and warm up. */
const THREAD_SECONDS = 0.8;
/** The points' speed is judged only after this long, since the first ones run cold. */
const TRIAL_SECONDS = 0.2;

/** Computes and saves points on this machine: in this thread while they are quick, and otherwise in workers. */
export async function computePoints(
  { plan, store }: Pick<Queue, "plan" | "store">,
  needs: readonly PointNeeds[],
  { threads = availableParallelism(), onProgress }: RunOptions,
): Promise<Outcome[]> {
  // The longest points go first, so that no thread is left alone with one at the end.
  const points = needs.toSorted((a, b) => b.seconds - a.seconds).map(({ point }) => point);
  const queue = { plan, store, points, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const usable = Math.min(threads, fittingWorkers(most(needs, "bytes"), usableMemory()));
  const report = (count: number): void => onProgress?.(count / points.length);

  // Threads go either to the points or to the runs of one point, whichever keeps more of them busy.
  const byRuns = Math.min(usable, most(needs, "runs")) > points.length;
  const isLong = sum(needs.map(({ seconds }) => seconds)) > THREAD_SECONDS;
  const begin = performance.now();
  const workersPay = (count: number): boolean => {
    const [seconds, left] = [(performance.now() - begin) / 1000, points.length - count];
    if (byRuns || Math.min(usable, left) < 2) return false;
    return isLong || (seconds > TRIAL_SECONDS && (seconds / count) * left > THREAD_SECONDS);
  };
  const here = await runLane(queue, { threads: usable, onProgress: report }, workersPay);

  const workers = Math.min(usable, points.length - here.length);
  if (workers === 0) return here.map(received);
  const { mapInWorkers } = await import("../../lib/workers.js");
  const lanes = await mapInWorkers<Queue, SentOutcome[]>(
    new URL("./worker.js", import.meta.url),
    tabulate(workers, () => queue),
    workers,
    (counts) => report(here.length + sum([...counts])),
  );
  return [here, ...lanes].flat().map(received);
}

import type { RunOptions } from "../../verification/run-options.js";
import { type Plan, type SentOutcome, toSaved } from "./outcome.js";
import { computePoint } from "./point.js";
import { createWriter, type Store } from "./store.js";

/** Points to compute. Each thread takes the next one by raising the shared counter `taken`. */
export interface Queue {
  plan: Plan;
  store?: Store;
  points: readonly number[];
  taken: Int32Array;
}

/** Quick points are saved together, so that writing does not take longer than they do. */
const SAVE_MILLISECONDS = 50;

/**
 * Computes and saves points of the queue, one after another, until none is left or `isOver`. Returns their outcomes.
 * Progress is in points, and `threads` are for one point's own use.
 */
export async function runLane(
  { plan, store, points, taken }: Queue,
  { threads, onProgress }: RunOptions,
  isOver: (count: number) => boolean = () => false,
): Promise<SentOutcome[]> {
  const write = store && createWriter(store);
  const outcomes: SentOutcome[] = [];
  let [saved, savedAt] = [0, performance.now()];
  const save = (): void => {
    if (saved < outcomes.length) write?.(outcomes.slice(saved).map(toSaved));
    [saved, savedAt] = [outcomes.length, performance.now()];
  };
  const report = (fraction: number): void => onProgress?.(outcomes.length + fraction);
  try {
    while (!isOver(outcomes.length)) {
      const point = points[Atomics.add(taken, 0, 1)];
      if (point === undefined) break;
      outcomes.push(await computePoint(plan, point, { threads, onProgress: report }));
      if (performance.now() - savedAt > SAVE_MILLISECONDS) save();
      report(0);
    }
    save();
    return outcomes;
  } catch (error) {
    // The other threads stop after their present point.
    Atomics.store(taken, 0, points.length);
    throw error;
  }
}

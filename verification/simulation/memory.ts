import { InputError } from "../../lib/errors.js";
import { gigabytes } from "./plan.js";

export const WORKER_BYTES = 1e8;

/** How many workers fit in `memory` if each needs `bytes` for its training set. Refuses a set that cannot fit at all. */
export function fittingWorkers(bytes: number, memory: number): number {
  if (bytes > memory) {
    throw new InputError(
      `alpha, N: the training set needs ${gigabytes(bytes)} of memory, and ${gigabytes(memory)} is available.`,
    );
  }
  return Math.max(1, Math.floor((0.8 * memory) / (bytes + WORKER_BYTES)));
}

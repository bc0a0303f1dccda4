import { cached } from "../../lib/cache.js";
import type { WorkerTask } from "../../lib/workers.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { type Batch, type Outcome, solveBatch } from "../../theory/fixed-set/batch.js";
import { problemOf } from "../../theory/fixed-set/fixed-set.js";
import { createWorkspace } from "../../theory/fixed-set/workspace.js";

/** `taken` counts the places of the batch that some thread has taken. */
export type Share = Batch & { input: ExperimentInput; taken: Int32Array };

const workspaceOf = cached(1, createWorkspace);

export default function solveShare({ task }: WorkerTask<Share>): Outcome[] {
  const take = (): number => Atomics.add(task.taken, 0, 1);
  return solveBatch(workspaceOf(task.room), problemOf(task.input), task, () => {}, take);
}

import type { WorkerTask } from "../../lib/workers.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import { type Batch, type Outcome, solveBatch } from "../../theory/fixed-set/batch.js";
import { problemOf } from "../../theory/fixed-set/fixed-set.js";
import { createWorkspace } from "../../theory/fixed-set/workspace.js";

export type Share = Batch & { input: ExperimentInput };

export default function solveShare({ task, done }: WorkerTask<Share>): Outcome[] {
  return solveBatch(createWorkspace(task.room), problemOf(task.input), task, (share) => done.fill(share));
}

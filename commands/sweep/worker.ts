import type { WorkerTask } from "../../lib/workers.js";
import { type Queue, runLane } from "./lane.js";
import type { SentOutcome } from "./outcome.js";

/** A lane's outcomes. */
export default function work({ task, done }: WorkerTask<Queue>): Promise<SentOutcome[]> {
  return runLane(task, { threads: 1, onProgress: (count) => done.fill(count) });
}

import type { WorkerTask } from "../../lib/workers.js";
import { type Queue, runLane } from "./lane.js";

/** A lane's outcomes. */
export default function work({ task, done }: WorkerTask<Queue>): Promise<string[]> {
  return runLane(task, { threads: 1, onProgress: (count) => done.fill(count) });
}

import { InputError } from "../../lib/errors.js";
import type { WorkerTask } from "../../lib/workers.js";
import { type Queue, runLane } from "./lane.js";

/** A lane's outcomes, or the message of a refusal, since an error loses its class between threads. */
export default async function work({ task, done }: WorkerTask<Queue>): Promise<string[] | string> {
  try {
    return await runLane(task, { threads: 1, onProgress: (count) => done.fill(count) });
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

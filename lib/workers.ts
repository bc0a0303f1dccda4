import { Piscina } from "piscina";
import { tabulate } from "./arrays.js";
import { USER_ERRORS } from "./errors.js";

/** Room for a worker's compiled code. Node would reserve far more addresses, which a cap (ulimit -v) may not have. */
const CODE_MEGABYTES = 16;

const EMPTY_TASK = { filename: "node:process", name: "uptime" };

/** What a worker's default export is given: its task, and a slot for the fraction of it that is done. */
export interface WorkerTask<Task> {
  task: Task;
  done: Float32Array;
}

/** Threads that run one worker module, and stay warm from one call to the next. */
export interface Workers<Task, Value> {
  /** The results for each task, in order. Of several failures, the earliest task's is thrown. */
  map(tasks: readonly Task[], onProgress?: (fractions: Float32Array) => void): Promise<Value[]>;
  /** Until then, tasks are handed out only while this thread is idle. */
  started: Promise<unknown>;
  close(): Promise<void>;
}

export function openWorkers<Task, Value>(module: URL, threads: number): Workers<Task, Value> {
  // The parent's flags, such as --input-type, need not suit a worker.
  const pool = new Piscina({
    filename: module.href,
    minThreads: threads,
    maxThreads: threads,
    execArgv: [],
    resourceLimits: { codeRangeSizeMb: CODE_MEGABYTES },
  });
  // Node aborts the process if a worker is stopped while it loads its module. One that has answered is past that.
  const started = Promise.allSettled(tabulate(threads, () => pool.run(null, EMPTY_TASK)));
  let settled: Promise<unknown> = started;
  return {
    started,
    async map(tasks, onProgress) {
      const fractions = new Float32Array(new SharedArrayBuffer(4 * tasks.length));
      const timer = setInterval(() => onProgress?.(fractions), 100);
      const pending = tasks.map((task, i) => pool.run({ task, done: fractions.subarray(i, i + 1) }));
      settled = Promise.allSettled(pending);
      try {
        const values: Value[] = [];
        for (const value of pending) values.push(await value);
        return values;
      } catch (error) {
        // An error loses its class between threads, but its stack still starts with its name.
        const { stack, message } = error as Error;
        const Known = USER_ERRORS.find(({ name }) => stack?.startsWith(name));
        throw Known ? new Known(message) : error;
      } finally {
        clearInterval(timer);
      }
    },
    async close() {
      await started;
      // An answer that is on its way when the pool closes comes as an error event, which would end the process.
      await pool.on("error", () => {}).destroy();
      await settled;
    },
  };
}

/** One `map` in workers of its own. */
export function mapInWorkers<Task, Value>(
  module: URL,
  tasks: readonly Task[],
  threads: number,
  onProgress?: (fractions: Float32Array) => void,
): Promise<Value[]> {
  const workers = openWorkers<Task, Value>(module, threads);
  return workers.map(tasks, onProgress).finally(workers.close);
}

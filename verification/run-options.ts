import { InputError } from "../lib/errors.js";

/** How long work is run. None of this changes a result. */
export interface RunOptions {
  /** The most worker threads to use. The default is one for each core. */
  threads?: number;
  /** Called now and then with the fraction of the work that is done. */
  onProgress?: (fraction: number) => void;
}

export function checkThreads({ threads }: RunOptions): void {
  if (threads === undefined || (Number.isInteger(threads) && threads >= 1)) return;
  throw new InputError(`threads: must be a whole number above 0, not ${threads}.`);
}

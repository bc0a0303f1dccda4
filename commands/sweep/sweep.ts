import type { SweepInput, SweepOptions } from "./options.js";
import { assemble, type SweepResult } from "./result.js";

/**
 * Runs a command at every combination of the listed values. Points are saved as they finish, and the same call resumes.
 * @example sweepRows(await sweep("plateau", { K: "2:10", eta: [0.1, 0.2, 0.5] }));
 */
export async function sweep(command: string, input: SweepInput, options: SweepOptions = {}): Promise<SweepResult> {
  return (await import("./run.js")).runSweep(command, input, options);
}

/** The sweep saved in a folder, as far as it got, whichever version of the package computed it. */
export async function readSweep(folder: string): Promise<SweepResult> {
  const { openStore, readOutcomes } = await import("./store.js");
  const { store, plan } = openStore(folder);
  return assemble(plan, readOutcomes(store));
}

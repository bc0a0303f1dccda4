import type { ExperimentKey } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import { assemble, type SweepResult } from "./result.js";
import type { SlurmOptions } from "./slurm.js";

/** An experiment in which any key may hold a list or a range of its values. */
export type SweepInput = { [Key in ExperimentKey]?: unknown };

export interface SweepOptions extends RunOptions {
  /** The folder in which the sweep makes a folder of its own, or `false` to save nothing. */
  save?: string | false;
  /** Submits the missing points to Slurm, instead of computing them here. */
  slurm?: boolean | SlurmOptions;
  /** Called with news of this run, such as where it is saved. These are not part of the result. */
  onNote?: (note: string) => void;
}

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

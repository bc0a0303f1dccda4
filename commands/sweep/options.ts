import type { ExperimentKey } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../../verification/run-options.js";
import type { SlurmOptions } from "./slurm.js";

/** An experiment in which any key may hold a list or a range of its values. */
export type SweepInput = { [Key in ExperimentKey | "weights" | "pair"]?: unknown };

export interface SweepOptions extends RunOptions {
  /** The folder in which the sweep makes a folder of its own, or `false` to save nothing. */
  save?: string | false;
  /** Submits the missing points to Slurm, instead of computing them here. */
  slurm?: boolean | SlurmOptions;
  /** Called with news of this run, such as where it is saved. These are not part of the result. */
  onNote?: (note: string) => void;
}

import { tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { ExperimentKey } from "../../theory/experiment/schema.js";
import type { RunOptions } from "../run-options.js";
import { collectFromSlurm } from "./cluster.js";
import { computePoints } from "./compute.js";
import { gridSize } from "./grid.js";
import { assess } from "./needs.js";
import { makePlan } from "./plan.js";
import type { Outcome } from "./point.js";
import { assemble, type SweepResult } from "./result.js";
import { checkSlurmOptions, type SlurmOptions } from "./slurm.js";
import { createStore, openStore, readOutcomes } from "./store.js";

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

const DEFAULT_FOLDER = "committee-sweeps";

/**
 * Runs a command at every combination of the listed values. Points are saved as they finish, and the same call resumes.
 * @example sweepRows(await sweep("plateau", { K: "2:10", eta: [0.1, 0.2, 0.5] }));
 */
export async function sweep(command: string, input: SweepInput, options: SweepOptions = {}): Promise<SweepResult> {
  const { save = DEFAULT_FOLDER, threads, onNote } = options;
  const slurm = options.slurm === true ? {} : options.slurm;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1)) {
    throw new InputError(`threads: must be a whole number above 0, not ${threads}.`);
  }
  if (slurm) checkSlurmOptions(slurm);
  if (slurm && save === false) throw new InputError("save: cannot be off with Slurm, whose jobs return results by it.");
  const { plan, notes } = makePlan(command, input);
  const needs = await assess(
    plan,
    tabulate(gridSize(plan), (point) => point),
  );

  const store = save === false ? undefined : await createStore(save, plan);
  const outcomes = store ? readOutcomes(store) : new Map<number, Outcome>();
  if (outcomes.size) onNote?.(`Found ${outcomes.size} of ${needs.length} points saved in ${store?.folder}.`);
  else if (store) onNote?.(`Saving in ${store.folder}. If the sweep is stopped, the same command resumes it.`);

  const missing = needs.filter(({ point }) => !outcomes.has(point));
  if (!missing.length) return assemble(plan, outcomes, notes);
  if (slurm && store) return assemble(plan, await collectFromSlurm(store, needs, slurm, options), notes);
  for (const outcome of await computePoints({ plan, store }, missing, options)) outcomes.set(outcome.point, outcome);
  return assemble(plan, outcomes, notes);
}

/** The sweep saved in a folder, as far as it got, whichever version of the package computed it. */
export function readSweep(folder: string): SweepResult {
  const { store, plan } = openStore(folder);
  return assemble(plan, readOutcomes(store));
}

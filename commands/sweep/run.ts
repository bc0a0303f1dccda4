import { tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { gridSize } from "../../theory/experiment/grid.js";
import { checkThreads } from "../../verification/run-options.js";
import { collectFromSlurm } from "./cluster.js";
import { computePoints } from "./compute.js";
import { assess } from "./needs.js";
import type { SweepInput, SweepOptions } from "./options.js";
import type { Outcome } from "./outcome.js";
import { makePlan } from "./plan.js";
import { assemble, type SweepResult } from "./result.js";
import { checkSlurmOptions } from "./slurm.js";
import { createStore, readOutcomes } from "./store.js";

const DEFAULT_FOLDER = "committee-sweeps";

/** Validates the grid, finds what is saved, and has the rest computed here or by Slurm. */
export async function runSweep(command: string, input: SweepInput, options: SweepOptions): Promise<SweepResult> {
  const { save = DEFAULT_FOLDER, onNote } = options;
  const slurm = options.slurm === true ? {} : options.slurm;
  checkThreads(options);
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

import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { type Result, single, valuesOf } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { type Diagram, diagramOf, type Label } from "./branches.js";
import { finiteSolutions } from "./finite.js";
import { infiniteSolutions } from "./infinite.js";
import type { Kernel } from "./kernel.js";
import { type PhaseTable, phaseTable } from "./phase-table.js";
import { echoAlpha, equilibriumKernel, linearNotes, type Solved, solveAt } from "./setting.js";
import type { SiteState } from "./state.js";

export type EquilibriumState = Label & SiteState;

export interface EquilibriumResult extends Result, Solved<SiteState> {
  alphaDefinition: string;
}

export interface EquilibriumPhases extends Result, PhaseTable<{ K: number }, SiteState> {
  alphaDefinition: string;
}

const alphaDefinition = "α = βP/(KN)";

/** The branches of the high-temperature free energy at one K. */
export function siteDiagram(kernel: Kernel, K: number): Diagram<SiteState> {
  if (K < 2) throw new InputError("K: must be at least 2 here, since one unit has nothing to specialize to.");
  return diagramOf(Number.isFinite(K) ? finiteSolutions(kernel, K) : infiniteSolutions(kernel), kernel.noise);
}

function notesOn(experiment: Experiment, kernel: Kernel): string[] {
  const notes = linearNotes(kernel);
  if (valuesOf(experiment, "K").includes(Number.POSITIVE_INFINITY)) {
    notes.push("At K = ∞ the free energy is given per hidden unit, and S and C, of order 1/K, are 0.");
    if (kernel.plateau > 0 && kernel.drop(0, -1) === 0) {
      notes.push(
        "At K = ∞ the anti-specialized state ties with the specialized one. It keeps its label from finite K.",
      );
    }
  }
  if (experiment.beta !== undefined) notes.push(`beta is not used: this is the limit β → 0, and ${alphaDefinition}.`);
  return notes;
}

/**
 * High-temperature equilibrium at one K: every branch at each α = βP/(KN), and the transition.
 *
 * @example equilibrium({ activation: "erf", K: 5, alpha: 50 }).transition // α_c = 45.9137…
 */
export function equilibrium(input: ExperimentInput): EquilibriumResult {
  const experiment = parseExperiment(input);
  if (valuesOf(experiment, "K").length > 1) {
    throw new InputError("K: takes one value here. A list of K gives the phase diagram, from equilibriumPhases.");
  }
  const K = single(experiment, "K");
  const kernel = equilibriumKernel(experiment);
  const diagram = siteDiagram(kernel, K);
  return {
    experiment: { activation: experiment.activation, K, M: K, scaling: "sqrt", ...echoAlpha(experiment) },
    ...{ version, notes: [...notesOn(experiment, kernel), ...diagram.notes], alphaDefinition },
    ...solveAt(experiment, diagram),
  };
}

/**
 * The phase diagram in (α, K): the transitions at each K of a list, and the states too if α is given.
 *
 * @example equilibriumPhases({ activation: "erf", K: "2:20" }).transitions
 */
export function equilibriumPhases(input: ExperimentInput): EquilibriumPhases {
  const experiment = parseExperiment(input);
  const { activation, K, alpha } = experiment;
  const kernel = equilibriumKernel(experiment);
  const { notes, ...table } = phaseTable(experiment, "K", (K) => [{ K }, siteDiagram(kernel, K)]);
  return {
    experiment: { activation, K, scaling: "sqrt", ...(alpha !== undefined && { alpha }) },
    ...{ version, notes: [...notesOn(experiment, kernel), ...notes], alphaDefinition, ...table },
  };
}

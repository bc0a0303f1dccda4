import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { DEFAULT_POINTS, type Result, single, valuesOf } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { type Diagram, diagramOf, type Label, type Solutions } from "./branches.js";
import { type Curves, closeUpOf, curvesFor } from "./curves.js";
import { finiteSolutions } from "./finite.js";
import { infiniteSolutions } from "./infinite.js";
import type { Kernel } from "./kernel.js";
import { type LandscapePoint, landscapePoints } from "./landscape.js";
import { type PhaseTable, phaseTable } from "./phase-table.js";
import { echoAlpha, equilibriumKernel, linearNotes, type Solved, solveAt } from "./setting.js";
import type { SiteState } from "./state.js";

export type EquilibriumState = Label & SiteState;

export interface EquilibriumStates extends Result, Solved<SiteState> {
  alphaDefinition: string;
}

export interface EquilibriumResult extends EquilibriumStates {
  curves: Curves<SiteState>;
  /** The curves around a narrow first-order transition, unless a single α was given. */
  closeUp: Curves<SiteState> | null;
  /** At a single α: the `points` of its landscape. */
  landscape: LandscapePoint[] | null;
}

export interface Landscape extends EquilibriumStates {
  /** The lowest site-symmetric free energy at each Δ = R − S, in rising order. The `states` are its stationary points. */
  points: LandscapePoint[];
}

export interface EquilibriumPhases extends Result, PhaseTable<{ K: number }, SiteState> {
  alphaDefinition: string;
}

const alphaDefinition = "α = βP/(KN)";

function siteSolutions(kernel: Kernel, K: number): Solutions<SiteState> {
  if (K < 2) throw new InputError("K: must be at least 2 here, since one unit has nothing to specialize to.");
  return Number.isFinite(K) ? finiteSolutions(kernel, K) : infiniteSolutions(kernel);
}

/** The branches of the high-temperature free energy at one K. */
export function siteDiagram(kernel: Kernel, K: number): Diagram<SiteState> {
  return diagramOf(siteSolutions(kernel, K));
}

function notesOn(experiment: Experiment, kernel: Kernel): string[] {
  const notes = linearNotes(kernel);
  if (valuesOf(experiment, "K").includes(Number.POSITIVE_INFINITY)) {
    notes.push("At K = ∞ the free energy is given per hidden unit, and S and C, of order 1/K, are 0.");
    if (!kernel.quadratic && kernel.drop(0, -1) === 0) {
      notes.push(
        "At K = ∞ the anti-specialized state ties with the specialized one per unit. It is higher at every finite K, and so metastable.",
      );
    }
  }
  return notes;
}

function solve(input: ExperimentInput) {
  const experiment = parseExperiment(input);
  if (valuesOf(experiment, "K").length > 1) {
    throw new InputError("K: takes one value here. A list of K gives the phase diagram, from equilibriumPhases.");
  }
  const K = single(experiment, "K");
  const kernel = equilibriumKernel(experiment);
  const diagram = siteDiagram(kernel, K);
  const result: EquilibriumStates = {
    experiment: { activation: experiment.activation, K, M: K, scaling: "sqrt", ...echoAlpha(experiment) },
    ...{ version, notes: [...notesOn(experiment, kernel), ...diagram.notes], alphaDefinition },
    ...solveAt(experiment, diagram),
  };
  return { experiment, K, kernel, diagram, result };
}

/** `equilibrium` without the curves of its figure, which at a single α are most of the work. */
export function equilibriumStates(input: ExperimentInput): EquilibriumStates {
  return solve(input).result;
}

/**
 * High-temperature equilibrium at one K: every branch at each α = βP/(KN), and the transition.
 *
 * @example equilibrium({ activation: "erf", K: 5, alpha: 50 }).transition // α_c = 45.9137…
 */
export function equilibrium(input: ExperimentInput): EquilibriumResult {
  const { experiment, K, kernel, diagram, result } = solve(input);
  const alphas = valuesOf(experiment, "alpha");
  const landscape = alphas.length === 1 ? landscapePoints(kernel, K, result.states, DEFAULT_POINTS) : null;
  return { ...result, curves: curvesFor(diagram, alphas), closeUp: landscape ? null : closeUpOf(diagram), landscape };
}

/**
 * The free energy against Δ = R − S at one α, minimized over the other two order parameters.
 *
 * @example landscape({ activation: "relu", K: 5, alpha: 17 }).points
 */
export function landscape(input: ExperimentInput): Landscape {
  const given = parseExperiment(input);
  for (const key of ["K", "alpha"] as const) single(given, key);
  const { K, kernel, result } = solve(input);
  const { points: count = DEFAULT_POINTS } = given;
  const points = landscapePoints(kernel, K, result.states, count);
  return { ...result, experiment: { ...result.experiment, points: count }, points };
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
  const { notes, ...table } = phaseTable(experiment, "K", (K) => [{ K }, siteSolutions(kernel, K)]);
  return {
    experiment: { activation, K, scaling: "sqrt", ...(alpha !== undefined && { alpha }) },
    ...{ version, notes: [...notesOn(experiment, kernel), ...notes], alphaDefinition, ...table },
  };
}

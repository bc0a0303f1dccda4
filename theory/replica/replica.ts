import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import type { Label } from "../equilibrium/branches.js";
import { type Curves, curvesFor } from "../equilibrium/curves.js";
import type { Kernel } from "../equilibrium/kernel.js";
import { type PhaseTable, phaseTable } from "../equilibrium/phase-table.js";
import { echoAlpha, equilibriumKernel, linearNotes, type Solved, solveAt } from "../equilibrium/setting.js";
import { type Result, single, valuesOf } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { replicaDiagram, replicaSolutions, type Saddle } from "./saddle.js";

export type ReplicaState = Label & Saddle;

export interface ReplicaStates extends Result, Solved<Saddle> {
  alphaDefinition: string;
}

export interface ReplicaResult extends ReplicaStates {
  curves: Curves<Saddle>;
}

export interface ReplicaPhases extends Result, PhaseTable<{ beta: number }, Saddle> {
  alphaDefinition: string;
}

const echoBeta = (beta: number): number | string => beta || "0+";

function notesOn(experiment: Experiment, kernel: Kernel): string[] {
  const notes = ["These results are replica symmetric, at K → ∞.", ...linearNotes(kernel)];
  const betas = valuesOf(experiment, "beta");
  if (betas.length > 1 && betas.includes(0)) notes.push("In the limit β → 0, listed as β = 0, α stands for βP/(KN).");
  if (betas.includes(Number.POSITIVE_INFINITY))
    notes.push("At β = ∞, f diverges, and the free energy given is f/ln β.");
  return notes;
}

/** As β → ∞, f/ln β tends to α, except that it tends to 1 for the perfect student. */
function reported<State extends Saddle & { alpha: number }>(state: State, beta: number): State {
  if (Number.isFinite(beta)) return state;
  return { ...state, freeEnergy: state.epsilon > 0 ? state.alpha : state.Delta };
}

function solve(input: ExperimentInput) {
  const experiment = parseExperiment(input);
  if (valuesOf(experiment, "beta").length > 1) {
    throw new InputError("beta: takes one value here. A list of β gives the phase diagram, from replicaPhases.");
  }
  const beta = single(experiment, "beta");
  const kernel = equilibriumKernel(experiment);
  const diagram = replicaDiagram(kernel, beta);
  const solved = solveAt(experiment, diagram);
  const result: ReplicaStates = {
    experiment: { activation: experiment.activation, beta: echoBeta(beta), scaling: "sqrt", ...echoAlpha(experiment) },
    ...{ version, notes: notesOn(experiment, kernel), alphaDefinition: beta ? "α = P/(KN)" : "α = βP/(KN)" },
    ...solved,
    states: solved.states.map((state) => reported(state, beta)),
  };
  return { experiment, beta, diagram, result };
}

/** `replica` without the curves of its figure, which at a single α are most of the work. */
export function replicaStates(input: ExperimentInput): ReplicaStates {
  return solve(input).result;
}

/**
 * Replica-symmetric equilibrium at K → ∞ and one β: the saddles at each α = P/(KN), and the transition.
 * `beta: "0+"` is the limit β → 0, in which α stands for αβ.
 *
 * @example replica({ activation: "erf", beta: 1, alpha: 80 }).transition // α_c = 70.1844…
 */
export function replica(input: ExperimentInput): ReplicaResult {
  const { experiment, beta, diagram, result } = solve(input);
  const curves = curvesFor(diagram, valuesOf(experiment, "alpha"));
  for (const line of curves.lines) line.points = line.points.map((point) => reported(point, beta));
  return { ...result, curves };
}

/**
 * The phase diagram in (α, 1/β): the transitions at each β of a list, and the states too if α is given.
 *
 * @example replicaPhases({ activation: "erf", beta: "0.01:1e4:x10" }).transitions
 */
export function replicaPhases(input: ExperimentInput): ReplicaPhases {
  const experiment = parseExperiment(input);
  const { activation, alpha } = experiment;
  const kernel = equilibriumKernel(experiment);
  const { transitions, states } = phaseTable(experiment, "beta", (beta) => [{ beta }, replicaSolutions(kernel, beta)]);
  const betas = valuesOf(experiment, "beta");
  const beta = betas.includes(0) ? betas.map(echoBeta).join(", ") : betas;
  return {
    experiment: { activation, beta, scaling: "sqrt", ...(alpha !== undefined && { alpha }) },
    ...{ version, notes: notesOn(experiment, kernel), alphaDefinition: "α = P/(KN)", transitions },
    states: states.map((state) => reported(state, state.beta)),
  };
}

import { version } from "../../lib/version.js";
import type { Label } from "../equilibrium/branches.js";
import { type Curves, curvesFor } from "../equilibrium/curves.js";
import type { Kernel } from "../equilibrium/kernel.js";
import type { PhaseTable } from "../equilibrium/phase-table.js";
import { echoAlpha, equilibriumKernel, linearNotes, type Solved, solveAt } from "../equilibrium/setting.js";
import { type Result, single, valuesOf } from "../experiment/access.js";
import type { Experiment } from "../experiment/schema.js";
import { betaTable } from "./beta-table.js";
import { brokenNotes, type Marked, markTransitions } from "./replicon.js";
import { replicaDiagram, type Saddle } from "./saddle.js";

export type ReplicaState = Label & Saddle;

export interface ReplicaStates extends Result, Solved<Saddle> {
  alphaDefinition: string;
  transition: Marked | null;
  laterTransitions: Marked[];
}

export interface ReplicaResult extends ReplicaStates {
  curves: Curves<Saddle>;
}

export interface ReplicaPhases extends Result, PhaseTable<{ beta: number }, Saddle> {
  alphaDefinition: string;
  transitions: ({ beta: number } & Marked)[];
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

function solve(experiment: Experiment) {
  const beta = single(experiment, "beta");
  const kernel = equilibriumKernel(experiment);
  const diagram = replicaDiagram(kernel, beta);
  const states = solveAt(experiment, diagram).states.map((state) => reported(state, beta));
  const [transition = null, ...laterTransitions] = markTransitions(diagram);
  const result: ReplicaStates = {
    experiment: { activation: experiment.activation, beta: echoBeta(beta), scaling: "sqrt", ...echoAlpha(experiment) },
    ...{ version, notes: [...notesOn(experiment, kernel), ...brokenNotes(states)] },
    ...{ alphaDefinition: beta ? "α = P/(KN)" : "α = βP/(KN)", transition, laterTransitions, states },
  };
  return { beta, diagram, result };
}

export const infiniteReplicaStates = (experiment: Experiment): ReplicaStates => solve(experiment).result;

export function infiniteReplica(experiment: Experiment): ReplicaResult {
  const { beta, diagram, result } = solve(experiment);
  const curves = curvesFor(diagram, valuesOf(experiment, "alpha"));
  for (const line of curves.lines) line.points = line.points.map((point) => reported(point, beta));
  return { ...result, curves };
}

export function infiniteReplicaPhases(experiment: Experiment): ReplicaPhases {
  const { activation, alpha } = experiment;
  const kernel = equilibriumKernel(experiment);
  const { transitions, states } = betaTable(experiment, (beta) => replicaDiagram(kernel, beta));
  const betas = valuesOf(experiment, "beta");
  const beta = betas.includes(0) ? betas.map(echoBeta).join(", ") : betas;
  return {
    experiment: { activation, beta, scaling: "sqrt", ...(alpha !== undefined && { alpha }) },
    ...{ version, notes: [...notesOn(experiment, kernel), ...brokenNotes(states)], alphaDefinition: "α = P/(KN)" },
    transitions,
    states: states.map((state) => reported(state, state.beta)),
  };
}

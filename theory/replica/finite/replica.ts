import { highest } from "../../../lib/arrays.js";
import { formatNumber } from "../../../lib/format.js";
import { version } from "../../../lib/version.js";
import type { Label } from "../../equilibrium/branches.js";
import { type Curves, curvesFor } from "../../equilibrium/curves.js";
import { echoAlpha, solveAt } from "../../equilibrium/setting.js";
import { checkResultSize, type Result, single, valuesOf } from "../../experiment/access.js";
import type { Experiment, ExperimentInput } from "../../experiment/schema.js";
import { betaTable } from "../beta-table.js";
import { brokenNotes, type Marked, markTransitions } from "../replicon.js";
import { type FiniteTransition, finiteDiagram } from "./diagram.js";
import { finiteSetting } from "./model.js";
import { type FiniteSaddle, isBayesPoint } from "./saddle.js";
import type { Setting } from "./setting.js";

export type FiniteReplicaState = Omit<Label, "unstableModes"> & FiniteSaddle;
export type FiniteReplicaTransition = Marked<FiniteTransition>;

export interface FiniteReplicaStates extends Result {
  alphaDefinition: string;
  transition: FiniteReplicaTransition | null;
  laterTransitions: FiniteReplicaTransition[];
  states: FiniteReplicaState[];
}

export interface FiniteReplicaResult extends FiniteReplicaStates {
  curves: Curves<Omit<FiniteSaddle, "errors">>;
}

export interface FiniteReplicaPhases extends Result {
  alphaDefinition: string;
  transitions: ({ beta: number } & FiniteReplicaTransition)[];
  states: ({ beta: number } & FiniteReplicaState)[];
}

export interface ReplicaOptions {
  /** Called now and then, at a finite K, with the fraction of the work that is done. */
  onProgress?(fraction: number): void;
}

const alphaDefinition = "α = P/(KN)";
/** The figure's range goes this far past the largest α. */
const ROOM = 1.1;
/** The numbers in a state, and the most states at one α. */
const NUMBERS = 4 * 24;

/** Only some directions are examined, so their count is not given. */
export const withoutCount = <State extends { unstableModes: number }>({ unstableModes: _, ...state }: State) => state;

function notesOn(settings: Setting[]): string[] {
  const [{ K, shape, noise }] = settings;
  const notes = [
    "These results are replica symmetric and site symmetric. Stability is against site-symmetric changes and rotations of the students, and global is the lowest of the listed states.",
  ];
  if (shape.isLinear && K > 1)
    notes.push("A linear activation has no transition: its units gain nothing by specializing.");
  if (settings.some(isBayesPoint)) {
    notes.push("At β = 1/noise², bayesError of the global state is the least error that any method can reach.");
  } else if (noise > 0) notes.push(`The Bayes-optimal error is given at β = 1/noise² = ${formatNumber(noise ** -2)}.`);
  return notes;
}

function echo({ activation, noise }: Experiment, K: number, beta: number | number[]): ExperimentInput {
  return { activation, K, M: K, beta, noise, scaling: "sqrt" };
}

function solve(experiment: Experiment, { onProgress }: ReplicaOptions, skipsNegative = false) {
  const setting = finiteSetting(experiment, single(experiment, "beta"));
  const alphas = valuesOf(experiment, "alpha");
  checkResultSize(NUMBERS * (alphas.length || (experiment.points ?? 0)), [alphas.length ? "alpha" : "points"]);
  const diagram = finiteDiagram(setting, { upTo: ROOM * highest([0, ...alphas]), skipsNegative, onProgress });
  const [transition = null, ...laterTransitions] = markTransitions(diagram);
  const states = solveAt(experiment, diagram).states.map(withoutCount);
  const result: FiniteReplicaStates = {
    experiment: { ...echo(experiment, setting.K, setting.beta), ...echoAlpha(experiment) },
    version,
    notes: [...notesOn([setting]), ...diagram.notes, ...brokenNotes([...states, ...(transition ? [transition] : [])])],
    ...{ alphaDefinition, transition, laterTransitions, states },
  };
  return { diagram, result };
}

/** `finiteReplica` without the curves of its figure. A grid without α keeps only the transitions. */
export function finiteReplicaStates(experiment: Experiment, options: ReplicaOptions): FiniteReplicaStates {
  return solve(experiment, options, experiment.alpha === undefined).result;
}

export function finiteReplica(experiment: Experiment, options: ReplicaOptions): FiniteReplicaResult {
  const { diagram, result } = solve(experiment, options);
  const curves = curvesFor(diagram, valuesOf(experiment, "alpha"));
  const lines = curves.lines.map((line) => ({
    ...line,
    points: line.points.map(({ errors: _, ...point }) => withoutCount(point)),
  }));
  return { ...result, curves: { ...curves, lines } as FiniteReplicaResult["curves"] };
}

export function finiteReplicaPhases(experiment: Experiment, { onProgress }: ReplicaOptions): FiniteReplicaPhases {
  const [betas, alphas] = [valuesOf(experiment, "beta"), valuesOf(experiment, "alpha")];
  const settings = betas.map((beta) => finiteSetting(experiment, beta));
  const table = betaTable(experiment, (_, i) =>
    finiteDiagram(settings[i], {
      ...{ upTo: highest([0, ...alphas]), skipsNegative: !alphas.length },
      onProgress: (fraction) => onProgress?.((i + fraction) / betas.length),
    }),
  );
  const [{ transitions }, states] = [table, table.states.map(withoutCount)];
  return {
    experiment: { ...echo(experiment, settings[0].K, betas), ...(alphas.length && { alpha: experiment.alpha }) },
    version,
    notes: [...notesOn(settings), ...table.notes, ...brokenNotes([...states, ...transitions])],
    ...{ alphaDefinition, transitions, states },
  };
}

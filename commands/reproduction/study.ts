import { lastOf, matrix, rising } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { equilibrium, type SiteEquilibrium } from "../../theory/equilibrium/index.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import { matchUnits, siteMeans } from "../../theory/model/matching.js";
import { buildModel } from "../../theory/model/model.js";
import type { SymmetricOverlaps } from "../../theory/model/overlaps.js";
import { dynamics, type PlateauResult, plateau, type SymmetricPoint } from "../../theory/online/index.js";
import type { RunPoint, SimulationResult, SimulationRun } from "../../verification/runs/index.js";
import { pointAt } from "../../verification/runs/plateau.js";
import { byAlpha } from "../../verification/runs/summary.js";
import { modelOf, onlineOf, type Setting, STARTS, type StudyName } from "./settings.js";
import { endOf, type TheoryCurve } from "./theory-curves.js";
import { plateauOf } from "./theory-plateau.js";

export type StateName = "plateau" | "final";
export type Quantity = "epsilon" | "trainingError" | "R" | "S";

/** The runs at one α, and their states with the units matched. */
export interface AtAlpha extends Record<StateName, RunPoint[]> {
  alpha: number;
  runs: SimulationRun[];
}

/** A series of the report's runs, and the theories to set beside it. */
export interface Study {
  setting: Setting;
  experiment: ExperimentInput;
  alphas: AtAlpha[];
  /** The fixed-set theory from the same start, for the same time, by rising α. */
  fixedSet: TheoryCurve[];
  /** The on-line ODEs from the same start, for the same time. */
  online: SymmetricPoint[];
  /** Their fixed point with R = S. */
  symmetric: PlateauResult<SymmetricOverlaps>;
  equilibrium: SiteEquilibrium;
}

export type Studies = Record<StudyName, Study>;

/** Below this ε_g a run has found the teacher, and only its precision still grows. */
export const CONVERGED = 1e-3;

/** A unit with this overlap has learnt a teacher. */
export const LEARNT = 0.8;

/** The ODEs' curve from a site-symmetric start. */
export const odeCurve = (input: ExperimentInput): SymmetricPoint[] => dynamics(input).points as SymmetricPoint[];

/** A quantity in each state. R and S are the means on and off the diagonal. */
export function valuesIn(states: readonly RunPoint[], quantity: Quantity): number[] {
  return states.map((state) => ({ ...state, ...siteMeans(state) })[quantity] as number);
}

/** The usual α, and more just past α_d, where R − S grows as a square root and an even grid would draw a jump. */
function equilibriumOf({ activation, K }: Setting): SiteEquilibrium {
  const { transition, states } = equilibrium({ activation, K, symmetry: "site" });
  const close = [1e-5, 1e-4, 1e-3, 4e-3].map((distance) => (transition?.alphaD as number) * (1 + distance));
  const alpha = rising([...states.map((state) => state.alpha), ...close]);
  return equilibrium({ activation, K, alpha, symmetry: "site" });
}

export function studyOf(setting: Setting, { experiment, runs: all }: SimulationResult, fixedSet: TheoryCurve[]): Study {
  const model = buildModel(parseExperiment(experiment));
  // Some anti-specialized runs turn a few units towards a teacher. Labels like the start's keep those off the diagonal.
  const { R, S } = STARTS[setting.branch];
  const pattern = matrix(setting.K, setting.K, (i, n) => (i === n ? R : S));
  const alphas = byAlpha(all).map((runs): AtAlpha => {
    const matched = (state: StateName): RunPoint[] =>
      runs.flatMap((run) => (run[state] ? matchUnits<RunPoint>(model, [run[state], run.final], pattern)[0] : []));
    return { alpha: runs[0].alpha as number, runs, plateau: matched("plateau"), final: matched("final") };
  });
  return {
    ...{ setting, experiment, alphas, fixedSet },
    online: odeCurve(onlineOf(setting)),
    symmetric: plateau(modelOf(setting) as { K: number; eta: number }),
    equilibrium: equilibriumOf(setting),
  };
}

/** How many runs end with a unit that is close to a teacher, though they started anti-specialized. */
export function strayRuns({ final }: AtAlpha): string {
  const count = final.filter(({ R }) => Math.max(...R.flat()) > LEARNT).length;
  return `${count} of our ${final.length} runs`;
}

/** The largest α at which some run has the state. */
export function largestWith({ alphas }: Study, state: StateName): AtAlpha {
  return alphas.findLast((at) => at[state].length) ?? lastOf(alphas);
}

/** Where the ODEs are at the end, or at the mean time of the plateau states of the largest α. */
export function onlineState(study: Study, state: StateName): SymmetricPoint {
  return pointAt(study.online, mean(largestWith(study, state)[state].map(({ time }) => time)));
}

/** Where the fixed-set theory is at the end, or in the middle of its own plateau. */
export const theoryState = (curve: TheoryCurve, state: StateName): TheoryCurve["points"][number] =>
  state === "final" ? endOf(curve) : plateauOf(curve.points);

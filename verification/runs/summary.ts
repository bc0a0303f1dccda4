import { group } from "d3-array";
import { lastOf, leastBy, type Matrix } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import { version } from "../../lib/version.js";
import type { Result } from "../../theory/experiment/access.js";
import { combineOverlaps, matchUnits } from "../../theory/model/matching.js";
import type { Model } from "../../theory/model/model.js";
import { type Plan, planSimulation, type SimulationMode } from "../simulation/plan.js";
import type { RunPoint, RunRecord } from "../simulation/run.js";
import { meanPoint, type SimulationPoint } from "./means.js";
import { onRarerPlateaus, type RunPlateau } from "./plateau.js";
import { secondHalf } from "./stationary.js";
import { type JudgedRecord, verdictOf } from "./verdict.js";

/** The state in which a run ends, and whether it has come to rest there for good. */
export interface FinalState extends RunPoint {
  settled: boolean;
}

export interface SimulationRun extends RunRecord {
  /** The plateau on which the run is slowest, or null if the run has none. */
  plateau: RunPlateau | null;
  /** The last point or, in Gibbs sampling, the thermal average. */
  final: FinalState;
  /** The final state if it has settled, and otherwise null. */
  converged: FinalState | null;
}

const STATES = ["plateau", "final", "converged"] as const;

/** The mean of a state over the `runs` that have it. */
export type SimulationState = SimulationPoint & {
  state: (typeof STATES)[number];
  runs: number;
  /** How many of the final or converged states have settled. */
  settled?: number;
};

export interface SimulationResult extends Result {
  mode: SimulationMode;
  /** With several α, each of these lists holds one α after another. */
  points: SimulationPoint[];
  states: SimulationState[];
  runs: SimulationRun[];
}

/** ε_g has run away once it is this many times its starting value, or than 1. */
const RUNAWAY = 1e3;
/** A sampler that accepts a smaller share of its moves has not tuned its step. */
const LEAST_ACCEPTANCE = 0.2;

/** The items of each α, in order. On-line there is one group. */
export function byAlpha<Item extends { alpha?: number }>(items: readonly Item[]): Item[][] {
  return [...group(items, ({ alpha }) => alpha).values()];
}

function matchPoints(model: Model, mode: SimulationMode, points: RunPoint[], reference?: Matrix): RunPoint[] {
  // Thermal noise can swap the units within a run.
  if (mode === "gibbs") return points.flatMap((point) => matchUnits(model, [point], reference));
  return matchUnits(model, points, reference);
}

/** The points of every run after `matchUnits`, ready to be averaged. */
export function matchRuns({ experiment, mode, runs }: SimulationResult, reference?: Matrix): RunPoint[][] {
  const model = planSimulation(experiment).model;
  return runs.map(({ points }) => matchPoints(model, mode, points, reference));
}

/** The mean of the matched samples after the warm-up. */
function thermalAverage(matched: readonly RunPoint[]): RunPoint {
  const samples = secondHalf(matched);
  return {
    time: lastOf(samples).time,
    epsilon: mean(samples.map(({ epsilon }) => epsilon)),
    ...combineOverlaps(samples),
    trainingError: mean(samples.map(({ trainingError }) => trainingError as number)),
  };
}

function meanStates({ model }: Plan, runs: readonly SimulationRun[]): SimulationState[] {
  const settled = runs.filter(({ converged }) => converged).length;
  const rarer = new Set(onRarerPlateaus(runs));
  return STATES.flatMap((state) => {
    const counted = runs.filter((run) => state !== "plateau" || !rarer.has(run));
    const found = counted.flatMap((run) => (run[state] ? matchUnits<RunPoint>(model, [run[state], run.final])[0] : []));
    if (!found.length) return [];
    const counts = { runs: found.length, ...(state !== "plateau" && { settled }) };
    return { state, ...counts, ...meanPoint(model, found, runs[0].alpha) };
  });
}

const placeOf = ({ alpha }: { alpha?: number }): string => (alpha === undefined ? "" : ` at α = ${alpha}`);

/** A note on the runs to which something applies, at each α where they are more than a `share` of all. */
function noteOn(
  runs: readonly SimulationRun[],
  applies: (run: SimulationRun) => boolean,
  remark: string,
  share = 0,
): string[] {
  const counts = byAlpha(runs).flatMap((own) => {
    const count = own.filter(applies).length;
    return count > share * own.length ? `${count} of ${own.length} runs${placeOf(own[0])}` : [];
  });
  return counts.length ? [`${counts.join(", ")} ${remark}`] : [];
}

function warnings({ mode }: Plan, runs: readonly SimulationRun[], points: readonly SimulationPoint[]): string[] {
  if (mode === "gibbs") {
    const drift = "are not seen to settle, so their averages may not be thermal. Raise time, with many points.";
    return [
      // The test of rest fails some good runs by chance, so this takes a majority.
      ...noteOn(runs, ({ converged }) => !converged, drift, 1 / 2),
      ...noteOn(
        runs,
        ({ acceptance }) => Number(acceptance) < LEAST_ACCEPTANCE,
        "accepted few of their moves. Raise time.",
      ),
    ];
  }
  const runaways = byAlpha(points).flatMap((curve) => {
    const [first, last] = [curve[0], lastOf(curve)];
    if (last.epsilon <= RUNAWAY * Math.max(1, first.time ? 1 : first.epsilon)) return [];
    return `ε_g has reached ${formatNumber(last.epsilon, 3)}${placeOf(last)}: the learning rate may be too large.`;
  });
  const isWaiting = ({ plateau, converged }: SimulationRun): boolean => plateau?.to === null && !converged;
  const rarer = new Set(onRarerPlateaus(runs));
  return [
    ...runaways,
    ...noteOn(runs, isWaiting, "are still on a plateau at the end."),
    ...noteOn(runs, (run) => rarer.has(run), "are slowest on another plateau, and are left out of the mean plateau."),
  ];
}

function summarizeAlpha(
  plan: Plan,
  records: readonly JudgedRecord[],
): Pick<SimulationResult, "points" | "states" | "runs"> {
  const { model, mode } = plan;
  const matched = records.map(({ points }) => matchPoints(model, mode, points));
  const runs = records.map(({ verdict, ...record }, run): SimulationRun => {
    const { plateau, settled } = verdict ?? verdictOf(plan, record.points);
    const final = { ...(mode === "gibbs" ? thermalAverage(matched[run]) : lastOf(record.points)), settled };
    return { ...record, plateau, final, converged: settled ? final : null };
  });
  const points = leastBy(matched, ({ length }) => length).map((_, index) => {
    const states = matched.map((run) => run[index]);
    return meanPoint(model, states, records[0].alpha);
  });
  return { points, states: meanStates(plan, runs), runs };
}

/** The result of a plan's runs. They may be some of the runs, or unfinished, to draw a simulation as it goes. */
export function summarizeRuns(plan: Plan, records: readonly JudgedRecord[]): SimulationResult {
  const { experiment, mode } = plan;
  const parts = byAlpha(records).map((own) => summarizeAlpha(plan, own));
  const [points, states, runs] = [
    parts.flatMap((part) => part.points),
    parts.flatMap((part) => part.states),
    parts.flatMap((part) => part.runs),
  ];
  return { experiment, version, mode, notes: [...plan.notes, ...warnings(plan, runs, points)], points, states, runs };
}

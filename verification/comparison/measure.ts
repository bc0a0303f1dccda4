import { highest, lowest } from "../../lib/arrays.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import { combineOverlaps, siteMeans } from "../../theory/model/matching.js";
import { expandOverlaps, withBias } from "../../theory/model/overlaps.js";
import type { DynamicsResult, MatrixPoint, SymmetricPoint } from "../../theory/online/dynamics.js";
import { combineStageErrors } from "../runs/means.js";
import type { Plan } from "../simulation/plan.js";
import type { RunPoint } from "../simulation/run.js";
import { aligner, squaredDistance } from "./align.js";
import { type ComparedRun, noiseDecidesEscape, plateauLength } from "./escape.js";
import { type Estimate, rootMeanOf } from "./estimates.js";
import type { FixedSetCurve } from "./fixed-set.js";

export type Theory = Pick<DynamicsResult, "points" | "plateau" | "plateaus">;

/** ε_g and the overlaps, as numbers or matrices like the theory's points. On a fixed set, the training error too. */
export type ComparedState = (Omit<MatrixPoint, "time"> | Omit<SymmetricPoint, "time">) &
  Pick<RunPoint, "trainingError" | "stageErrors">;

/** Statistics of each quantity over the `runs` that have reached a time, with their units matched. */
export interface ComparedPoint {
  time: number;
  runs: number;
  mean: ComparedState;
  std: ComparedState;
  low: ComparedState;
  high: ComparedState;
}

/** One simulation beside the theory. The measures come from the finished runs, and are null while there is none. */
export interface ComparedSimulation {
  N: number;
  alpha?: number;
  seed: number;
  /** How many runs have finished. */
  runs: number;
  /** A single run's root-mean-square distance from the theory, over the times after 0: in the overlaps, and in ε_g. */
  deviation: Estimate | null;
  epsilonDeviation: Estimate | null;
  noiseDecidesEscape: boolean;
  /** The median stay on the plateau. Null if too few runs left it, or the output times are too far apart. */
  plateauLength: Estimate | null;
  points: ComparedPoint[];
  /** One run in full, in the theory's labels. */
  firstRun: RunPoint[];
}

type Statistic = (values: number[]) => number;

function pointOf(states: readonly RunPoint[], isSymmetric: boolean): ComparedPoint {
  const sites = isSymmetric
    ? states.map((state) => ({ ...siteMeans(state), v: mean(state.v), bias: mean(state.bias ?? [0]) }))
    : [];
  const combine = (statistic: Statistic): ComparedState => {
    const over = <Item>(items: readonly Item[], key: keyof Item): number =>
      statistic(items.map((item) => Number(item[key])));
    const site = (key: keyof (typeof sites)[number]): number => over(sites, key);
    return {
      epsilon: over(states, "epsilon"),
      ...(states[0].trainingError !== undefined && { trainingError: over(states, "trainingError") }),
      ...combineStageErrors(states, statistic),
      ...(isSymmetric
        ? {
            R: site("R"),
            S: site("S"),
            Q: site("Q"),
            C: site("C"),
            v: site("v"),
            ...withBias(states[0].bias && site("bias")),
          }
        : combineOverlaps(states, statistic)),
    };
  };
  const [middle, std, low, high] = [mean, standardDeviation, lowest, highest].map(combine);
  return { time: states[0].time, runs: states.length, mean: middle, std, low, high };
}

/** The largest simulation that has begun. */
export function largestBegun(simulations: readonly ComparedSimulation[]): ComparedSimulation {
  return simulations.findLast(({ firstRun }) => firstRun.length) ?? simulations[0];
}

/** The theory's points for a simulation: on a fixed set, those of its α. */
export function predictedFor(
  { theory, fixedSet }: { theory: Theory; fixedSet: FixedSetCurve[] },
  alpha?: number,
): Theory["points"] {
  return (fixedSet.find((curve) => curve.alpha === alpha) ?? theory).points;
}

/** The theory's points at some of its times. */
export function theoryAt<Point extends { time: number }>(points: readonly Point[], times: readonly number[]): Point[] {
  const byTime = new Map(points.map((point) => [point.time, point]));
  return times.map((time) => byTime.get(time) as Point);
}

/** A point of the theory with matrices, even if it is site-symmetric. */
export function withMatrices(size: { K: number; M: number }, point: MatrixPoint | SymmetricPoint): MatrixPoint {
  if (!("S" in point)) return point;
  return { time: point.time, epsilon: point.epsilon, ...expandOverlaps(size as Plan["model"], point) };
}

/** Sets runs, finished or not, beside the theory. */
export function measure(
  plan: Plan,
  { points, plateau, plateaus }: Theory,
  runs: readonly ComparedRun[],
): ComparedSimulation {
  const { model, times, N, jobs, mode } = plan;
  const theory = theoryAt(points, times).map((point) => withMatrices(model, point));
  const matched = runs
    .map((run) => run.points)
    .filter((run) => run.length)
    .map(aligner(model, theory));
  const isFinished = (run: readonly RunPoint[]): boolean => run.length === times.length;
  const finished = matched.filter(isFinished);

  const deviationIn = (square: (state: RunPoint, predicted: MatrixPoint) => number): Estimate | null => {
    if (!finished.length || times.at(-1) === 0) return null;
    const skipped = times[0] === 0 ? 1 : 0;
    return rootMeanOf(finished.map((run) => mean(run.map((state, i) => square(state, theory[i])).slice(skipped))));
  };
  const whole = runs.filter((run) => isFinished(run.points));
  const judged = mode === "online" && whole.length ? plateaus : [];
  return {
    ...{ N, ...(mode !== "online" && { alpha: jobs[0].alpha }), seed: jobs[0].seed, runs: finished.length },
    deviation: deviationIn((state, predicted) => squaredDistance(model, state, predicted)),
    epsilonDeviation: deviationIn((state, predicted) => (state.epsilon - predicted.epsilon) ** 2),
    noiseDecidesEscape: judged.some((each) => noiseDecidesEscape(plan, theory, whole, each)),
    plateauLength: plateau && judged.length ? plateauLength(plan, whole, plateau.epsilon) : null,
    points: times
      .map((_, index) => matched.flatMap((run) => run[index] ?? []))
      .filter((states) => states.length)
      .map((states) => pointOf(states, "S" in points[0])),
    firstRun: matched[0] ?? [],
  };
}

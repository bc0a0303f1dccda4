import { lastOf, leastBy } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import { version } from "../../lib/version.js";
import type { Result } from "../../theory/experiment/access.js";
import type { Plan, SimulationMode } from "../simulation/plan.js";
import type { RunPoint, RunRecord } from "../simulation/run.js";
import { combineOverlaps, matchUnits, siteMeans } from "./matching.js";
import { type ConvergedState, convergedOf, plateauOf, type RunPlateau, thermalAverage } from "./states.js";

/** Means over runs, and the standard deviations between runs. */
export interface SimulationPoint {
  alpha?: number;
  time: number;
  epsilon: number;
  epsilonStd: number;
  trainingError?: number;
  trainingErrorStd?: number;
}

export interface SimulationRun extends RunRecord {
  /** Null if the run leaves no plateau. */
  plateau: RunPlateau | null;
  converged: ConvergedState;
}

/** The mean of the plateau or the converged states of the `runs` that have one, with their units matched. */
export interface SimulationState extends SimulationPoint, ReturnType<typeof siteMeans> {
  state: "plateau" | "converged";
  runs: number;
  /** How many of the converged states had settled. */
  settled?: number;
}

export interface SimulationResult extends Result {
  mode: SimulationMode;
  /** With several α, each of these lists holds one α after another. */
  points: SimulationPoint[];
  states: SimulationState[];
  runs: SimulationRun[];
}

/** The items of each α, in order. On-line there is one group. */
export function byAlpha<Item extends { alpha?: number }>(items: readonly Item[]): Item[][] {
  const groups = new Map<number | undefined, Item[]>(items.map(({ alpha }) => [alpha, []]));
  for (const item of items) groups.get(item.alpha)?.push(item);
  return [...groups.values()];
}

function meanPoint(points: readonly RunPoint[], time: number, alpha?: number): SimulationPoint {
  const errors = points.map(({ epsilon }) => epsilon);
  const point = { time, epsilon: mean(errors), epsilonStd: standardDeviation(errors) };
  if (alpha === undefined) return point;
  const training = points.map(({ trainingError }) => trainingError as number);
  return { alpha, ...point, trainingError: mean(training), trainingErrorStd: standardDeviation(training) };
}

/** Means over the runs of one α, at the times that all of them have reached. */
function meanCurve(runs: readonly RunRecord[]): SimulationPoint[] {
  const shortest = leastBy(runs, ({ points }) => points.length);
  const at = (index: number): RunPoint[] => runs.map(({ points }) => points[index]);
  return shortest.points.map(({ time }, index) => meanPoint(at(index), time, shortest.alpha));
}

function meanStates({ model }: Plan, runs: readonly SimulationRun[]): SimulationState[] {
  return (["plateau", "converged"] as const).flatMap((state) => {
    const found = runs.flatMap((run): RunPoint[] =>
      run[state] ? matchUnits(model, [run[state], run.converged]).slice(0, 1) : [],
    );
    if (!found.length) return [];
    const time = found[0].time + mean(found.map(({ time }) => time - found[0].time));
    return {
      state,
      runs: found.length,
      ...(state === "converged" && { settled: runs.filter(({ converged }) => converged.settled).length }),
      ...meanPoint(found, time, runs[0].alpha),
      ...siteMeans(combineOverlaps(found)),
    };
  });
}

/** Warnings about the runs of one α. */
function warnings({ mode }: Plan, runs: readonly SimulationRun[], curve: readonly SimulationPoint[]): string[] {
  const where = runs[0].alpha === undefined ? "" : ` at α = ${runs[0].alpha}`;
  const notes: string[] = [];
  if (mode !== "gibbs") {
    const [first, last] = [curve[0], lastOf(curve)];
    if (last.epsilon > 1e3 * Math.max(1, first.time ? 1 : first.epsilon)) {
      notes.push(`ε_g has reached ${formatNumber(last.epsilon, 3)}${where}: the learning rate may be too large.`);
    }
    return notes;
  }
  const drifting = runs.filter(({ converged }) => !converged.settled).length;
  if (2 * drifting > runs.length) {
    notes.push(
      `ε_g is not seen to settle in ${drifting} of ${runs.length} runs${where}, so their averages may not be thermal. Raise time, with many points.`,
    );
  }
  const stuck = runs.filter(({ acceptance }) => (acceptance as number) < 0.2).length;
  if (stuck) notes.push(`${stuck} of ${runs.length} runs${where} accepted under a fifth of their moves. Raise time.`);
  return notes;
}

/** The result of a plan's runs. They may be some of the runs, or unfinished, to draw a simulation as it goes. */
export function summarizeRuns(plan: Plan, records: readonly RunRecord[]): SimulationResult {
  const { experiment, mode, model } = plan;
  const runs = records.map((record): SimulationRun => {
    if (mode === "gibbs") return { ...record, plateau: null, converged: thermalAverage(model, record.points) };
    const { plateau = plateauOf(record.points) } = record;
    return { ...record, plateau, converged: convergedOf(record.points) };
  });
  const groups = byAlpha(runs);
  const curves = groups.map(meanCurve);
  return {
    ...{ experiment, version, mode },
    notes: [...plan.notes, ...groups.flatMap((group, i) => warnings(plan, group, curves[i]))],
    points: curves.flat(),
    states: groups.flatMap((group) => meanStates(plan, group)),
    runs,
  };
}

import { highest, lowest } from "../../lib/arrays.js";
import { pulse } from "../../lib/pulse.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import { combineOverlaps, type SiteMeans, siteMeans } from "../../theory/model/matching.js";
import type { Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { hasUniformTeacher } from "../../theory/model/start.js";
import type { RunPoint } from "../simulation/run.js";

export interface Errors {
  epsilon: number;
  trainingError?: number;
}

/**
 * Means over runs with their units matched, the standard deviations between runs, and the errors' range. The overlaps
 * are numbers if the teachers are alike, and matrices otherwise.
 */
export type SimulationPoint = Errors & {
  alpha?: number;
  time: number;
  epsilonStd: number;
  trainingErrorStd?: number;
  /** In a run with stages, the mean ε_g on the teacher of each. */
  stageErrors?: number[];
  low: Errors;
  high: Errors;
} & (MeanSites | Overlaps);

type MeanSites = SiteMeans & { bias?: number };

function meanOverlaps(model: Model, states: readonly Overlaps[]): MeanSites | Overlaps {
  if (!hasUniformTeacher(model)) return combineOverlaps(states);
  const sites = states.map(siteMeans);
  const over = (key: keyof SiteMeans): number => mean(sites.map((site) => site[key] as number));
  const [{ S, C }] = sites;
  return {
    ...{ R: over("R"), S: S === null ? null : over("S"), Q: over("Q"), C: C === null ? null : over("C") },
    ...(model.hasBiases && { bias: mean(states.flatMap(({ bias = [] }) => bias)) }),
  };
}

/** A statistic of the error on each stage's teacher, as a member to spread into a point. */
export function combineStageErrors(
  states: readonly RunPoint[],
  statistic: (values: number[]) => number = mean,
): Pick<RunPoint, "stageErrors"> {
  const errorsOn = (stage: number): number[] => states.map(({ stageErrors = [] }) => stageErrors[stage]);
  const stageErrors = states[0].stageErrors?.map((_, stage) => statistic(errorsOn(stage)));
  return stageErrors ? { stageErrors } : {};
}

/** The statistics of one matched state from each run. */
export function meanPoint(model: Model, states: readonly RunPoint[], alpha?: number): SimulationPoint {
  pulse();
  const errors = states.map(({ epsilon }) => epsilon);
  const training = alpha === undefined ? undefined : states.map(({ trainingError }) => trainingError as number);
  const [low, high] = [lowest, highest].map((edge) => ({
    epsilon: edge(errors),
    ...(training && { trainingError: edge(training) }),
  }));
  // Equal times keep their value exactly.
  const [{ time }] = states;
  return {
    ...(training && { alpha }),
    time: time + mean(states.map((state) => state.time - time)),
    ...{ epsilon: mean(errors), epsilonStd: standardDeviation(errors) },
    ...(training && { trainingError: mean(training), trainingErrorStd: standardDeviation(training) }),
    ...combineStageErrors(states),
    ...meanOverlaps(model, states),
    ...{ low, high },
  };
}

import { highest, lowest } from "../../lib/arrays.js";
import { mean, standardDeviation } from "../../lib/statistics.js";
import type { Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { hasUniformTeacher } from "../../theory/model/start.js";
import type { RunPoint } from "../simulation/run.js";
import { combineOverlaps, type SiteMeans, siteMeans } from "./matching.js";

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
  low: Errors;
  high: Errors;
} & (SiteMeans | Overlaps);

function meanOverlaps(model: Model, states: readonly Overlaps[]): SiteMeans | Overlaps {
  if (!hasUniformTeacher(model)) return combineOverlaps(states);
  const sites = states.map(siteMeans);
  const over = (key: keyof SiteMeans): number => mean(sites.map((site) => site[key] as number));
  const [{ S, C }] = sites;
  return { R: over("R"), S: S === null ? null : over("S"), Q: over("Q"), C: C === null ? null : over("C") };
}

/** The statistics of one matched state from each run. */
export function meanPoint(model: Model, states: readonly RunPoint[], alpha?: number): SimulationPoint {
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
    ...meanOverlaps(model, states),
    ...{ low, high },
  };
}

// What the theory of fluctuations expects of runs at one N: a band to draw, and sample paths to set the runs among.
import { bisectRight } from "d3-array";
import { lastOf, rising } from "../../../lib/arrays.js";
import { ComputationError, InputError } from "../../../lib/errors.js";
import { thin } from "../../../lib/table.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../../../theory/experiment/schema.js";
import { flowCosts } from "../../../theory/fluctuations/flow-costs.js";
import { leastDimension } from "../../../theory/fluctuations/least-dimension.js";
import { type Prediction, predictRuns } from "../../../theory/fluctuations/predict.js";
import type { Model } from "../../../theory/model/model.js";
import { buildStages, type Stage } from "../../../theory/model/stages.js";

export interface Expectation extends Pick<Prediction, "names" | "points" | "isMatched" | "paths"> {
  N: number;
  /** Those of all stages. */
  models: Model[];
  /** Which of the runs' output times it has. */
  indices: number[];
  /** The index of each name. */
  places: Record<string, number>;
}

/** The 10%, 50% and 90% quantiles of ε_g over runs. */
export interface BandPoint {
  time: number;
  low: number;
  median: number;
  high: number;
}

export interface VerdictOptions {
  /** Whether to predict the band and give a verdict. By default, if that takes no more than a few seconds. */
  verdict?: boolean;
}

/** The first output times, and those where the first stages begin, show transients. The others are thinned. */
const TIMES = { first: 6, stages: 8, spread: 41 };
const SAMPLE = { most: 512, seconds: 0.3 };
/** Beyond these microseconds for one evaluation of the flow, with its η² term held or in full, a prediction is slow. */
const AFFORDABLE = { held: 5, full: 150 };
/** So it is beyond this ηt, unless N is so large that the simulation takes longer still. */
const LONG_RUN = { length: 2000, N: 1000 };

function isAffordable({ model, from, to }: Stage, N: number): boolean {
  if (model.eta * (to - from) > LONG_RUN.length && N < LONG_RUN.N) return false;
  const { held, full } = flowCosts(model, { N });
  return held <= AFFORDABLE.held && full <= AFFORDABLE.full;
}

const tooSmall = (leastN: number): string => `N is too small: the theory of fluctuations needs N ≥ ${leastN} here`;

function chosenIndices(times: readonly number[], { stages = [] }: Experiment): number[] {
  const all = [...times.keys()];
  const borders = stages.slice(0, TIMES.stages).map(({ from }) => bisectRight(times, from));
  const atBorders = borders.flatMap((after) => all.slice(Math.max(0, after - 1), after + 2));
  return rising([...all.slice(0, TIMES.first), ...atBorders, ...thin(all, TIMES.spread)]);
}

/** The expectation for an experiment with one N, or else a clause that can follow "There is no verdict, since". */
export function expectationOf(
  input: ExperimentInput,
  allTimes: readonly number[],
  { verdict }: VerdictOptions,
): Expectation | string {
  if (verdict === false) return "none was asked for";
  const indices = chosenIndices(allTimes, parseExperiment(input));
  const times = indices.map((index) => allTimes[index]);
  if (lastOf(times) === 0) return "the runs take no step";
  const experiment = parseExperiment({ ...input, times, time: undefined, points: undefined });
  const stages = buildStages(experiment, lastOf(times));
  const models = stages.map(({ model }) => model);
  const [N, leastN] = [Number(experiment.N), leastDimension({ legs: stages })];
  if (models.some(({ order }) => order !== "full")) return "real steps have the η² term, which order: small-eta drops";
  if (N < leastN) return tooSmall(leastN);
  if (!verdict && !stages.every((stage) => isAffordable(stage, N)))
    return "this model's fluctuations are slow to predict. Ask with --verdict";
  try {
    const prediction = predictRuns(experiment, { sample: SAMPLE });
    if (N < prediction.leastN) return tooSmall(prediction.leastN);
    const places = Object.fromEntries(prediction.names.map((name, a) => [name, a]));
    return { ...prediction, N, models, places, indices };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ComputationError)) throw error;
    return `the fluctuations cannot be predicted. ${error.message.replace(/\.$/, "")}`;
  }
}

export function bandOf(expectation: Expectation | string): BandPoint[] | null {
  if (typeof expectation === "string") return null;
  return expectation.points.map(({ time, epsilonLow, epsilonMedian, epsilonHigh }) => ({
    ...{ time, low: Math.max(0, epsilonLow), median: epsilonMedian, high: epsilonHigh },
  }));
}

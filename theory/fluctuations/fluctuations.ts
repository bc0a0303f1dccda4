import { bisectRight } from "d3-array";
import { lastOf, linspace } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { version } from "../../lib/version.js";
import { echoTimes, type Result, single } from "../experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { echoModel } from "../model/model.js";
import { isRandomStart } from "../model/start.js";
import { rangeOf, type TimeRange } from "./crossing.js";
import { smallDimensionNote } from "./least-dimension.js";
import { checkedStages, type Prediction, type PredictionOptions, predictRuns, type SpreadPoint } from "./predict.js";
import { leastError } from "./resolution.js";

/** When runs first cross `level`. A quantile is null if too few have by the end. */
export interface Escape extends TimeRange {
  level: number;
  /** The share of runs that have crossed by the end. */
  share: number;
  /** The share that have crossed by each time. */
  distribution: { time: number; share: number }[];
}

export interface FluctuationsResult extends Result {
  points: SpreadPoint[];
  /** Null without a `level`. */
  escape: Escape | null;
  /** How many sample paths were followed. 0 if the runs are Gaussian throughout. */
  paths: number;
  /** Whether runs specialize in different ways, so that their units are matched as in `simulate`. */
  isMatched: boolean;
  /** Below this N the theory is not to be trusted. */
  leastN: number;
}

const DISTRIBUTION_POINTS = 101;
/** A spread whose standard error is above this share of it gets a note. */
const UNCERTAIN = 0.1;
/** This many paths give the spread of a normal variable to 2%. */
const ENOUGH_PATHS = 1250;

function escapeOf({ level, escapeTimes: times }: Prediction, end: number): Escape | null {
  if (level === null || !times) return null;
  const crossed = times.filter(Number.isFinite);
  const last = crossed.length < times.length ? end : lastOf(crossed);
  const distribution = (crossed.length ? linspace(crossed[0], last, DISTRIBUTION_POINTS) : []).map((time) => ({
    time,
    share: bisectRight(crossed, time) / times.length,
  }));
  return { level, ...rangeOf(times), share: crossed.length / times.length, distribution };
}

function spreadNotes({ points, paths }: Prediction, least: number): string[] {
  const uncertain = points.filter(
    ({ epsilon, epsilonStd, epsilonStdError }) => epsilon > least && epsilonStdError > UNCERTAIN * epsilonStd,
  );
  const rounded = points.find(({ time, epsilonMedian }) => time > 0 && epsilonMedian <= least);
  const span = (some: SpreadPoint[]): string =>
    some.length > 1
      ? `From t = ${formatNumber(some[0].time)} to ${formatNumber(lastOf(some).time)}`
      : `At t = ${formatNumber(some[0].time)}`;
  const count = paths?.values.length ?? Number.POSITIVE_INFINITY;
  return [
    count < ENOUGH_PATHS &&
      `With ${count} sample paths, their spreads have a standard error of ${formatNumber(100 / Math.sqrt(2 * count), 2)}% or more. For 2%, set paths to ${ENOUGH_PATHS}.`,
    uncertain.length > 0 &&
      `${span(uncertain)} a few rare runs make most of the standard deviation of ε_g, so ${count} paths give it only roughly, as that many runs would. The quantiles are not affected.`,
    rounded &&
      `At t = ${formatNumber(rounded.time)} runs have reached ε_g = ${formatNumber(least, 2)}, below which neither ε_g nor its spread is resolved.`,
  ].filter((note) => typeof note === "string");
}

/**
 * How runs of on-line SGD scatter at a finite N, and when they leave the plateau.
 *
 * @example fluctuations({ K: 2, eta: 1, N: 10000, time: 300 }).escape.median
 */
export function fluctuations(
  input: ExperimentInput,
  options: Pick<PredictionOptions, "paths" | "onProgress"> = {},
): FluctuationsResult {
  const experiment = parseExperiment(input);
  const [{ model }] = checkedStages(experiment);
  const prediction = predictRuns(input, options);
  const { points, paths, isMatched, leastN } = prediction;
  const { init, seed, level } = experiment;
  const N = single(experiment, "N");
  return {
    experiment: {
      ...echoModel(experiment, model),
      ...(init && { init }),
      ...echoTimes(experiment),
      ...{ N, ...(paths && { seed }), ...(level !== undefined && { level }) },
    },
    version,
    points,
    escape: escapeOf(prediction, lastOf(points).time),
    ...{ paths: paths?.values.length ?? 0, isMatched, leastN },
    notes: [
      ...(isRandomStart(init) ? ["The start is random: each run draws its own."] : []),
      ...smallDimensionNote(N, leastN),
      ...spreadNotes(prediction, leastError(model)),
    ],
  };
}

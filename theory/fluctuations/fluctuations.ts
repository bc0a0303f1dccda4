import { bisectRight } from "d3-array";
import { highest, lastOf, linspace } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import { version } from "../../lib/version.js";
import { echoTimes, type Result, single } from "../experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { echoModel } from "../model/model.js";
import { isRandomStart } from "../model/start.js";
import { rangeOf, type TimeRange } from "./crossing.js";
import { smallDimensionNote } from "./least-dimension.js";
import { checkedStages, type Prediction, type PredictionOptions, predictRuns, type SpreadPoint } from "./predict.js";
import { aimOf, RARE, relativeErrors } from "./refine.js";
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
  /** Whether N is large enough for `accuracy`, by default 2%, and every spread has a standard error within it. If not, a note says why. */
  isAccurate: boolean;
  /** Below this N the theory is not to be trusted. */
  leastN: number;
}

const DISTRIBUTION_POINTS = 101;
/** Above this share, an error that comes from `RARE` paths is only a guess. */
const UNCERTAIN = 0.1;
/** A note lists at most this many stretches of time. */
const MOST_SPANS = 2;
/** A diffusion lacks the skewness of real steps. Against simulation, paths then spread ε_g too widely by up to this over √N. */
const SKEW_ERROR = 0.8;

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

/** Such as "from t = 5 to 20 and at t = 40", for the points that `isIn` accepts. */
function spansOf(points: readonly SpreadPoint[], isIn: (point: SpreadPoint) => boolean): string {
  const starts = points.filter((point, j) => isIn(point) && !(j && isIn(points[j - 1])));
  const ends = points.filter((point, j) => isIn(point) && !(j + 1 in points && isIn(points[j + 1])));
  const span = (from: SpreadPoint, to: SpreadPoint): string =>
    from === to
      ? `at t = ${formatNumber(from.time)}`
      : `from t = ${formatNumber(from.time)} to ${formatNumber(to.time)}`;
  if (starts.length > MOST_SPANS) return `at times ${span(starts[0], lastOf(ends))}`;
  return starts.map((start, k) => span(start, ends[k])).join(" and ");
}

/** A note for each way in which the paths miss the `accuracy`. */
function samplingNotes({ points, paths: { length: count } }: Prediction, least: number, accuracy: number): string[] {
  const aim = `${formatNumber(100 * accuracy)}%`;
  return ["ε_g", "an overlap"].flatMap((name, kind) => {
    const errorOf = (point: SpreadPoint): number => relativeErrors(point, least)[kind];
    const isRare = (point: SpreadPoint): boolean =>
      errorOf(point) > Math.max(accuracy, UNCERTAIN, RARE / Math.sqrt(count));
    const isShort = (point: SpreadPoint): boolean => errorOf(point) > accuracy && !isRare(point);
    const worst = highest([0, ...points.filter(isShort).map(errorOf)]);
    const enough = formatNumber(count * (worst / accuracy) ** 2, 2);
    const misses = [
      worst > 0 &&
        `Its standard error is up to ${formatNumber(100 * worst, 2)}% ${spansOf(points, isShort)}, where ${aim} takes about ${enough} paths.`,
      points.some(isRare) &&
        `It is only a rough guide ${spansOf(points, isRare)}, where a few rare runs make most of it. The quantiles are not affected.`,
    ].filter(Boolean);
    return misses.length ? `With ${count} sample paths, the spread of ${name} misses ${aim}. ${misses.join(" ")}` : [];
  });
}

/** A note if the diffusion itself misses the `accuracy`, at an N that is otherwise large enough. */
function skewNote({ points, leastN }: Prediction, N: number, accuracy: number): string[] {
  const enough = Math.round((SKEW_ERROR / accuracy) ** 2);
  if (N < leastN || N >= enough || points.every(({ method }) => method === "gaussian")) return [];
  return [
    `At N = ${N}, where runs are not Gaussian, the theory's spread of ε_g can be too large by up to ${formatNumber((100 * SKEW_ERROR) / Math.sqrt(N), 2)}%, mostly on the plateau. To be within ${formatNumber(100 * accuracy)}% it needs N ≥ ${enough}.`,
  ];
}

function roundingNote({ points }: Prediction, least: number): string[] {
  const rounded = points.find(({ time, epsilonMedian }) => time > 0 && epsilonMedian <= least);
  if (!rounded) return [];
  return [
    `At t = ${formatNumber(rounded.time)} runs have reached ε_g = ${formatNumber(least, 2)}, below which neither ε_g nor its spread is resolved.`,
  ];
}

/**
 * How runs of on-line SGD scatter at a finite N, and when they leave the plateau.
 *
 * @example fluctuations({ K: 2, eta: 1, N: 10000, time: 300 }).escape.median
 */
export function fluctuations(
  input: ExperimentInput,
  options: Pick<PredictionOptions, "paths" | "quick" | "onProgress"> = {},
): FluctuationsResult {
  const experiment = parseExperiment(input);
  const [{ model }] = checkedStages(experiment);
  const prediction = predictRuns(input, options);
  const { points, paths, isMatched, leastN } = prediction;
  const { init, seed, level, accuracy } = experiment;
  const N = single(experiment, "N");
  const aim = aimOf(experiment).accuracy;
  const misses = [
    ...smallDimensionNote(N, leastN),
    ...skewNote(prediction, N, aim),
    ...samplingNotes(prediction, leastError(model), aim),
  ];
  return {
    experiment: {
      ...echoModel(experiment, model),
      ...(init && { init }),
      ...echoTimes(experiment),
      ...{ N, ...(paths.length > 0 && { seed }), ...(level !== undefined && { level }) },
      ...(accuracy !== undefined && paths.length > 0 && { accuracy }),
    },
    version,
    points,
    escape: escapeOf(prediction, lastOf(points).time),
    ...{ paths: paths.length, isMatched, isAccurate: !misses.length, leastN },
    notes: [
      ...(isRandomStart(init) ? ["The start is random: each run draws its own."] : []),
      ...misses,
      ...roundingNote(prediction, leastError(model)),
    ],
  };
}

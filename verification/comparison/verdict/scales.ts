// How a value at one time is scored against the theory's sample paths.
import { bisectLeft, bisectRight } from "d3-array";
import { highest, tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { normalQuantile } from "../../../lib/halton.js";
import { mean, standardDeviation } from "../../../lib/statistics.js";
import { leastError } from "../../../theory/fluctuations/resolution.js";
import type { Expectation } from "./expectation.js";
import type { StartFit } from "./start.js";
import { ERROR, type Reader, readerOfPath, type Summary } from "./summaries.js";

/** Under the theory, the score of a run's value is a standard normal. */
export interface Scale {
  time: number;
  score(run: Reader): number;
  /** The highest score that a run can have. */
  reach: number;
  /** Whether the score is linear in the value. If not, it is bounded. */
  isLinear: boolean;
  /** The scores of the paths. */
  paths: number[];
  /** The typical value, in units of the spread. */
  size: number;
  /** The spread of ln ε_g at this time. */
  logSpread: number;
}

/** Times this, `leastError` is 1e-6 Σa². Below that, an ε_g that was computed in single precision is rounding. */
const FLOOR = 1e4;
/** A value whose spread is below this share of its size does not fluctuate. */
const STILL = 1e-7;
/** Beyond this spread of ln ε_g, a value is no linear function of the start. */
const NARROW = 0.2;
/** A standard normal lies above 1 with this chance. */
const ONE_SIGMA = 0.16;

/** The standard normals of the ranks ½, 1, 1½, … among `count` values. */
const normalScores = cached(4, (count: number): number[] =>
  tabulate(2 * count + 1, (halves) => normalQuantile((halves + 0.5) / (2 * count + 1))),
);

/** A score by rank has the same law whatever shape the spread has, as it must around an escape. */
export function byRank(sorted: Float64Array): (value: number) => number {
  const scores = normalScores(sorted.length);
  return (value) => scores[bisectLeft(sorted, value) + bisectRight(sorted, value)];
}

/** A scale for each time at which the summary fluctuates, and ε_g is resolved. After the first, values are net of `fit`. */
export function scalesOf(expectation: Expectation, summary: Summary, fit?: StartFit): Scale[] {
  const { points, models, paths } = expectation;
  const readers = paths.map((path) => readerOfPath(expectation, path));
  const floor = FLOOR * highest(models.map(leastError));
  return points.flatMap(({ time, method, epsilonLow, epsilonMedian, epsilonHigh }, j): Scale | [] => {
    if (epsilonMedian < 2 * floor) return [];
    const logSpread = Math.log(epsilonHigh / Math.max(epsilonLow, floor)) / (2 * normalQuantile(0.9));
    const read = (run: Reader): number => (summary === ERROR ? Math.max(run(summary, j), floor) : run(summary, j));
    const net = j > 0 && logSpread < NARROW ? fit?.(readers.map(read)) : undefined;
    const values = net?.rests ?? readers.map(read);
    const sorted = Float64Array.from(values).sort();
    const at = (share: number): number => sorted[Math.floor(share * sorted.length)];
    const isLinear = method === "gaussian" && !summary.isSquared;
    const [centre, spread] = isLinear
      ? [mean(values), standardDeviation(values)]
      : [at(0.5), (at(1 - ONE_SIGMA) - at(ONE_SIGMA)) / 2];
    if (!(spread > STILL * Math.abs(centre))) return [];
    const score = isLinear ? (value: number): number => (value - centre) / spread : byRank(sorted);
    return {
      ...{ time, logSpread, isLinear },
      score: (run) => score(read(run) - (net?.explained(run) ?? 0)),
      reach: score(Number.POSITIVE_INFINITY),
      paths: values.map(score),
      size: Math.abs(centre) / spread,
    };
  });
}

// How many sample paths it takes to bring the spreads to their accuracy, and whether that is worth the wait.
import { highest } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { Experiment } from "../experiment/schema.js";
import { rangeOf } from "./crossing.js";

type Point = Record<"time" | "epsilon" | "epsilonStd" | "epsilonStdError" | "overlapStdRelativeError", number>;

/** The part of a prediction that says how good it is. */
interface Estimate {
  points: readonly Point[];
  paths: { length: number };
  escapeTimes: number[] | null;
}

/** What the paths aim at. */
export interface Aim {
  /** The standard error of a spread, as a share of it. */
  accuracy: number;
  /** What the first round and all paths may take, by the costs that are counted. */
  firstSeconds: number;
  seconds: number;
}

/** Unasked, paths take about a minute at most. An accuracy that is asked for may take an hour. */
const DEFAULT: Aim = { accuracy: 0.02, firstSeconds: 1.4, seconds: 55 };
const ASKED = { least: 0.01, seconds: 3600 };
/** Above this many times 1/√paths, an error comes from a few rare paths. */
export const RARE = 2;
/** The paths that n paths call for are known to a share of about this over √n. */
const DOUBT = 6;
/** A round aims this much higher than seems needed, and multiplies the paths by at most `most`. */
const GROWTH = { spare: 1.15, most: 4 };

export function aimOf({ accuracy }: Experiment): Aim {
  if (accuracy === undefined) return DEFAULT;
  if (accuracy < ASKED.least)
    throw new InputError(
      `accuracy: must be at least ${ASKED.least} in fluctuations, whose Gaussian spreads are good to that.`,
    );
  const firstSeconds = DEFAULT.firstSeconds * Math.min(1, DEFAULT.accuracy / accuracy) ** 2;
  return { accuracy, firstSeconds, seconds: ASKED.seconds };
}

/** The standard errors of the spreads at a point, as shares of them. Those of an unresolved ε_g do not count. */
export const relativeErrors = (point: Point, least: number): [epsilon: number, overlaps: number] =>
  point.epsilon > least ? [point.epsilonStdError / point.epsilonStd || 0, point.overlapStdRelativeError] : [0, 0];

/**
 * The paths that would meet the `accuracy`, for all spreads and for that of ε_g alone, until 90% of runs have escaped.
 * Without such a time, only the errors that come from rare paths are left out.
 */
function pathsNeeded(
  { points, paths: { length: count }, escapeTimes }: Estimate,
  least: number,
  accuracy: number,
): number[] {
  const until = escapeTimes && rangeOf(escapeTimes).high;
  const errors = points.filter(({ time }) => time <= (until ?? time)).map((point) => relativeErrors(point, least));
  return [errors.flat(), errors.map(([ofEpsilon]) => ofEpsilon)].map((all) => {
    const counted = until === null ? all.filter((error) => error <= RARE / Math.sqrt(count)) : all;
    return count * (highest([0, ...counted]) / accuracy) ** 2;
  });
}

/** How many paths to have after the next round, and in the end. Nothing if there are enough, or if `most` would not be. */
export function nextRound(
  estimate: Estimate,
  least: number,
  accuracy: number,
  most: number,
): { count: number; aim: number } | undefined {
  const { length } = estimate.paths;
  const needed = pathsNeeded(estimate, least, accuracy).find(
    (paths) => paths <= most * (1 + DOUBT / Math.sqrt(length)),
  );
  if (needed === undefined || needed <= length || most <= length) return undefined;
  const aim = Math.min(Math.ceil(GROWTH.spare * needed), most);
  return { count: Math.min(aim, GROWTH.most * length), aim };
}

// How long runs stay on the model's plateau. Each sample path is timed as a simulated run is.

import { linspace, maxAbs, sum } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import type { Experiment } from "../experiment/schema.js";
import { type Model, teacherOverlaps } from "../model/model.js";
import { expandOverlaps, withBias } from "../model/overlaps.js";
import type { Anchor } from "../online/anchor.js";
import { scatterAt } from "../online/flat-stretches.js";
import type { PlateauState } from "../online/plateau-state.js";
import { isInBand, stayAt } from "../online/stay.js";
import { holdsNorms } from "../rule/rule.js";
import { courseOf } from "./course.js";
import { rangeOf } from "./crossing.js";
import { canRank, followPaths } from "./ensemble.js";
import { fastestRateOf } from "./fastest-rate.js";
import { stretchOf } from "./gaussian.js";
import { leastDimension, smallDimensionNote } from "./least-dimension.js";
import { isNoiseless } from "./noise.js";
import { pathCost } from "./path.js";
import { stridesOf } from "./stride.js";

/** The stay of runs at one N, or only the notes that say why it is not given. */
export interface ExpectedStay {
  /** The median. */
  predictedLength?: number;
  /** The 10% and 90% quantiles, and the mean. */
  predictedLengthLow?: number;
  predictedLengthHigh?: number;
  predictedLengthMean?: number;
  notes: string[];
}

export type StayOf = typeof expectedStay;

/** With many units the stays differ little, so few paths do. */
const PATHS = { least: 16, most: 1024, seconds: 0.2 };
/** Paths without noise differ only in their starts, which are evenly spread. */
const NOISELESS_PATHS = { ...PATHS, most: 256 };
/** Paths that are not stratified must be more, for the range to be good. */
const UNRANKED = { seconds: 1 };
/** No stay is computed if the least paths would take longer than this. */
const MOST_SECONDS = 10;
/** Beyond this many overlaps that is certain. */
const MOST_OVERLAPS = 3000;
/** Beyond this many variables the Gaussian stretch costs more than the steps that it saves. */
const QUICK_VARIABLES = 50;
/** Paths are followed for at most this many e-folds of the escape beyond ln N, and this many times K/(η v²) to arrive. */
const HORIZON = { folds: 30, arrival: 100 };
/** ε_g wanders in and out of the band, so a path is looked at as often as a run: at least this often in e-folds. */
const SPACING = 0.06;
/** With fewer dimensions than this for each unit, a run is as far from the plateau as the plateau is from its end. */
const LEAST_PER_FIELD = 5;
/** A path has left for good below this share of ε_pl. */
const GONE = 0.6;
/** From this N on, ε_g wanders too little to matter beside the band, so paths take strides. With many units they always do. */
const STRIDES_FROM = 1000;

type Curve = { time: number; epsilon: number }[];

/**
 * Students that are orthogonal to each other and to the teachers, at half the teachers' norm unless theirs is held.
 * As η → 0 the steps have no noise that would part those, so they are random, with overlaps of order 1/√N.
 */
function startOf(model: Model, { Q, v, bias }: Anchor): Experiment["init"] {
  const norm = holdsNorms(model) ? Q : sum(teacherOverlaps(model).map((row, n) => row[n])) / (2 * model.M);
  const random = { Q: norm, v, ...withBias(bias) };
  return model.order === "full" ? { ...random, R: 0, S: 0, C: 0 } : random;
}

/** 0 for a path that passes without a rest, and Infinity for one that does not leave. */
function lengthOf(curve: Curve, level: number, scatter: number): number {
  const inside = curve.flatMap(({ epsilon }, index) => (isInBand(epsilon, level) ? index : []));
  if (!inside.length) return 0;
  return stayAt(curve, inside[inside.length >> 1], level, scatter).length ?? Number.POSITIVE_INFINITY;
}

export function expectedStay(
  experiment: Experiment,
  model: Model,
  anchor: Anchor,
  plateau: PlateauState,
  N: number,
): ExpectedStay {
  const { K, M, eta, spectrum } = model;
  const { epsilon: level, escapeRate } = plateau;
  const declined = (reason: string): ExpectedStay => ({
    notes: [`The stay at N = ${N} is not given, since ${reason}.`],
  });
  const tooCostly = "it needs paths of all K × (K + M) overlaps, which would take too long at this size";
  if (N < LEAST_PER_FIELD * (K + M)) return declined("runs at so small an N scatter too much to rest on a plateau");
  if ((spectrum?.values.length ?? 1) * K * (M + K / 2) > MOST_OVERLAPS || K + M > model.averages.maxFields)
    return declined(tooCostly);

  const end =
    (Math.log(N) + HORIZON.folds) / escapeRate + (HORIZON.arrival * K) / (eta * maxAbs([plateau.v].flat()) ** 2);
  const course = courseOf({ ...experiment, init: startOf(model, anchor) }, [{ from: 0, to: end, model }], N);
  const [leg] = course.legs;
  const isLarge = course.size > QUICK_VARIABLES;
  const { errors, handover } = stretchOf(course, N, [], { allPaths: isLarge, isRough: true });
  if (!handover) return declined("runs do not leave by this plateau");
  const strides =
    N >= STRIDES_FROM || isLarge || isNoiseless(model) ? stridesOf(course, handover, escapeRate) : undefined;
  const fastest = strides?.fastest ?? fastestRateOf(leg.system)(handover.mean, 0);
  if (PATHS.least * pathCost(leg, N, Math.log(N) / (2 * escapeRate), fastest, strides) > 1e6 * MOST_SECONDS)
    return declined(tooCostly);

  const before = errors.filter(({ time }) => time < handover.time);
  const curves: Curve[] = [];
  const times = strides?.times ?? linspace(0, end, Math.ceil((end * escapeRate) / SPACING));
  const paths = { ...(isNoiseless(model) ? NOISELESS_PATHS : PATHS), ...(!canRank(course) && UNRANKED) };
  followPaths(course, handover, { N, seed: 0, times, paths, strides, isRough: true }, (start) => {
    const curve: Curve = [...before, { time: handover.time, epsilon: leg.error(start) }];
    curves.push(curve);
    return (time, _, epsilon) => {
      curve.push({ time, epsilon });
      // ε_g may dip on its way to the plateau, but no run leaves within one e-fold.
      return epsilon > GONE * level || time * escapeRate < 1;
    };
  });
  const lengths = curves
    .map((curve) => lengthOf(curve, level, strides ? 0 : scatterAt(N).error))
    .sort((a, b) => a - b || 0);
  const { low, median, high } = rangeOf(lengths);
  if (low === null || median === null || high === null)
    return declined("many runs end at about this ε_g, and so never leave");
  const average = mean(lengths);
  return {
    ...{ predictedLength: median, predictedLengthLow: low, predictedLengthHigh: high },
    ...(Number.isFinite(average) && { predictedLengthMean: average }),
    notes: smallDimensionNote(N, leastDimension(course, "S" in plateau ? expandOverlaps(model, plateau) : plateau)),
  };
}

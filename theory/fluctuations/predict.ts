// The law of runs at finite N: Gaussian for as long as that holds, and then from sample paths.
import { pairs } from "d3-array";
import { highest, lastOf, linspace, rising } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { identity } from "../../lib/square.js";
import { checkResultSize, outputTimes, single } from "../experiment/access.js";
import { LIMITS } from "../experiment/limits.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { blocksOf } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { hasParts } from "../model/parts.js";
import { buildStages, type Stage } from "../model/stages.js";
import { checkDimension, isRandomStart } from "../model/start.js";
import { dynamics } from "../online/dynamics.js";
import { type PlateauState, plateauIfAny } from "../online/plateau-state.js";
import { isStationary } from "../rule/rule.js";
import { type Course, courseOf, meanStart } from "./course.js";
import { crossingTimes } from "./crossing.js";
import { MOST_GAUSSIAN_VARIABLES, type Moments, stretchOf } from "./gaussian.js";
import { gaussianLaw, type Law } from "./law.js";
import { checkStartingNorms, leastDimension } from "./least-dimension.js";
import { type Observables, observablesOf } from "./observables.js";
import { aimOf, nextRound } from "./refine.js";
import { leastError } from "./resolution.js";
import { type Sample, sampleOf } from "./sample.js";
import { type Strides, stridesOf } from "./stride.js";

type Spreads = { [Name in keyof Overlaps as `${Name}Std`]: Overlaps[Name] };

/** The mean and the spread over runs at one time. */
export interface SpreadPoint extends Overlaps, Spreads {
  time: number;
  /** Where the law of ε_g comes from. */
  method: "gaussian" | "paths";
  epsilon: number;
  epsilonStd: number;
  /** The standard error of `epsilonStd` from the number of paths, at most. */
  epsilonStdError: number;
  /** The largest such error of the spread of an overlap, as a share of that spread. */
  overlapStdRelativeError: number;
  /** The 10%, 50% and 90% quantiles. */
  epsilonLow: number;
  epsilonMedian: number;
  epsilonHigh: number;
  /** The ODEs' curve, for N → ∞. */
  epsilonLimit: number;
}

export interface Prediction {
  /** The observables: "epsilon", and then such as R_1_2. */
  names: string[];
  points: SpreadPoint[];
  /** With `sample`, observable a of path s at point j is `paths[s][j * names.length + a]`. None if all points are Gaussian. */
  paths: Float64Array[];
  /** Whether runs specialize in different ways, so that their units were matched. */
  isMatched: boolean;
  level: number | null;
  /** Equally likely times of the first crossing, in order, and Infinity for none. */
  escapeTimes: number[] | null;
  /** Below this N the theory is not to be trusted. */
  leastN: number;
}

export interface PredictionOptions {
  /** How many sample paths to follow, if any are needed. By default, as many as give the spreads to their `accuracy`. */
  paths?: number;
  /** Follows only as many as take two or three seconds. */
  quick?: boolean;
  /** Follows paths from the start, even if all points are Gaussian. */
  allPaths?: boolean;
  /** Gives paths in any case, with all their fast modes: at most this many and within about this time. */
  sample?: { most: number; seconds: number };
  onProgress?: (fraction: number) => void;
}

/** The first round of paths. */
const PATHS = { least: 128, most: 8192 };
/** Fewer have no 10% quantile. */
const FEWEST_PATHS = 10;
const MOST_VARIABLES = 3000;
/** The ODEs' curve is needed to about five digits. */
const LOOSENESS = 30;

/** Strides leave out how the fast modes push the slow ones, which is of order 1/N. They need this many times `leastN`. */
const STRIDES_FROM = 8;
/** The curve is looked at in this many pieces, and a stride changes its ln ε_g by at most `fall`. */
const CURVE = { pieces: 64, fall: 0.4 };

type Values = Omit<SpreadPoint, "time" | "method" | "epsilonLimit">;

/** The numbers of a point whose ε_g has one law, and whose overlaps may have another. */
function valuesOf(observables: Observables, ofError: Law, ofOverlaps: Law): Values {
  const { means, spreads, errors, quantiles } = ofError;
  const deviations = observables.toState(ofOverlaps.spreads);
  const [epsilonLow, epsilonMedian, epsilonHigh] = quantiles;
  return {
    ...{ epsilon: means[0], epsilonStd: spreads[0], epsilonStdError: errors[0] * spreads[0] },
    ...{ overlapStdRelativeError: highest(ofOverlaps.errors.slice(1)), epsilonLow, epsilonMedian, epsilonHigh },
    ...observables.toState(ofOverlaps.means),
    ...Object.fromEntries(blocksOf(deviations).map((name) => [`${name}Std`, deviations[name]])),
  } as Values;
}

/** Refuses what the theory does not cover, and gives the stages. */
export function checkedStages(experiment: Experiment): Stage[] {
  if (experiment.alpha !== undefined)
    throw new InputError("alpha: fluctuations are predicted for on-line learning only.");
  const stages = buildStages(experiment, lastOf(outputTimes(experiment)));
  if (stages.some(({ model }) => model.order !== "full"))
    throw new InputError("order: must be full, since the η² term and the fluctuations come from the same noise.");
  const [{ model }] = stages;
  const { K, M, spectrum } = model;
  const isHeldLater = stages.some(
    (stage, at) => stage.model.spherical && stages.slice(0, at).some((one) => !one.model.spherical),
  );
  if (hasParts(model) && isHeldLater)
    throw new InputError(
      "stages: under a spectrum, fluctuations does not cover spherical that begins in a later stage.",
    );
  checkDimension(model, single(experiment, "N"));
  const size = (spectrum?.values.length ?? 1) * K * (M + (K + 1) / 2);
  if (size > MOST_VARIABLES)
    throw new InputError(`K: the state has ${size} overlaps, and the limit for fluctuations is ${MOST_VARIABLES}.`);
  return stages;
}

/** Half of ε_pl, if the start lies above that. */
const halfway = (plateau: PlateauState | false | undefined, startingError: number): number | null =>
  plateau && plateau.epsilon / 2 < startingError ? plateau.epsilon / 2 : null;

/** The strides of paths that begin at `from`, if those may be used. */
function stridesFor(
  course: Course,
  from: Moments,
  N: number,
  escapeRate: number,
  curve: readonly { time: number; epsilon: number }[],
): Strides | undefined {
  const isSmall = N < STRIDES_FROM * leastDimension(course, course.decode(from.mean));
  if (isSmall || course.size > MOST_GAUSSIAN_VARIABLES) return undefined;
  const strides = stridesOf(course, from, escapeRate);
  if (!strides) return undefined;
  const least = leastError(lastOf(course.legs).model);
  const rates = pairs(
    curve.filter(({ time }) => time >= strides.times[0]),
    // Times that differ by rounding alone give no rate.
    (a, b) => Math.abs(Math.log((b.epsilon + least) / (a.epsilon + least))) / (b.time - a.time + 1 / strides.fastest),
  );
  return stridesOf(course, from, escapeRate, CURVE.fall / highest([0, ...rates]));
}

/** What runs of on-line SGD do at the experiment's N. */
export function predictRuns(input: ExperimentInput, options: PredictionOptions = {}): Prediction {
  const experiment = parseExperiment(input);
  const stages = checkedStages(experiment);
  const [N, times, { seed }] = [single(experiment, "N"), outputTimes(experiment), experiment];
  const aim = aimOf(experiment);
  const course = courseOf(experiment, stages, N);
  const [{ model, error }] = course.legs;
  const observables = observablesOf(course, model);
  const { names } = observables;
  const perPath = times.length * names.length;
  const { paths: asked = PATHS.least } = options;
  if (!(Number.isInteger(asked) && asked >= FEWEST_PATHS && asked <= LIMITS.runs))
    throw new InputError(`paths: must be a whole number from ${FEWEST_PATHS} to ${LIMITS.runs}, not ${asked}.`);
  checkResultSize(perPath * asked, ["K", experiment.times ? "times" : "points"]);

  const init = isRandomStart(experiment.init) ? meanStart(experiment, model) : experiment.init;
  const grid = times.length > CURVE.pieces ? [] : linspace(0, lastOf(times), CURVE.pieces + 1);
  const along = { init, times: rising([...times, ...grid]), time: undefined, points: undefined };
  const curve = dynamics({ ...input, ...along }, { looseness: LOOSENESS }).points;
  checkStartingNorms(course, N);
  const plateauOf = cached(1, (rule: Model) => isStationary(rule) && rule.eta > 0 && plateauIfAny(experiment, rule));
  const level = experiment.level ?? halfway(plateauOf(model), error(course.start));
  const side = error(course.start) >= (level ?? 0) ? 1 : -1;
  const stretch = stretchOf(course, N, times, { allPaths: options.allPaths, isRough: Boolean(options.sample) });
  const { outputs } = stretch;
  const handover = stretch.handover ?? (options.sample && { ...lastOf(outputs), Phi: identity(course.size) });

  const mayRefine = !(options.quick || options.paths || options.sample);
  const sampleFrom = (from: Moments): Sample => {
    // Below the least N the theory's own error grows as 1/N, and so may that of the paths.
    const share = Math.min(1, N / leastDimension(course, course.decode(from.mean))) ** 2;
    const { escapeRate } = plateauOf(lastOf(course.legs).model) || {};
    return sampleOf(course, observables, from, {
      ...{
        N,
        seed,
        times,
        level: level ?? 0,
        side,
        escapeRate,
        onProgress: mayRefine ? undefined : options.onProgress,
      },
      earlier: outputs.filter(({ time }) => time <= from.time),
      paths: {
        ...PATHS,
        seconds: share * aim.firstSeconds,
        ...options.sample,
        ...(options.paths && { least: asked, most: asked }),
      },
      strides: options.sample || !escapeRate ? undefined : stridesFor(course, from, N, escapeRate, curve),
    });
  };
  const limits = new Map(curve.map(({ time, epsilon }) => [time, epsilon]));
  const predictionOf = (sample?: Sample): Prediction => {
    const { paths = [], crossings = [], isMatched = false } = sample ?? {};
    const points = times.map((time, j): SpreadPoint => {
      const gaussian = j in outputs ? gaussianLaw(observables, outputs[j], N) : undefined;
      const sampled = isMatched || !gaussian ? sample?.laws[j] : undefined;
      const values = valuesOf(observables, (gaussian ?? sampled) as Law, (sampled ?? gaussian) as Law);
      return { time, method: gaussian ? "gaussian" : "paths", ...values, epsilonLimit: limits.get(time) as number };
    });
    return {
      ...{ names, points, paths, isMatched, level, leastN: leastDimension(course, lastOf(points)) },
      escapeTimes:
        level === null ? null : crossingTimes(stretch, handover?.time ?? lastOf(times), crossings, level, side),
    };
  };

  /** Follows more paths, round by round, for as long as that promises to meet the accuracy. */
  const refined = (sample: Sample): Prediction => {
    const prediction = predictionOf(sample);
    const isWorthMore = mayRefine && N >= prediction.leastN;
    const round =
      isWorthMore && nextRound(prediction, leastError(model), aim.accuracy, sample.countWithin(aim.seconds));
    if (!round) return prediction;
    return refined(sample.extended(round.count, (done) => options.onProgress?.(done / round.aim)));
  };
  return handover ? refined(sampleFrom(handover)) : predictionOf();
}

// The law of runs at finite N: Gaussian for as long as that holds, and then from sample paths.
import { clamp, dot, lastOf, type Matrix, tabulate, vector } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { normalQuantile } from "../../lib/halton.js";
import { createRandom } from "../../lib/random.js";
import { addApplied, bilinear, identity } from "../../lib/square.js";
import { mean, quantile, standardDeviation } from "../../lib/statistics.js";
import { checkResultSize, outputTimes, single } from "../experiment/access.js";
import { LIMITS } from "../experiment/limits.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { blocksOf } from "../model/blocks.js";
import { labelsByTeacher } from "../model/matching.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { hasParts } from "../model/parts.js";
import { buildStages, type Stage } from "../model/stages.js";
import { checkDimension, isRandomStart } from "../model/start.js";
import { dynamics } from "../online/dynamics.js";
import { plateauIfAny } from "../online/plateau-state.js";
import { isStationary } from "../rule/rule.js";
import { courseOf, meanStart } from "./course.js";
import { crossingTimes, SHARES, watchCrossing } from "./crossing.js";
import { followPaths } from "./ensemble.js";
import { type Moments, stretchOf } from "./gaussian.js";
import { historyOf } from "./history.js";
import { checkStartingNorms, leastDimension } from "./least-dimension.js";
import { type Observables, observablesOf } from "./observables.js";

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
  /** The covariance of the observables at two Gaussian points, in the labels of the start. */
  covariance(j: number, k: number): Matrix;
  /** Observable a of path s at point j is `values[s][(j − first) * names.length + a]`. Null if all points are Gaussian. */
  paths: { first: number; values: Float64Array[] } | null;
  /** Whether runs specialize in different ways, so that their units were matched. */
  isMatched: boolean;
  level: number | null;
  /** Equally likely times of the first crossing, in order, and Infinity for none. */
  escapeTimes: number[] | null;
  /** Below this N the theory is not to be trusted. */
  leastN: number;
}

export interface PredictionOptions {
  /** How many sample paths to follow, if any are needed. By default, as many as take about three seconds. */
  paths?: number;
  /** Follows paths from the start, even if all points are Gaussian. */
  allPaths?: boolean;
  /** Gives paths in any case, at most this many and within about this time. */
  sample?: { most: number; seconds: number };
  onProgress?: (fraction: number) => void;
}

const PATHS = { least: 128, most: 4096, seconds: 2.2 };
/** Fewer have no 10% quantile. */
const FEWEST_PATHS = 10;
const MOST_VARIABLES = 3000;
/** The ODEs' curve is needed to about five digits. */
const LOOSENESS = 30;

type Law = Omit<SpreadPoint, "epsilonLimit">;

function blocksWithSpreads(observables: Observables, means: ArrayLike<number>, spreads: number[]): Overlaps & Spreads {
  const deviations = observables.toState(spreads);
  const named = blocksOf(deviations).map((name) => [`${name}Std`, deviations[name]]);
  return { ...observables.toState(means), ...Object.fromEntries(named) };
}

function gaussianLaw(observables: Observables, moments: Moments, N: number): Law {
  const { time, epsilon, epsilonStd, V } = moments;
  const means = new Float64Array(observables.names.length);
  observables.write(moments.mean, epsilon, means, 0);
  const spreads = observables.rows(moments.gradient).map((row) => Math.sqrt(Math.max(0, bilinear(row, V, row)) / N));
  const [epsilonLow, epsilonMedian, epsilonHigh] = Object.values(SHARES).map(
    (share) => epsilon + normalQuantile(share) * epsilonStd,
  );
  return {
    ...{ time, method: "gaussian", epsilon, epsilonStd, epsilonStdError: 0, epsilonLow, epsilonMedian, epsilonHigh },
    ...blocksWithSpreads(observables, means, spreads),
  };
}

function sampleLaw(observables: Observables, paths: readonly Float64Array[], index: number, time: number): Law {
  const { length } = observables.names;
  const samples = tabulate(length, (a) => vector(paths.length, (s) => paths[s][index * length + a]));
  const [means, spreads] = [samples.map(mean), samples.map(standardDeviation)];
  const [[errors], [epsilon], [epsilonStd]] = [samples, means, spreads];
  const squares = errors.map((error) => (error - epsilon) ** 2);
  const epsilonStdError = epsilonStd && standardDeviation(squares) / (2 * epsilonStd * Math.sqrt(paths.length));
  const [epsilonLow, epsilonMedian, epsilonHigh] = Object.values(SHARES).map((share) => quantile(errors, share));
  return {
    ...{ time, method: "paths", epsilon, epsilonStd, epsilonStdError, epsilonLow, epsilonMedian, epsilonHigh },
    ...blocksWithSpreads(observables, means, spreads),
  };
}

/** Relabels each path by its last state, as `simulate` does, unless that would treat them all alike. Says whether it did. */
function matchPaths(model: Model, observables: Observables, paths: Float64Array[]): boolean {
  const { length } = observables.names;
  const labels = paths.map((path) =>
    JSON.stringify(labelsByTeacher(model, observables.toState(path.subarray(-length)))),
  );
  if (labels.every((own) => own === labels[0])) return false;
  const sourcesOf = cached(paths.length, (key: string) => observables.sources(JSON.parse(key)));
  const old = new Float64Array(paths[0].length);
  paths.forEach((path, s) => {
    const sources = sourcesOf(labels[s]);
    old.set(path);
    for (let at = 0; at < path.length; at += length)
      for (let a = 1; a < length; a++) path[at + a] = Math.sign(sources[a]) * old[at + Math.abs(sources[a])];
  });
  return true;
}

function covarianceOf(observables: Observables, outputs: readonly Moments[], N: number): Prediction["covariance"] {
  const covariance = (j: number, k: number): Matrix => {
    if (j > k) return covariance(k, j).map((_, a, rows) => rows.map((row) => row[a]));
    const later = observables.rows(outputs[k].gradient);
    return observables.rows(outputs[j].gradient).map((row) => {
      let carried = addApplied(outputs[j].V, row);
      for (let at = j + 1; at <= k; at++) carried = addApplied(outputs[at].Phi, carried);
      return later.map((other) => dot(other, carried) / N);
    });
  };
  return covariance;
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

/** `level`, or half of ε_pl if the rule has a plateau and the start lies above that. */
function levelOf(experiment: Experiment, model: Model, startingError: number): number | null {
  if (experiment.level !== undefined) return experiment.level;
  const plateau = isStationary(model) && model.eta > 0 && plateauIfAny(experiment, model);
  return plateau && plateau.epsilon / 2 < startingError ? plateau.epsilon / 2 : null;
}

function budgetOf({ paths, sample }: PredictionOptions, numbersPerPath: number): typeof PATHS {
  if (paths !== undefined) return { ...PATHS, least: paths, most: paths };
  const { least, most, seconds } = { ...PATHS, ...sample };
  return { least, most: clamp(Math.floor(LIMITS.resultNumbers / numbersPerPath), least, most), seconds };
}

/** What runs of on-line SGD do at the experiment's N. */
export function predictRuns(input: ExperimentInput, options: PredictionOptions = {}): Prediction {
  const experiment = parseExperiment(input);
  const stages = checkedStages(experiment);
  const [N, times, { seed }] = [single(experiment, "N"), outputTimes(experiment), experiment];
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
  const curve = dynamics({ ...input, init }, { looseness: LOOSENESS }).points;
  checkStartingNorms(course, N);
  const level = levelOf(experiment, model, error(course.start));
  const side = error(course.start) >= (level ?? 0) ? 1 : -1;
  const stretch = stretchOf(course, N, times, options.allPaths);
  const { outputs } = stretch;
  const handover = stretch.handover ?? (options.sample && { ...lastOf(outputs), Phi: identity(course.size) });

  const paths: Float64Array[] = [];
  const crossings: { time: number }[] = [];
  if (handover) {
    const earlier = outputs.filter(({ time }) => time <= handover.time);
    const history = historyOf(earlier, handover, N, createRandom(seed, 2));
    const budget = budgetOf(options, perPath);
    followPaths(course, handover, { N, seed, times, paths: budget, onProgress: options.onProgress }, (start) => {
      const values = paths[paths.push(new Float64Array(perPath)) - 1];
      const record = (index: number, y: Float64Array, epsilon: number): void =>
        observables.write(y, epsilon, values, index * names.length);
      const crossing = watchCrossing(level ?? 0, side);
      let next = earlier.length;
      const observe = (time: number, y: Float64Array, epsilon: number): boolean => {
        if (time === times[next]) record(next++, y, epsilon);
        crossing.see(time, epsilon);
        return true;
      };
      crossings.push(crossing);
      history(start, record);
      observe(handover.time, start, course.legs[handover.leg].error(start));
      return observe;
    });
  }
  const isMatched = paths.length > 0 && matchPaths(lastOf(course.legs).model, observables, paths);

  const points = times.map((time, j): SpreadPoint => {
    const epsilonLimit = curve[j].epsilon;
    if (j >= outputs.length) return { ...sampleLaw(observables, paths, j, time), epsilonLimit };
    const law = { ...gaussianLaw(observables, outputs[j], N), epsilonLimit };
    if (!isMatched) return law;
    const matched = sampleLaw(observables, paths, j, time);
    const blocks = blocksOf(matched).flatMap((name) => [name, `${name}Std` as const]);
    return { ...law, ...Object.fromEntries(blocks.map((name) => [name, matched[name]])) };
  });
  const ofPaths = crossings.map(({ time }) => time);
  return {
    ...{ names, points, isMatched, level, leastN: leastDimension(course, lastOf(points)) },
    covariance: covarianceOf(observables, outputs, N),
    paths: handover ? { first: 0, values: paths } : null,
    escapeTimes: level === null ? null : crossingTimes(stretch, handover?.time ?? lastOf(times), ofPaths, level, side),
  };
}

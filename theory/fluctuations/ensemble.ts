import { range, sort } from "d3-array";
import { clamp, sum, tabulate } from "../../lib/arrays.js";
import { haltonNormals } from "../../lib/halton.js";
import { pulse } from "../../lib/pulse.js";
import { createRandom, type Random } from "../../lib/random.js";
import { addScaled } from "../../lib/square.js";
import { amplitudeOf } from "./amplitude.js";
import type { Course } from "./course.js";
import { isHeld, type PathSetting } from "./flow-costs.js";
import type { Moments } from "./gaussian.js";
import { type PathObserver, walkerOf } from "./path.js";
import { waysOf } from "./probe.js";
import type { Strides } from "./stride.js";

export interface EnsembleOptions extends PathSetting {
  seed: number;
  /** The paths stop at each of these. */
  times: readonly number[];
  /** As many paths as take about this many seconds, from `least` to `most`. */
  paths: { least: number; most: number; seconds: number };
  /** Those of the last leg. `times` must hold theirs, and no others after the first. */
  strides?: Strides;
  onProgress?: (fraction: number) => void;
}

/** The first paths, this many at most, tell what a path costs. */
export const FIRST_PATHS = 32;
/** Each path is one of this many candidates of about the same amplitude. With many variables, those would cost too much. */
const CANDIDATES = { count: 8, mostVariables: 100 };
/** Beyond this many directions, so few quasi-random starts are no more even than random ones. */
const EVEN_WAYS = 32;
/** The streams of random numbers below this one serve all paths. */
const FIRST_STREAM = 3;
/** This many trial paths give the spread to within a factor of two. */
const TRIALS = 8;

export const canRank = ({ size }: Course): boolean => size <= CANDIDATES.mostVariables;

export interface Ensemble {
  /** For each path. If above 1, the paths are stratified, and each batch of them comes in the order of their amplitudes. */
  candidates: number;
  /** How many paths take about this many seconds, by an estimate that is the same on every machine. */
  countWithin(seconds: number): number;
  /** Follows one more batch, so that there are `count` paths in all. `onPath` hears how many there are. */
  extend(count: number, onPath: (done: number) => void): void;
}

/** Follows sample paths from their Gaussian law at one time. `watch` is given each one's start, and returns its observer. */
export function followPaths(
  course: Course,
  from: Moments,
  { N, seed, times, paths, isRough, strides, onProgress }: EnsembleOptions,
  watch: (start: Float64Array) => PathObserver,
): Ensemble {
  const random = createRandom(seed, 1);
  const legs = course.legs.slice(from.leg);
  const hasTrial = !isRough && legs.some(({ model }) => isHeld(model, { N }));
  const walkers = legs.map((leg, index) => {
    const isLast = index === legs.length - 1;
    return walkerOf(leg, {
      N,
      times,
      random,
      isRough,
      isLast,
      ...(isLast && { strides }),
      ...(!index && { law: from }),
    });
  });
  const ways = from.time ? waysOf(from.V) : course.scatter;
  const pointAt = haltonNormals(Math.min(ways.length, EVEN_WAYS), random);
  const amplitude = strides && legs.length === 1 && canRank(course) && amplitudeOf(legs[0], from, strides, N);
  const candidates = amplitude ? CANDIDATES.count : 1;

  /** The start of the candidate with this index, and its own random numbers. */
  const candidateAt = (index: number): [Float64Array, Random] => {
    const [y, point, own] = [from.mean.slice(), pointAt(index), createRandom(seed, FIRST_STREAM + index)];
    for (let j = 0; j < ways.length; j++)
      addScaled(y, (j < point.length ? point[j] : own.normal()) / Math.sqrt(N), ways[j]);
    return [y, own];
  };
  const follow = (index: number, observerOf: typeof watch): void => {
    const [y, own] = candidateAt(index);
    const observe = observerOf(y);
    pulse();
    legs.every((leg, at) => {
      if (!at) return walkers[0].walk(y, from.time, observe, own);
      for (const [place, value] of leg.resets) y[place] = value;
      return observe(leg.from, y, leg.error(y)) && walkers[at].walk(y, leg.from, observe, own);
    });
  };
  /** The candidates that become the paths from `first` up to `end`: one at random from each few in the order of amplitudes. */
  const chosen = (first: number, end: number): number[] => {
    const indices = range(first * candidates, end * candidates);
    if (!amplitude) return indices;
    const ranked = sort(indices, (index) => amplitude.of(...candidateAt(index)));
    return tabulate(end - first, (s) => ranked[Math.floor((s + random.uniform()) * candidates)]);
  };
  const work = (): number => sum(walkers.map((walker) => walker.work()));

  if (hasTrial) {
    for (let index = 0; index < TRIALS; index++) follow(index, () => () => true);
    for (const walker of walkers) walker.endTrial();
  }
  const before = work();
  let done = 0;
  const extend = (count: number, onPath?: (done: number) => void): void => {
    for (const index of chosen(done, count)) {
      follow(index, watch);
      done++;
      onPath?.(done);
    }
  };
  const countWithin = (seconds: number): number =>
    Math.floor((1e6 * seconds) / ((work() - before) / done + (amplitude ? candidates * amplitude.cost : 0)));

  extend(Math.min(FIRST_PATHS, paths.least));
  const count = clamp(countWithin(paths.seconds), paths.least, paths.most);
  extend(count, () => onProgress?.(done / count));
  return { candidates, countWithin, extend };
}

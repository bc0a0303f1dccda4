import { haltonNormals } from "../../lib/halton.js";
import { pulse } from "../../lib/pulse.js";
import { createRandom } from "../../lib/random.js";
import { addScaled } from "../../lib/square.js";
import type { Course } from "./course.js";
import type { Moments } from "./gaussian.js";
import { isHeld } from "./held-flow.js";
import { type PathObserver, walkerOf } from "./path.js";
import { waysOf } from "./probe.js";
import type { Strides } from "./stride.js";

export interface EnsembleOptions {
  N: number;
  seed: number;
  /** The paths stop at each of these. */
  times: readonly number[];
  /** Paths are added, from `least` to `most`, until they have taken about this many seconds. */
  paths: { least: number; most: number; seconds: number };
  /** Whether only the paths' timing counts, and not their small differences at one time. */
  isRough?: boolean;
  /** Those of the last leg. `times` must hold theirs, and no others after the first. */
  strides?: Strides;
  onProgress?: (fraction: number) => void;
}

/** Paths are added this many at a time, which keeps their starts evenly spread. */
const BLOCK = 16;
/** Beyond this many directions, so few quasi-random starts are no more even than random ones. */
const EVEN_WAYS = 32;
/** This many trial paths give the spread to within a factor of two. */
const TRIALS = 8;

/** Follows sample paths from their Gaussian law at one time. `watch` is given each one's start, and returns its observer. */
export function followPaths(
  course: Course,
  from: Moments,
  { N, seed, times, paths, isRough, strides, onProgress }: EnsembleOptions,
  watch: (start: Float64Array) => PathObserver,
): void {
  const random = createRandom(seed, 1);
  const legs = course.legs.slice(from.leg);
  const hasTrial = !isRough && legs.some(({ model }) => isHeld(model));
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
  const follow = (index: number, observerOf: typeof watch): void => {
    const y = from.mean.slice();
    const point = pointAt(index);
    for (const [j, way] of ways.entries()) addScaled(y, (point[j] ?? random.normal()) / Math.sqrt(N), way);
    const observe = observerOf(y);
    pulse();
    legs.every((leg, at) => {
      if (!at) return walkers[0].walk(y, from.time, observe);
      for (const [place, value] of leg.resets) y[place] = value;
      return observe(leg.from, y, leg.error(y)) && walkers[at].walk(y, leg.from, observe);
    });
  };
  if (hasTrial) {
    for (let index = 0; index < TRIALS; index++) follow(index, () => () => true);
    for (const walker of walkers) walker.endTrial();
  }
  for (let count = 1; count <= paths.most; count++) {
    follow(count - 1, watch);
    const spent = walkers.reduce((total, walker) => total + walker.work(), 0) / (1e6 * paths.seconds);
    const done = Math.min(count / paths.least, Math.max(spent, count / paths.most));
    onProgress?.(Math.min(done, 1));
    if (done >= 1 && count % BLOCK === 0) return;
  }
}

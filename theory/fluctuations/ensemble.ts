import { haltonNormals } from "../../lib/halton.js";
import { createRandom } from "../../lib/random.js";
import { addScaled } from "../../lib/square.js";
import type { Course } from "./course.js";
import type { Moments } from "./gaussian.js";
import { isHeld } from "./held-flow.js";
import { type PathObserver, walkerOf } from "./path.js";
import { waysOf } from "./probe.js";

export interface EnsembleOptions {
  N: number;
  seed: number;
  /** The paths stop at each of these. */
  times: readonly number[];
  /** Paths are added, from `least` to `most`, until they have taken about this many seconds. */
  paths: { least: number; most: number; seconds: number };
  /** Whether only the paths' timing counts, and not their small differences at one time. */
  isRough?: boolean;
  onProgress?: (fraction: number) => void;
}

/** Paths are added this many at a time, which keeps their starts evenly spread. */
const BLOCK = 16;
/** This many trial paths give the spread to within a factor of two. */
const TRIALS = 8;

/** Follows sample paths from their Gaussian law at one time. `watch` is given each one's start, and returns its observer. */
export function followPaths(
  course: Course,
  from: Moments,
  { N, seed, times, paths, isRough, onProgress }: EnsembleOptions,
  watch: (start: Float64Array) => PathObserver,
): void {
  const random = createRandom(seed, 1);
  const legs = course.legs.slice(from.leg);
  const hasTrial = !isRough && legs.some(({ model }) => isHeld(model));
  const walkers = legs.map((leg, index) =>
    walkerOf(leg, { N, times, random, hasTrial, isLast: index === legs.length - 1, law: index ? undefined : from }),
  );
  const ways = waysOf(from.V);
  const pointAt = haltonNormals(ways.length, random);
  const follow = (index: number, observerOf: typeof watch): void => {
    const y = from.mean.slice();
    for (const [j, z] of pointAt(index).entries()) addScaled(y, z / Math.sqrt(N), ways[j]);
    const observe = observerOf(y);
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

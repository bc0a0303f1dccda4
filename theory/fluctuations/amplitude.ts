// When a path escapes depends mostly on how far its start and its early noise carry it along the unstable modes. The
// linear flow about the curve gives that amplitude for a small part of a path's cost, from the very same random numbers.
import { dot, lastOf } from "../../lib/arrays.js";
import { linearStep } from "../../lib/ode/linear-step.js";
import type { Random } from "../../lib/random.js";
import { addApplied, addScaled, identity, product, type Square } from "../../lib/square.js";
import type { Leg } from "./course.js";
import { type GridPoint, walkCurve } from "./curve.js";
import type { Moments } from "./gaussian.js";
import { exampleCost, noiseAdder } from "./noise.js";
import { probe } from "./probe.js";
import { type Strides, stridePairs } from "./stride.js";

export interface Amplitude {
  /** The squared amplitude of the path that begins at `start`, and whose strides draw from `random`. */
  of(start: Float64Array, random: Random): number;
  /** About how many microseconds that takes. */
  cost: number;
}

/** In e-folds of the escape: noise later than the first adds 2% to the variance, and in the second the stable modes fade. */
const FOLDS = { noisy: 2, quiet: 3 };

/** For paths that begin in this leg, with the law `from`. */
export function amplitudeOf(leg: Leg, from: Moments, { times, escapeRate }: Strides, N: number): Amplitude {
  const { size, flow, cheapFlow = flow } = leg.system;
  const ends = times.filter((time, j) => j < 2 || time <= times[0] + FOLDS.noisy / escapeRate);
  const points: GridPoint[] = [];
  walkCurve({ ...leg, from: from.time, to: lastOf(ends), stops: [lastOf(ends)] }, from.mean, ends, (point) => {
    if (point.time === from.time || ends.includes(point.time)) points.push(point);
    return true;
  });
  const none = new Float64Array(size * size);
  const stepAt = (point: GridPoint, h: number) =>
    linearStep(probe((at, out) => cheapFlow(at, out, point.time), size, point, identity(size)).gradients(), none, h);

  // From the end backwards: what a deviation becomes, and what the force of each stride does.
  let growth = stepAt(lastOf(points), FOLDS.quiet / escapeRate).Phi;
  const forces: { point: GridPoint; h: number; effect: Square }[] = [];
  for (let j = points.length - 1; j > 0; j--) {
    const h = points[j].time - points[j - 1].time;
    const { Phi, Psi } = stepAt(points[j], h);
    if (points[j].time > times[0]) forces.unshift({ point: points[j], h, effect: product(growth, Psi) });
    growth = product(growth, Phi);
  }

  const [addNoise, pairs] = [noiseAdder(leg), stridePairs(leg.model)];
  const force = new Float64Array(size);
  return {
    of(start, random) {
      const grown = addApplied(growth, addScaled(start.slice(), -1, from.mean));
      for (const { point, h, effect } of forces) {
        addNoise(force.fill(0), { at: point.y, time: point.time, variance: 1 / (N * h), pairs }, random);
        addApplied(effect, force, grown);
      }
      return dot(grown, grown) || 0;
    },
    cost: 0.4 * size + forces.length * (2 * pairs * exampleCost(leg) + 0.001 * size * size),
  };
}

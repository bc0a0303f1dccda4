// While runs stay near the curve they are Gaussian, with the covariance V/N and a mean that is shifted by b/N:
//
//   dV/dt = A V + V Aᵀ + D        db/dt = A b + ½ f''[V]        A = ∂f/∂y
//
// The shift is the first effect of the next order, so its size against the spread says when this picture ends.
import { dot, highest, tabulate } from "../../lib/arrays.js";
import { linearStep } from "../../lib/ode/linear-step.js";
import { createRateGauge } from "../../lib/ode/stiffness.js";
import { addApplied, addScaled, bilinear, congruent, identity, product, rowOf, type Square } from "../../lib/square.js";
import type { Course, Leg } from "./course.js";
import { type GridPoint, walkCurve } from "./curve.js";
import { diffusionOf, type Need } from "./diffusion.js";
import { probe } from "./probe.js";
import { leastError } from "./resolution.js";

/** The law of the variables at one time. */
export interface Moments {
  time: number;
  /** The index of the leg. */
  leg: number;
  mean: Float64Array;
  scale: Float64Array;
  /** N times the covariance. */
  V: Square;
  /** How a deviation at the output time before this one has grown. */
  Phi: Square;
  epsilon: number;
  epsilonStd: number;
  /** ∂ε_g/∂y. */
  gradient: Float64Array;
}

export interface GaussianStretch {
  /** At the first output times, as far as the picture holds. */
  outputs: Moments[];
  /** The mean and the spread of ε_g on a fine grid. */
  errors: Pick<Moments, "time" | "epsilon" | "epsilonStd">[];
  /** Where sample paths take over, a while before the picture ends. Missing if it holds to the end. */
  handover?: Moments;
}

/** The picture ends at this ratio of shift to spread. A term a χ² of that mean adds at most 1% to the spread. */
const MOST_SHIFT = 0.1;
/** Paths start from a Gaussian, so they do at this smaller ratio, and have found their true shape when they are needed. */
const HANDOVER_SHIFT = 0.05;
/** A variable whose √V is below this share of its scale does not fluctuate. */
const STILL = 1e-6;

/** The Gaussian picture costs the cube of the number of variables, so beyond this many the paths do all. */
export const MOST_GAUSSIAN_VARIABLES = 160;

/**
 * Over a relaxation time, D may add this share of the variance of ε_g wrongly, if its points were independent.
 * Quasi-random ones do several times better.
 */
const ERROR_OF_D = 0.05;

/** A rough stretch lets D err by this many times as much. */
const ROUGH = 2;

interface Coefficients {
  time: number;
  A: Square;
  D: Square;
}

const between = (a: Square, b: Square, share: number): Square => a.map((value, at) => value + share * (b[at] - value));

/**
 * The variance of ε_g can be far below those of its terms, and then rests on rare examples. It forgets its noise at
 * `rate` at most, and the errors of the nodes within that memory average out.
 */
function needAt(leg: Leg, point: GridPoint, V: Square, gap: number, rate: number): Need | undefined {
  if (!gap || point.epsilon <= leastError(leg.model)) return undefined;
  const gradient = probe((at, out) => out.fill(leg.error(at)), 1, point, V).gradients();
  const allowed = (ERROR_OF_D * bilinear(gradient, V, gradient) * rate) / Math.sqrt(Math.min(1, gap * rate));
  return allowed > 0 ? { gradient, allowed } : undefined;
}

/** The function that finds A and D at a node, which is a time `gap` from the one before. */
function coefficientsOf(leg: Leg, looseness: number): (point: GridPoint, V: Square, gap: number) => Coefficients {
  const { system, noise } = leg;
  const gauge = createRateGauge(system);
  const diffusion = diffusionOf(noise, system.size, looseness);
  return (point, V, gap) => {
    const { time, y } = point;
    const fastest = gauge(y, time);
    const D = diffusion(y, time, gap * fastest, needAt(leg, point, V, gap, fastest + 1 / time));
    const ways = addScaled(V.slice(), fastest && 1 / fastest, D);
    return { time, D, A: probe((at, out) => system.flow(at, out, time), y.length, point, ways).gradients() };
  };
}

/** The law at the start. */
function startingMoments({ size, start, scatter, legs }: Course): Moments {
  const V = new Float64Array(size * size);
  for (const way of scatter)
    for (const [i, entry] of way.entries()) if (entry) addScaled(rowOf(V, i, size), entry, way);
  const [scale, gradient] = [new Float64Array(size).fill(1), new Float64Array(size)];
  return {
    time: 0,
    leg: 0,
    mean: start,
    scale,
    V,
    Phi: identity(size),
    epsilon: legs[0].error(start),
    epsilonStd: 0,
    gradient,
  };
}

/** Follows the Gaussian picture from the start for as long as it holds at this N. */
function gaussianStretch(course: Course, N: number, times: readonly number[], looseness: number): GaussianStretch {
  const { size } = course;
  const stretch: GaussianStretch = { outputs: [], errors: [] };
  let calm = startingMoments(course);
  let { V, Phi } = calm;
  let b: Float64Array = new Float64Array(size);
  let y = course.start;
  // Stable and unstable modes shift ε_g in opposite ways, so its shift counts from the farthest value that it has had.
  let swing = { low: 0, high: 0 };

  /** Records a point, unless the picture has ended there. */
  const record = (leg: Leg, point: GridPoint): boolean => {
    const { time, scale } = point;
    const error = probe((at, out) => out.fill(leg.error(at)), 1, point, V);
    const isResolved = point.epsilon > leastError(leg.model);
    const gradient = isResolved ? error.gradients() : new Float64Array(size);
    const shift = isResolved ? dot(gradient, b) + error.curvature[0] : 0;
    const spread = Math.sqrt(Math.max(0, bilinear(gradient, V, gradient)));
    const ofVariables = tabulate(
      size,
      (i) => Math.abs(b[i]) / (Math.sqrt(Math.abs(V[i * size + i])) + STILL * scale[i]),
    );
    // Noise that multiplies ε_g skews it without shifting its mean, as a shift of spread²/2ε_g would.
    const skew = isResolved ? spread / (2 * point.epsilon) : 0;
    const relative = shift / (spread + STILL * point.epsilon) || 0;
    swing = { low: Math.min(swing.low, relative), high: Math.max(swing.high, relative) };
    const ratio = highest([relative - swing.low, swing.high - relative, skew, ...ofVariables]) / Math.sqrt(N);
    if (!(ratio <= MOST_SHIFT)) return false;
    const errors = { time, epsilon: point.epsilon + shift / N, epsilonStd: spread / Math.sqrt(N) };
    const mean = addScaled(point.y.slice(), 1 / N, b);
    const moments = { ...errors, leg: course.legs.indexOf(leg), mean, scale, V, Phi, gradient };
    stretch.errors.push(errors);
    if (time === times[stretch.outputs.length]) {
      stretch.outputs.push(moments);
      Phi = identity(size);
    }
    if (ratio <= HANDOVER_SHIFT) calm = { ...moments, Phi };
    return true;
  };

  for (const leg of course.legs) {
    const kept = identity(size);
    y = y.slice();
    for (const [place, value] of leg.resets) [y[place], kept[place * size + place]] = [value, 0];
    [V, Phi, b] = [congruent(kept, V), product(kept, Phi), addApplied(kept, b)];

    const coefficientsAt = coefficientsOf(leg, looseness);
    const { flow, cheapFlow = flow } = leg.system;
    const sourceAt = (point: GridPoint): Float64Array =>
      probe((at, out) => cheapFlow(at, out, point.time), size, point, V).curvature;
    let node: Coefficients | undefined;
    let last: Coefficients & { source: Float64Array };
    let waiting: GridPoint[] = [];
    let holds = true;

    /** Half of the step has the coefficients of each end, so that fast modes have those of the time that is reported. */
    const advance = (point: GridPoint, { A, D }: Omit<Coefficients, "time">): boolean => {
      const { time } = point;
      const [first, second] = [last, { A, D }].map((end) => linearStep(end.A, end.D, (time - last.time) / 2));
      for (const half of [first, second])
        [V, Phi] = [addScaled(congruent(half.Phi, V), 1, half.W), product(half.Phi, Phi)];
      if (!V.every(Number.isFinite)) return false;
      const source = sourceAt(point);
      b = addApplied(first.Phi, b, addApplied(first.Psi, last.source));
      b = addApplied(second.Phi, b, addApplied(second.Psi, source));
      last = { time, A, D, source };
      return record(leg, point);
    };
    walkCurve(leg, y, times, (point) => {
      y = point.y;
      waiting.push(point);
      if (!point.isNode) return true;
      const before = node;
      const after = coefficientsAt(point, V, before ? point.time - before.time : 0);
      if (before) {
        holds = waiting.every((at) => {
          const share = (at.time - before.time) / (after.time - before.time);
          return advance(at, { A: between(before.A, after.A, share), D: between(before.D, after.D, share) });
        });
      } else {
        last = { ...after, source: sourceAt(point) };
        holds = record(leg, point);
      }
      [node, waiting] = [after, []];
      return holds;
    });
    if (!holds) return { ...stretch, handover: calm };
  }
  return stretch;
}

/** The Gaussian stretch, or none if the paths must do all. If it `isRough`, its spreads are good to about 2%. */
export function stretchOf(
  course: Course,
  N: number,
  times: readonly number[],
  { allPaths, isRough }: { allPaths?: boolean; isRough?: boolean },
): GaussianStretch {
  return allPaths || course.size > MOST_GAUSSIAN_VARIABLES
    ? { outputs: [], errors: [], handover: startingMoments(course) }
    : gaussianStretch(course, N, times, isRough ? ROUGH : 1);
}

import { InputError } from "../../lib/errors.js";
import { shortMean } from "../../lib/short-mean.js";
import { type TwoPoint, unitKernel } from "./unit-kernel.js";

/** k(c) = ⟨g(x) g(y)⟩ − ⟨g⟩² at unit variances and correlation c, and h(c) = k(c) − k'(0) c, its nonlinear part. */
export interface Kernel {
  /** k'(0). */
  linear: number;
  /** h(1), the plateau at K = ∞. It is 0 for a linear activation. */
  plateau: number;
  /** The relative rounding error of a quantity made of h. */
  rounding: number;
  /** Whether h(c) = h(1) c², as for x + x². Rotating the students among themselves then costs nothing. */
  quadratic: boolean;
  /** Whether k(−c) = k(c), so that a student and its negative are the same function. */
  even: boolean;
  h(c: number): number;
  slope(c: number): number;
  curvature(c: number): number;
  /** (k'(b) − k'(a))/(b − a), also where a and b are close or equal. */
  meanCurvature(a: number, b: number): number;
  /** h'(c)/c, where `gap` is 1 − |c|. */
  chord(c: number, gap: number): number;
  /** h(1) − h(c) at c = side·(1 − gap), accurate relative to a small gap. */
  drop(gap: number, side?: number): number;
}

/** A difference is integrated from the derivative where the interval is narrow and its two terms cancel. */
const NARROW = 0.04;
const CANCELS = 0.02;
/** Shares of the variance. With a smaller linear part nothing leads to the plateau; a smaller nonlinear one is mostly rounding. */
const LEAST_LINEAR = 1e-9;
const LEAST_NONLINEAR = 1e-6;
/** Each stage that combines a few averages may gather this many times their rounding. */
const MARGIN = 10;
/** The step at which k'''(0) is read: the term in c³ of k'' is cancelled, and that in c⁵ is then rounding. */
const CUBIC_STEP = 1e-3;

/** Whether ⟨x g(x)⟩ ≠ 0. */
export function hasLinearPart(averages: TwoPoint): boolean {
  const [k, slope] = unitKernel(averages);
  return slope(0) > LEAST_LINEAR * k(1);
}

/** The kernel of an activation. Refuses one whose free energy the solvers do not cover. */
export function kernelOf(averages: TwoPoint, needsLinearPart = true): Kernel {
  const [k, slope, curvature] = unitKernel(averages);
  const [variance, linear] = [k(1), slope(0)];
  if (needsLinearPart && !hasLinearPart(averages)) {
    throw new InputError(
      "activation: has no linear part, ⟨x g(x)⟩ = 0, as with an even function. This theory needs one: it is what draws the student to the plateau, from which the branches are followed.",
    );
  }
  const floor = MARGIN * averages.rounding * variance;
  const significant = (value: number): number => (Math.abs(value) > floor ? value : 0);
  const h = (c: number): number => k(c) - linear * c;
  const plateau = significant(h(1));
  if (plateau !== 0 && plateau < LEAST_NONLINEAR * variance) {
    throw new InputError(
      "activation: is so nearly linear that rounding hides its transition. Its nonlinear part must carry at least 1e-6 of its variance.",
    );
  }
  const oddPart = significant(plateau - h(-1));
  const curvatureAtZero = significant(curvature(0));

  function meanCurvature(a: number, b: number): number {
    if (a === b) return a === 0 ? curvatureAtZero : curvature(a);
    const start = slope(a);
    const end = slope(b);
    if (Math.abs(b - a) > NARROW || Math.abs(end - start) > CANCELS * Math.abs(start)) return (end - start) / (b - a);
    return shortMean(curvature, a, b);
  }

  function drop(gap: number, side = 1): number {
    if (plateau === 0) return 0;
    const offset = side > 0 ? 0 : oddPart;
    const direct = plateau - h(side * (1 - gap));
    if (gap > NARROW ** 2 || Math.abs(direct - offset) > 0.1 * CANCELS * variance) return direct;
    // With 1 − |c| = gap·s², the square root that a kink puts in k' is smooth in s.
    return offset + side * gap * shortMean((s) => 2 * s * (slope(side * (1 - gap * s * s)) - linear), 0, 1);
  }

  const rounding = (MARGIN * floor) / (plateau || variance);
  // No power of c has a negative coefficient in k, so k'' is constant if it is the same at two places.
  const quadratic = curvature(0.5) - curvature(0) <= rounding * plateau;
  const chord = (c: number): number => meanCurvature(0, c);
  const even = significant(variance - k(-1)) === 0;
  return { linear, plateau, rounding, quadratic, even, h, slope, curvature, meanCurvature, chord, drop };
}

/** Whether k'''(0) > 0, which makes the transition first order at K = ∞. */
export function hasCubicTerm({ curvature, plateau, rounding }: Kernel): boolean {
  const odd = (c: number): number => curvature(c) - curvature(-c);
  return 8 * odd(CUBIC_STEP) - odd(2 * CUBIC_STEP) > MARGIN * rounding * plateau;
}

// The solver's tolerance that gives a curve its stated accuracy.
import { clamp, dot, highest } from "../../lib/arrays.js";
import type { Tolerance } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { fieldModel } from "../model/parts.js";

/** The relative tolerance is `perK`/(K − 1) within these bounds, and the floor never goes below rounding. */
const TOLERANCE = { perK: 5e-8, least: 1e-12, most: 2.5e-8, floor: 2e-13, rounding: 4e-15 };
/** The stated accuracy of ε_g, and how many steps' errors may add up within it. */
export const ACCURACY = { relative: 1e-6, absolute: 1e-11, steps: 12 };
/** The overlaps of a student and its teacher that ε_g feels, counted by their weight in it. */
const OWN_OVERLAPS = 1.5;
/** Below this share of ⟨g'²⟩ in the variance of g', units are nearly linear. */
const NEARLY_LINEAR = 0.1;

/**
 * About how much a small ε_g changes with the overlaps, in units of their scales: Σ a² T ⟨g'²⟩, or 1 if that is more.
 * Nearly linear students learn together until ε_g is small, so that the errors of all their pairs add up.
 */
function sensitivity(model: Model): number {
  const { K, M, a, T, teacherBias, averages } = fieldModel(model);
  const variance = Array.isArray(T) ? highest(T.map((row, n) => row[n])) : T.diagonal;
  const bias = Array.isArray(teacherBias) ? 0 : teacherBias;
  const [meanSquare, squaredMean] = [variance, 0].map((covariance) => {
    const slopes = { J: 0.5, H: 0.5 };
    averages.teachers.slopes(variance, variance, covariance, slopes, bias, bias);
    return slopes.J;
  });
  const together = clamp((NEARLY_LINEAR * meanSquare) / Math.abs(meanSquare - squaredMean) || 1, 1, K);
  return Math.max(1, OWN_OVERLAPS * (Array.isArray(a) ? dot(a, a) : M * a * a) * variance * meanSquare) * together;
}

/**
 * `looseness` multiplies the whole tolerance, and `slack` its relative parts. The drop after the plateau is about K times
 * as fast as the escape, so the escape needs K times the accuracy. A small ε_g needs small errors even while the state
 * drifts far along a direction that ε_g does not see, and `ceilingAt` gives that bound.
 */
export function toleranceOf(
  model: Model,
  looseness: number,
  slack = 1,
): { tolerance: Tolerance; ceilingAt(epsilon: number): number } {
  const scale = looseness / sensitivity(model);
  return {
    tolerance: {
      relative: looseness * slack * clamp(TOLERANCE.perK / (model.K - 1), TOLERANCE.least, TOLERANCE.most),
      floor: Math.max(scale * TOLERANCE.floor, TOLERANCE.rounding),
    },
    ceilingAt: (epsilon) => (scale * (slack * ACCURACY.relative * epsilon + ACCURACY.absolute)) / ACCURACY.steps,
  };
}

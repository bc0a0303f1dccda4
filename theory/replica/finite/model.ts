// From an experiment to the setting of the theory, within its limits.

import { highest, linspace } from "../../../lib/arrays.js";
import { InputError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { type ActivationInput, resolveActivation } from "../../activations/index.js";
import { checkMatchedTeacher } from "../../equilibrium/setting.js";
import { isSign, SIGN } from "../../equilibrium/sign.js";
import { unitKernel } from "../../equilibrium/unit-kernel.js";
import { single, valuesOf } from "../../experiment/access.js";
import type { Experiment } from "../../experiment/schema.js";
import type { Setting } from "./setting.js";
import type { Shape } from "./unit.js";

/** The grids grow with K, with β, and with the mismatch β·noise². Past the other limits the averages are lost in rounding. */
export const FINITE_LIMITS = {
  K: 6,
  beta: [1e-3, 100],
  alpha: [1e-3, 1e6],
  alphaBeta: 1e4,
  mismatch: 10,
  sharpness: 8,
};

/** Shares of the variance: a smaller linear part is rounding, and a smaller nonlinear one is lost in the quadrature. */
const [LEAST_LINEAR, LEAST_NONLINEAR] = [1e-9, 1e-3];
/** Fields are probed for bends in this range and at this step. */
const PROBE = { reach: 5, step: 1 / 64 };

function shapeOf(input: ActivationInput): Shape {
  if (isSign(input)) {
    const [k, kSlope, kCurvature] = unitKernel(SIGN);
    const traits = {
      hasJumps: true,
      nonlinear: 1 - 2 / Math.PI,
      hasLinearPart: true,
      isLinear: false,
      isQuadratic: false,
    };
    return { g: Math.sign, cuts: [0], sharpness: 0, parity: "odd", k, kSlope, kCurvature, ...traits };
  }
  const { value, slope, kinks, parity, linear, averages } = resolveActivation(input);
  const [k, kSlope, kCurvature] = unitKernel(averages);
  const nonlinear = Math.max(0, k(1) - kSlope(0));
  if (!linear && nonlinear < LEAST_NONLINEAR * k(1)) {
    throw new InputError(
      `activation: is so nearly linear that the quadrature hides its transition. At a finite K its nonlinear part must carry at least ${LEAST_NONLINEAR} of its variance.`,
    );
  }
  const { reach, step } = PROBE;
  const xs = linspace(-reach, reach, (2 * reach) / step + 1).filter((x) =>
    kinks.every((at) => Math.abs(x - at) > step),
  );
  const bend = highest(xs.map((x) => Math.abs(slope(x + step / 2) - slope(x - step / 2)) / step));
  const sharpness = bend / highest(xs.map((x) => Math.abs(slope(x))));
  const cuts = kinks.toSorted((a, b) => a - b);
  return {
    g: value,
    cuts,
    hasJumps: false,
    sharpness,
    parity,
    ...{ k, kSlope, kCurvature },
    nonlinear,
    hasLinearPart: kSlope(0) > LEAST_LINEAR * k(1),
    isLinear: linear,
    // No power of c has a negative coefficient in k, so k'' is constant if it is the same at two places.
    isQuadratic: kCurvature(0.5) - kCurvature(0) < LEAST_LINEAR * k(1),
  };
}

/** Why K, β, α or the noise is past the limits, as a message that names the key. Undefined if none is. */
export function pastLimits(K: number, beta: number, noise: number, alphas: readonly number[]): string | undefined {
  const isOutside = (value: number, [low, high]: number[]): boolean => !(value >= low && value <= high);
  const range = (ends: number[]): string => ends.map((end) => formatNumber(end)).join(" and ");
  if (K > FINITE_LIMITS.K) {
    return `K: must be at most ${FINITE_LIMITS.K} in the replica theory at a finite K. Leave it out for the limit K → ∞.`;
  }
  if (isOutside(beta, FINITE_LIMITS.beta)) {
    const remedy = beta < 1 ? "For the limit β → 0, use equilibrium." : "Leave K out for the limit K → ∞, at any β.";
    return `beta: must lie between ${range(FINITE_LIMITS.beta)} at a finite K. ${remedy}`;
  }
  if (beta * noise ** 2 > FINITE_LIMITS.mismatch) {
    return `beta, noise: β·noise² must be at most ${FINITE_LIMITS.mismatch} at a finite K, not ${formatNumber(beta * noise ** 2)}. With this noise, β can be up to ${formatNumber(FINITE_LIMITS.mismatch / noise ** 2)}, and the Bayes point is at ${formatNumber(noise ** -2)}.`;
  }
  if (alphas.some((alpha) => isOutside(alpha, FINITE_LIMITS.alpha))) {
    return `alpha: must lie between ${range(FINITE_LIMITS.alpha)} at a finite K.`;
  }
  if (alphas.some((alpha) => alpha * beta > FINITE_LIMITS.alphaBeta)) {
    return `alpha, beta: αβ must be at most ${formatNumber(FINITE_LIMITS.alphaBeta)} at a finite K, where ε_g is already near 1/(2αβ).`;
  }
  return undefined;
}

/** The setting at one β of an experiment with a finite K. */
export function finiteSetting(experiment: Experiment, beta: number): Setting {
  const [K, { noise }] = [single(experiment, "K"), experiment];
  const refusal = pastLimits(K, beta, noise, valuesOf(experiment, "alpha"));
  if (refusal) throw new InputError(refusal);
  checkMatchedTeacher(experiment);
  const shape = shapeOf(experiment.activation);
  if (shape.sharpness > FINITE_LIMITS.sharpness) {
    throw new InputError(
      `activation: bends too sharply for the replica theory at a finite K: max |g''|/max |g'| must be at most ${FINITE_LIMITS.sharpness}. Use a kink, or sign.`,
    );
  }
  return { K, beta, noise, shape };
}

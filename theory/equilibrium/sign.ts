// sign(x) has no slope to learn by, so the on-line theory refuses it. Equilibrium needs only its kernel.

import type { PairAverages } from "../activations/activation.js";
import type { ActivationInput } from "../activations/index.js";
import { fold } from "../experiment/values.js";
import { type Kernel, kernelOf } from "./kernel.js";
import type { TwoPoint } from "./unit-kernel.js";

const LINEAR = 2 / Math.PI;

const pair: PairAverages = {
  covariance: (p, q, c) => LINEAR * Math.asin(Math.max(-1, Math.min(1, c / Math.sqrt(p * q)))),
  slopes(p, q, c, out) {
    out.J = LINEAR / Math.sqrt(p * q - c * c);
    out.H = (-out.J * c) / p;
  },
  curvature: (p, q, c) => (LINEAR * c) / (p * q - c * c) ** 1.5,
};

export const SIGN: TwoPoint = {
  ...{ studentMean: () => 0, teacherMean: () => 0 },
  ...{ students: pair, mixed: pair, teachers: pair, rounding: Number.EPSILON },
};

export const isSign = (input: ActivationInput): boolean =>
  typeof input === "string" && /^\\?(sign|sgn)(\(x\))?$/.test(fold(input));

/** k' is infinite at ±1, so these take 1 − |c| from the gap. */
export function signKernel(): Kernel {
  const kernel = kernelOf(SIGN);
  const drop = (gap: number): number => LINEAR * (2 * Math.asin(Math.sqrt(gap / 2)) - gap);
  return {
    ...kernel,
    drop: (gap, side = 1) => (side > 0 ? drop(gap) : 2 * kernel.plateau - drop(gap)),
    chord(c, gap) {
      const sine = Math.sqrt(gap * (2 - gap));
      return (LINEAR * c) / (sine * (1 + sine));
    },
  };
}

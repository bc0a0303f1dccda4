import { erf as errorFunction } from "../../lib/erf.js";
import { type Activation, closedForm, GENERIC, type PairAverages } from "./activation.js";
import { determinant, erfBiased } from "./erf-biased.js";
import { erfFourPoint, erfSums } from "./erf-kernel/sums.js";

const pair: PairAverages = {
  covariance: (p, q, c) => (2 / Math.PI) * Math.asin(c / Math.sqrt((1 + p) * (1 + q))),
  slopes(p, q, c, out) {
    const J = 2 / Math.PI / Math.sqrt(determinant(p, q, c));
    out.J = J;
    out.H = (-J * c) / (1 + p);
  },
  curvature: (p, q, c) => ((2 / Math.PI) * c) / determinant(p, q, c) / Math.sqrt(determinant(p, q, c)),
};

/** g(x) = shift + erf(x/√2). */
function erfActivation(name: string, shift: number): Activation {
  return {
    name,
    value: (x) => shift + errorFunction(x * Math.SQRT1_2),
    slope: (x) => Math.sqrt(2 / Math.PI) * Math.exp(-0.5 * x * x),
    ...GENERIC,
    parity: shift ? "neither" : "odd",
    averages: {
      ...closedForm(
        () => shift,
        pair,
        (fields, out) => erfFourPoint(fields, shift, out),
      ),
      sums: erfSums,
    },
    biasedAverages: erfBiased(shift),
  };
}

export const erf = erfActivation("erf", 0);
export const shiftedErf = erfActivation("shifted-erf", 1);

import { dot } from "../../lib/arrays.js";
import { type Activation, closedForm, type Fields, GENERIC, type PairAverages } from "./activation.js";

const pair: PairAverages = {
  covariance: (_p, _q, c) => c,
  slopes(_p, _q, _c, out, _m, n = 0) {
    out.J = 1;
    out.H = 0;
    out.L = n;
  },
  curvature: () => 0,
};

/** Σ_ab W_ab (Σ_ab + β_a β_b). */
function squaredError({ size, sigma, means, weights }: Fields): number {
  let total = 0;
  for (let a = 0; a < size; a++) {
    for (let b = 0; b < size; b++) total += weights[a * size + b] * (sigma[a * size + b] + means[a] * means[b]);
  }
  return total;
}

export const linear: Activation = {
  name: "linear",
  value: (x) => x,
  slope: () => 1,
  ...GENERIC,
  homogeneous: true,
  linear: true,
  parity: "odd",
  averages: closedForm(
    () => 0,
    pair,
    ({ sigma, weights }, out) => out.fill(dot(weights, sigma)),
  ),
  biasedAverages: closedForm(
    (_variance, mean = 0) => mean,
    pair,
    (fields, out) => out.fill(squaredError(fields)),
  ),
};

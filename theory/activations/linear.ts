import { dot } from "../../lib/arrays.js";
import { type Activation, closedForm, GENERIC, type PairAverages } from "./activation.js";

const pair: PairAverages = {
  covariance: (_p, _q, c) => c,
  slopes(_p, _q, _c, out) {
    out.J = 1;
    out.H = 0;
  },
  curvature: () => 0,
};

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
};

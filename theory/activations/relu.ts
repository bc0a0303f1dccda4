import { clamp } from "../../lib/arrays.js";
import { type Activation, closedForm, GENERIC, type PairAverages } from "./activation.js";
import { leakyFourPoint, MOST_FIELDS } from "./leaky/four-point.js";

const TURN = 2 * Math.PI;
/** max(x, 0) = (x + |x|)/2 */
const LINES = { odd: 0.5, even: 0.5 };
const correlation = (s: number, c: number): number => (s > 0 ? clamp(c / s, -1, 1) : 0);
const sine = (rho: number): number => Math.sqrt((1 - rho) * (1 + rho));

// With s = √(pq) and ρ = cos θ = c/s: I = s (sin θ + (π − θ) ρ)/2π.
const pair: PairAverages = {
  covariance(p, q, c) {
    const s = Math.sqrt(p * q);
    const rho = correlation(s, c);
    return (s * rho * (Math.acos(-rho) - rho / (1 + sine(rho)))) / TURN;
  },
  slopes(p, q, c, out) {
    const s = Math.sqrt(p * q);
    const rho = correlation(s, c);
    out.J = Math.acos(-rho) / TURN;
    out.H = (s * sine(rho)) / (TURN * p);
  },
  curvature(p, q, c) {
    const s = Math.sqrt(p * q);
    return 1 / (TURN * s * sine(correlation(s, c)));
  },
};

export const relu: Activation = {
  name: "relu",
  value: (x) => Math.max(x, 0),
  slope: (x) => (x >= 0 ? 1 : 0),
  ...GENERIC,
  kinks: [0],
  homogeneous: true,
  averages: closedForm((variance) => Math.sqrt(variance / TURN), pair, leakyFourPoint(LINES, LINES), MOST_FIELDS),
};

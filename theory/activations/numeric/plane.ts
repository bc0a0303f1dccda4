import { clamp, tabulate } from "../../../lib/arrays.js";

import type { Fields } from "../activation.js";

/** Each field as α u + β v + a residual, where the standard normal u and v span the fields x_i and x_k. */
export interface Plane {
  alpha: number[];
  beta: number[];
  /** The covariance of two residuals. */
  residual(a: number, b: number): number;
  /** Whether x_i and x_k are parallel, so that there is no v. */
  flat: boolean;
}

/** u and v lie along the sum and the difference of the two fields, so that neither field is constant along u. */
export function planeOf({ size, sigma }: Fields, i: number, k: number): Plane {
  const unit = (m: number): number[] => {
    const deviation = Math.sqrt(sigma[m * size + m]);
    return tabulate(size, (a) => (deviation > 0 ? sigma[m * size + a] / deviation : 0));
  };
  const [live, other] = sigma[i * size + i] > 0 ? [i, sigma[k * size + k] > 0 ? k : i] : [k, k];
  const [first, second] = [unit(live), unit(other)];
  const rho = first[other] / Math.sqrt(sigma[other * size + other]) || 0;
  const sign = rho < -0.6 ? -1 : 1;
  const flat = !(1 - sign * rho > 1e-14 && live !== other);
  const alpha = first.map((part, a) => (part + sign * second[a]) / Math.sqrt(2 + 2 * sign * rho));
  const beta = first.map((part, a) => {
    // An error in Σ is magnified when the two fields are nearly parallel.
    const room = Math.sqrt(Math.max(0, 1.001 * sigma[a * size + a] - alpha[a] ** 2));
    return flat ? 0 : clamp((part - sign * second[a]) / Math.sqrt(2 - 2 * sign * rho), -room, room);
  });
  const residual = (a: number, b: number): number =>
    a === i || a === k || b === i || b === k ? 0 : sigma[a * size + b] - alpha[a] * alpha[b] - beta[a] * beta[b];
  return { alpha, beta, residual, flat };
}

import { clamp, matrix, tabulate } from "../../../lib/arrays.js";
import type { Averages } from "../activation.js";
import { reluFourPoint } from "../relu-four-point.js";
import type { Shape } from "./shape.js";
import { isHomogeneous } from "./traits.js";

/** g(x) = odd · x + even · |x|. */
export interface Leaky {
  odd: number;
  even: number;
}

/** The two coefficients, if g is two straight lines that meet at the origin. */
export function asLeaky(shape: Shape): Leaky | undefined {
  if (!isHomogeneous(shape)) return undefined;
  const [left, right] = [shape.value(-1), shape.value(1)];
  return { odd: (right - left) / 2, even: (right + left) / 2 };
}

/**
 * The exact η² term of such functions. With s the sign of a field, only products with an even number of s and |z| have
 * an average. Those with two follow from Stein's lemma, and the one with four is what remains of ReLU's term.
 */
export function leakyFourPoint(student: Leaky, teacher: Leaky): Averages["fourPoint"] {
  return (fields, out) => {
    const { size, students, sigma, weights, pairs } = fields;
    const g = tabulate(size, (a) => (a < students ? student : teacher));
    const deviation = tabulate(size, (a) => Math.sqrt(Math.max(0, sigma[a * size + a])));
    // √(pq), not √p √q, so that a field's correlation with itself is exactly 1: the arcsine magnifies a rounding to 1e-8.
    const norms = (a: number, b: number): number => Math.sqrt(sigma[a * size + a] * sigma[b * size + b]);
    const rho = matrix(size, size, (a, b) => clamp(sigma[a * size + b] / norms(a, b) || 0, -1, 1));
    const sine = rho.map((row) => row.map((value) => Math.sqrt((1 - value) * (1 + value))));
    const signs = rho.map((row) => row.map((value) => (2 / Math.PI) * Math.asin(value)));
    const evens = weights.map((weight, ab) => weight * g[Math.floor(ab / size)].even * g[ab % size].even);
    reluFourPoint({ ...fields, weights: evens }, out);
    pairs.forEach(([i, k], pair) => {
      const { odd, even } = student;
      let total = 16 * even * even * out[pair];
      for (let a = 0; a < size; a++) {
        for (let b = 0; b < size; b++) {
          const [covariance, scale] = [sigma[a * size + b], (2 / Math.PI) * deviation[a] * deviation[b]];
          const sums = (1 - rho[i][k]) * (rho[a][i] + rho[a][k]) * (rho[b][i] + rho[b][k]);
          const differences = (1 + rho[i][k]) * (rho[a][i] - rho[a][k]) * (rho[b][i] - rho[b][k]);
          const turn = i !== k && sine[i][k] > 0 ? (sums - differences) / (2 * sine[i][k]) : 0;
          // ⟨|z_a| |z_b|⟩, ⟨s_i s_k z_a z_b⟩ and ⟨(s_i + s_k) z_a |z_b|⟩, which also stands for its mirror image.
          const moduli = covariance * signs[a][b] + scale * sine[a][b];
          const signed = covariance * signs[i][k] + scale * turn;
          const mixed =
            covariance * (signs[i][b] + signs[k][b]) + scale * (rho[a][i] * sine[i][b] + rho[a][k] * sine[k][b]);
          const [odds, inRelu] = [g[a].odd * g[b].odd, even * even * g[a].even * g[b].even];
          total +=
            weights[a * size + b] *
            ((odd * odd * odds - inRelu) * covariance +
              (odd * odd * g[a].even * g[b].even - inRelu) * moduli +
              (even * even * odds - inRelu) * signed +
              2 * (odd * even * g[a].odd * g[b].even - inRelu) * mixed);
        }
      }
      out[pair] = total;
    });
  };
}

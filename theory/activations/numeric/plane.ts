import { dot, matrix, tabulate } from "../../../lib/arrays.js";
import { pivotedCholesky } from "../../../lib/cholesky.js";
import type { Fields } from "../activation.js";

/** Each field as α u + β v + a residual, where the standard normal u and v span the fields x_i and x_k. */
export interface Plane {
  alpha: number[];
  beta: number[];
  /** The covariance of the residuals, by rows. */
  residuals: number[];
  /** Whether x_i and x_k are parallel, so that there is no v. */
  flat: boolean;
  /** Whether a field is x_i or x_k. */
  isGate(a: number): boolean;
  /** Whether those two have no residual. In a thin plane they keep one, which holds the error of Σ. */
  exact: boolean;
}

/** u and v lie along the sum and the difference of the two fields' directions, swapped below this correlation. */
const SWAP = -0.6;
/** Below this share of the largest variance, a direction read from Σ would magnify the errors of Σ. */
const THIN = 1e-4;
/** An angle below this is the square root of a rounding error. */
const SAME_DIRECTION = 1e-7;

/** α and β for a short or nearly parallel pair, such as a spare unit that decays or two units on one teacher. */
function fromVectors({ size, sigma }: Fields, i: number, k: number): number[][] {
  const rows = pivotedCholesky(sigma, size);
  const vectors = matrix(size, size, (a, j) => rows[a * size + j]);
  const unit = (vector: number[]): number[] => {
    const length = Math.hypot(...vector);
    return vector.map((part) => (length > 0 ? part / length : 0));
  };
  const [first, second] = [unit(vectors[i]), unit(vectors[k])];
  const sign = dot(first, second) < SWAP ? -1 : 1;
  const u = unit(first.map((part, j) => part + sign * second[j]));
  const along = dot(first, u);
  const across = first.map((part, j) => part - along * u[j]);
  const axes = Math.hypot(...across) > SAME_DIRECTION ? [u, unit(across)] : [u];
  return axes.map((axis) => vectors.map((vector) => dot(vector, axis)));
}

/** α and β straight from Σ, which carries the result smoothly past the edge of the valid covariances. */
function fromCovariance({ size, sigma }: Fields, i: number, k: number): number[][] {
  const [first, second] = [i, k].map((m) =>
    tabulate(size, (a) => sigma[m * size + a] / Math.sqrt(sigma[m * size + m])),
  );
  if (i === k) return [first];
  const rho = first[k] / second[k];
  const signs = rho < SWAP ? [-1, 1] : [1, -1];
  return signs.map((sign) => first.map((part, a) => (part + sign * second[a]) / Math.sqrt(2 + 2 * sign * rho)));
}

export function planeOf(fields: Fields, i: number, k: number): Plane {
  const { size, sigma } = fields;
  const [p, q, c] = [sigma[i * size + i], sigma[k * size + k], sigma[i * size + k]];
  const least = i === k ? p : (p + q) / 2 - Math.hypot((p - q) / 2, c);
  const thin = !(least > THIN * Math.max(...tabulate(size, (a) => sigma[a * size + a])));
  const axes = (thin ? fromVectors : fromCovariance)(fields, i, k);
  const [alpha, beta = alpha.map(() => 0)] = axes;
  const isGate = (a: number): boolean => a === i || a === k;
  const residuals: number[] = [];
  for (let a = 0; a < size; a++) {
    for (let b = 0; b < size; b++)
      residuals.push(
        !thin && (isGate(a) || isGate(b)) ? 0 : sigma[a * size + b] - alpha[a] * alpha[b] - beta[a] * beta[b],
      );
  }
  return { alpha, beta, residuals, isGate, exact: !thin, flat: axes.length === 1 };
}

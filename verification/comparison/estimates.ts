import { dot } from "../../lib/arrays.js";
import { mean, quantile, standardDeviation } from "../../lib/statistics.js";

/** A measured number with its standard error, which is null if the runs are too few to give one. */
export interface Estimate {
  value: number;
  error: number | null;
}

/** The density at a median is read over this many standard errors of its rank to each side, up to a share of all. */
const REACH = { errors: 3, most: 0.3 };
const FEWEST_FOR_ERROR = 4;

export function meanOf(values: readonly number[]): Estimate {
  return {
    value: mean(values),
    error: values.length > 1 ? standardDeviation(values) / Math.sqrt(values.length) : null,
  };
}

/** The root of the mean of some squares. */
export function rootMeanOf(squares: readonly number[]): Estimate {
  const { value, error } = meanOf(squares);
  return { value: Math.sqrt(value), error: error && error / (2 * Math.sqrt(value)) };
}

/**
 * The median, with the error 1/(2f√n) from the density f of the values around it. ∞ stands for a value that is only
 * known to be larger than the rest. Null if so many are that the median or its error is unknown.
 */
export function medianOf(values: readonly number[]): Estimate | null {
  const root = Math.sqrt(values.length);
  const reach = Math.min(REACH.most, REACH.errors / (2 * root));
  const error = (quantile(values, 0.5 + reach) - quantile(values, 0.5 - reach)) / (4 * reach * root);
  return Number.isFinite(error)
    ? { value: quantile(values, 0.5), error: values.length >= FEWEST_FOR_ERROR ? error : null }
    : null;
}

/**
 * The least-squares slope through independent estimates. Its error is the larger of what their own errors and their
 * scatter about the line imply, so it also grows when they do not lie on a line.
 */
export function slopeOf(points: readonly (Estimate & { x: number })[]): Estimate | null {
  if (points.length < 2) return null;
  const [centre, level] = [mean(points.map(({ x }) => x)), mean(points.map(({ value }) => value))];
  const [xs, ys] = [points.map(({ x }) => x - centre), points.map(({ value }) => value - level)];
  const spread = dot(xs, xs);
  const slope = dot(xs, ys) / spread;
  const residuals = ys.map((y, j) => y - slope * xs[j]);
  const variances = points.length > 2 ? [dot(residuals, residuals) / (points.length - 2) / spread] : [];
  if (points.every(({ error }) => error !== null)) {
    const shares = points.map(({ error }, j) => (Number(error) * xs[j]) / spread);
    variances.push(dot(shares, shares));
  }
  return { value: slope, error: variances.length ? Math.sqrt(Math.max(...variances)) : null };
}

import { clamp } from "../../../lib/arrays.js";
import { bivariateTail, sineOf, standardized, upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";
import type { PairAverages } from "../activation.js";
import type { Expanded, Shifts } from "./expansions.js";
import type { Expansion } from "./hermite.js";
import { integratePair, type Moments, reflect } from "./pair-quadrature.js";
import { rampMean, rampProduct } from "./ramps.js";
import { remembered } from "./remembered.js";
import { INVERSE_ROOTS } from "./series.js";

/** A series may miss the `tail` share of ∂J/∂c, and more for each of its terms. It ends with a power of the correlation that is `negligible`. */
interface Cutoff {
  tail: number;
  tailPerTerm: number;
  negligible: number;
}

/** Below rounding. */
const FULL: Cutoff = { tail: 1e-13, tailPerTerm: 0, negligible: 1e-18 };
/** The nth terms of J and H are those of ∂J/∂c over n. Beside a kink, their sum is a few times the estimate. */
const cutoffAt = (tolerance: number): Cutoff => ({ tail: 0, tailPerTerm: tolerance / 4, negligible: tolerance });

/** A smooth average is continued this far past correlation ±1, for finite differences at the converged state. */
const OVERSHOOT = 1.005;

/** The two fields' correlation, their covariance at it, the second's variance, and the power that ends a series. */
const pair = { rho: 0.5, c: 0.5, q: 0.5, negligible: 0.5 };
/** Where the series add up. A flow asks for so many that an object for each would cost more than its terms. */
const out: Moments = { covariance: 0.5, J: 0.5, H: 0.5, L: 0.5, curvature: 0.5 };

/** Adds the terms of Mehler's series that come from a_n = ⟨f'' h_n⟩ and b_n = ⟨g'' h_n⟩, parts of those of `g`. */
function addSeries(a: Float64Array, b: Float64Array): void {
  const { rho, c, q, negligible } = pair;
  const inverseRoots = INVERSE_ROOTS;
  let covariance = 0;
  let J = 0;
  let H = 0;
  let L = 0;
  let curvature = 0;
  const terms = Math.min(a.length, b.length);
  for (let n = 0, power = 1; n < terms && Math.abs(power) > negligible; n++, power *= rho) {
    const weighted = b[n] * power;
    const first = inverseRoots[n + 1];
    const both = first * inverseRoots[n + 2];
    const term = a[n] * weighted;
    curvature += term;
    J += term * first * first;
    covariance += term * both * both;
    if (n + 1 < terms) L += a[n + 1] * weighted * both * inverseRoots[n + 2];
    if (n + 2 < terms) H += a[n + 2] * weighted * both;
  }
  out.covariance += c * c * covariance;
  out.J += c * J;
  out.H += q * rho * rho * H;
  out.L += c * rho * Math.sqrt(q) * L;
  out.curvature += curvature;
}

/** Adds the same terms for the kinks of f with those of g, summed to all orders in closed form. */
function addRamps(f: Expansion, g: Expansion, rho: number): void {
  const [sine, scale] = [sineOf(rho), f.deviation * g.deviation];
  for (const { at: h, jump: first } of f.kinks) {
    for (const { at: k, jump: second } of g.kinks) {
      const [jumps, both, apart] = [first * second, bivariateTail(h, k, rho), upperTail(h) * upperTail(k)];
      const given = standardized(k, h, rho);
      const spike = (jumps * normalDensity(h)) / f.deviation;
      const product = rampProduct(h, k, rho, both);
      out.covariance += jumps * scale * (product - rampMean(h) * rampMean(k) - rho * apart);
      out.J += jumps * (both - apart);
      out.H += spike * g.deviation * (sine * rampMean(given) - rampMean(k) - rho * h * upperTail(k));
      const [onX, onY] = [normalDensity(h) * upperTail(given), normalDensity(k) * upperTail(standardized(h, k, rho))];
      const firstTerms = upperTail(h) * rampMean(k) + rho * normalDensity(h) * upperTail(k);
      out.L += jumps * g.deviation * (onY + rho * onX - k * both - firstTerms);
      out.curvature += (spike * normalDensity(given)) / (sine * g.deviation);
    }
  }
}

/** The averages from two expansions, or undefined if these have too few terms at this correlation. The next call overwrites them. */
function sumSeries(f: Expansion, g: Expansion, c: number, cutoff: Cutoff): Moments | undefined {
  const kinked = f.kinks.length > 0 && g.kinks.length > 0;
  const limit = kinked ? 1 : OVERSHOOT;
  const scale = Math.sqrt(f.variance * g.variance);
  const rho = clamp(c / scale, -limit, limit);
  const tail = f.curvedTail * (g.curvedTail + g.kinkedTail) + f.kinkedTail * g.curvedTail;
  const size = (f.size + f.kinkedTail) * (g.size + g.kinkedTail);
  const allowed = (cutoff.tail + cutoff.tailPerTerm * f.curved.length) * size;
  if (tail > allowed && tail * Math.min(1, Math.abs(rho)) ** (f.curved.length - 2) > allowed) return undefined;
  const bend = f.curved[0] + (f.kinked.length ? f.kinked[0] : 0);
  const nextBend = f.curved[1] + (f.kinked.length ? f.kinked[1] : 0);
  out.covariance = c * f.slope * g.slope;
  out.J = f.slope * g.slope;
  out.H = bend * g.mean + nextBend * g.deviation * g.slope * rho;
  out.L = f.slope * g.mean + c * bend * g.slope;
  out.curvature = 0;

  pair.rho = rho;
  pair.c = rho * scale;
  pair.q = g.variance;
  pair.negligible = cutoff.negligible;
  addSeries(f.curved, g.curved);
  if (g.kinks.length) addSeries(f.curved, g.kinked);
  if (f.kinks.length) addSeries(f.kinked, g.curved);
  // The series keeps the digits of a small covariance, and the closed form is needed towards ±1.
  if (kinked && Math.abs(rho) > 0.55) addRamps(f, g, rho);
  else if (kinked) addSeries(f.kinked, g.kinked);
  if (!kinked && Math.abs(rho) === limit) {
    // Further out, as when a variance is below the error of c, the averages go on as straight lines.
    out.covariance += (c - rho * scale) * (out.J - f.slope * g.slope);
    out.J += (c - rho * scale) * out.curvature;
  }
  return out;
}

/** Whether the averages can be continued to the slightly negative variances that an integration error gives. */
function smoothAtZero({ shape }: Expanded): boolean {
  return shape.breaks.every(({ at }) => at !== 0);
}

/** ⟨g⟩ as a function of the variance and the mean. */
export function numericMean(shifts: Shifts): (variance: number, mean?: number) => number {
  return (variance, mean = 0) => {
    const g = shifts(mean);
    const [at] = g.levels;
    return variance < 0 && smoothAtZero(g) ? 2 * at(0).mean - at(-variance).mean : at(variance).mean;
  };
}

/** How many terms of its series a unit needs with itself, or Infinity if that takes quadrature. */
export function termsNeeded({ levels }: Expanded, variance: number, tolerance: number): number {
  const enough = levels.find((at) => sumSeries(at(variance), at(variance), variance, cutoffAt(tolerance)));
  return enough?.(variance).curved.length ?? Number.POSITIVE_INFINITY;
}

/** The averages of f(x) with g(y): by Mehler's series where it converges, and by quadrature elsewhere. See `within` for `tolerance`. */
export function numericPair(first: Shifts, second: Shifts, tolerance = 0): PairAverages {
  const cutoff = tolerance ? cutoffAt(tolerance) : FULL;
  // With a jump in g'' the terms fall only as a power of n, and longer series do not help near ±1.
  const algebraic =
    !tolerance && [first(0), second(0)].every(({ shape }) => shape.breaks.some(({ bendJump }) => bendJump));
  const compute = (f: Expanded, g: Expanded, p: number, q: number, c: number): Moments => {
    if (p < 0 && smoothAtZero(f)) return reflect({ ...compute(f, g, 0, q, c) }, compute(f, g, -p, q, c));
    if (q < 0 && smoothAtZero(g)) return reflect({ ...compute(f, g, p, 0, c) }, compute(f, g, p, -q, c));
    const hopeless = algebraic && c * c > 0.93 * p * q;
    for (let level = 0; level < (hopeless ? 1 : f.levels.length); level++) {
      const moments = sumSeries(f.levels[level](p), g.levels[level](q), c, cutoff);
      if (moments) return moments;
    }
    return integratePair(f.shape, g.shape, f.levels[0](p), g.levels[0](q), c);
  };
  return remembered((p, q, c, m, n) => compute(first(m), second(n), p, q, c));
}

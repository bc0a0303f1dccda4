import { clamp } from "../../../lib/arrays.js";
import { bivariateTail, sineOf, standardized, upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";
import type { PairAverages } from "../activation.js";
import type { Expanded, Shifts } from "./expansions.js";
import type { Expansion } from "./hermite.js";
import { integratePair, type Moments, reflect } from "./pair-quadrature.js";
import { rampMean, rampProduct } from "./ramps.js";
import { INVERSE_ROOTS } from "./series.js";

/** Powers of a correlation below this are lost in rounding. */
const NEGLIGIBLE = 1e-18;

const TOLERANCE = 1e-13;
/** A smooth average is continued this far past correlation ±1, for finite differences at the converged state. */
const OVERSHOOT = 1.005;

/** Adds the terms of Mehler's series that come from a_n = ⟨f'' h_n⟩ and b_n = ⟨g'' h_n⟩, parts of those of `g`. */
function addSeries(a: Float64Array, b: Float64Array, q: number, c: number, rho: number, out: Moments): void {
  let covariance = 0;
  let J = 0;
  let H = 0;
  let L = 0;
  let curvature = 0;
  const terms = Math.min(a.length, b.length);
  for (let n = 0, power = 1; n < terms && Math.abs(power) > NEGLIGIBLE; n++, power *= rho) {
    const weighted = b[n] * power;
    const first = INVERSE_ROOTS[n + 1];
    const both = first * INVERSE_ROOTS[n + 2];
    const term = a[n] * weighted;
    curvature += term;
    J += term * first * first;
    covariance += term * both * both;
    if (n + 1 < terms) L += a[n + 1] * weighted * both * INVERSE_ROOTS[n + 2];
    if (n + 2 < terms) H += a[n + 2] * weighted * both;
  }
  out.covariance += c * c * covariance;
  out.J += c * J;
  out.H += q * rho * rho * H;
  out.L += c * rho * Math.sqrt(q) * L;
  out.curvature += curvature;
}

/** Adds the same terms for the kinks of f with those of g, summed to all orders in closed form. */
function addRamps(f: Expansion, g: Expansion, rho: number, out: Moments): void {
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

/** The averages from two expansions, or undefined if these have too few terms at this correlation. */
function sumSeries(f: Expansion, g: Expansion, c: number): Moments | undefined {
  const kinked = f.kinks.length > 0 && g.kinks.length > 0;
  const limit = kinked ? 1 : OVERSHOOT;
  const scale = Math.sqrt(f.variance * g.variance);
  const rho = clamp(c / scale, -limit, limit);
  const tail = f.curvedTail * (g.curvedTail + g.kinkedTail) + f.kinkedTail * g.curvedTail;
  const size = (f.size + f.kinkedTail) * (g.size + g.kinkedTail);
  if (tail * Math.min(1, Math.abs(rho)) ** (f.curved.length - 2) > TOLERANCE * size) return undefined;
  const out = { covariance: c * f.slope * g.slope, J: f.slope * g.slope, H: 0, L: f.slope * g.mean, curvature: 0 };

  for (const a of [f.curved, f.kinked]) {
    if (a.length) {
      out.H += a[0] * g.mean + a[1] * g.deviation * g.slope * rho;
      out.L += c * a[0] * g.slope;
    }
    for (const b of [g.curved, g.kinked]) {
      // The series keeps the digits of a small covariance, and the closed form is needed towards ±1.
      if (kinked && a === f.kinked && b === g.kinked && Math.abs(rho) > 0.55) addRamps(f, g, rho, out);
      else addSeries(a, b, g.variance, rho * scale, rho, out);
    }
  }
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

/** The averages of f(x) with g(y): by Mehler's series where it converges, and by quadrature elsewhere. */
export function numericPair(first: Shifts, second: Shifts): PairAverages {
  // With a jump in g'' the terms fall only as a power of n, and longer series do not help near ±1.
  const algebraic = [first(0), second(0)].every(({ shape }) => shape.breaks.some(({ bendJump }) => bendJump));
  const compute = (f: Expanded, g: Expanded, p: number, q: number, c: number): Moments => {
    if (p < 0 && smoothAtZero(f)) return reflect(compute(f, g, 0, q, c), compute(f, g, -p, q, c));
    if (q < 0 && smoothAtZero(g)) return reflect(compute(f, g, p, 0, c), compute(f, g, p, -q, c));
    const hopeless = algebraic && c * c > 0.93 * p * q;
    for (let level = 0; level < (hopeless ? 1 : f.levels.length); level++) {
      const moments = sumSeries(f.levels[level](p), g.levels[level](q), c);
      if (moments) return moments;
    }
    return integratePair(f.shape, g.shape, f.levels[0](p), g.levels[0](q), c);
  };
  let last: { p: number; q: number; c: number; m: number; n: number; moments: Moments } | undefined;
  const moments = (p: number, q: number, c: number, m = 0, n = 0): Moments => {
    if (last?.p !== p || last.q !== q || last.c !== c || last.m !== m || last.n !== n) {
      last = { p, q, c, m, n, moments: compute(first(m), second(n), p, q, c) };
    }
    return last.moments;
  };
  return {
    covariance: (p, q, c, m, n) => moments(p, q, c, m, n).covariance,
    slopes(p, q, c, out, m, n) {
      ({ J: out.J, H: out.H, L: out.L } = moments(p, q, c, m, n));
    },
    curvature: (p, q, c, m, n) => moments(p, q, c, m, n).curvature,
  };
}

// The averages of one and two fields for g(z) = (odd − even) z + 2 even · max(z, 0): a line, and a ramp.
import { clamp } from "../../../lib/arrays.js";
import { bivariateTail, sineOf, standardized, upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";
import type { Averages, PairAverages } from "../activation.js";
import { LEAST_VARIANCE, type Leaky } from "./four-point.js";

/** Up to this correlation Mehler's series is the cheaper, and keeps the digits of a small covariance. */
const WEAK = 0.55;
/** Powers of a correlation below this are lost in rounding. */
const NEGLIGIBLE = 1e-16;

const positive = (variance: number): number => Math.max(variance, LEAST_VARIANCE);
const below = (h: number): number => upperTail(-h);
/** ⟨max(X + h, 0)⟩ for a standard normal X. */
const ramp = (h: number): number => normalDensity(h) + h * below(h);

export function leakyMean({ odd, even }: Leaky): Averages["studentMean"] {
  return (variance, mean = 0) => {
    const deviation = Math.sqrt(positive(variance));
    return (odd - even) * mean + 2 * even * deviation * ramp(mean / deviation);
  };
}

/**
 * Without biases, g = odd z + even |z|, and the two parts do not mix. Kept apart, each has its relative accuracy at a small
 * correlation, from which equilibrium reads the order of a transition.
 */
export function leakyPair(f: Leaky, g: Leaky): PairAverages {
  const { curvature } = biasedLeakyPair(f, g);
  const [odd, even] = [f.odd * g.odd, (2 / Math.PI) * f.even * g.even];
  return {
    covariance(p, q, c) {
      const { sigma, tau, rho } = standardize(p, q, c);
      return odd * c + even * sigma * tau * rho * (Math.asin(rho) - rho / (1 + sineOf(rho)));
    },
    slopes(p, q, c, out) {
      const { sigma, tau, rho } = standardize(p, q, c);
      out.J = odd + even * Math.asin(rho);
      out.H = (even * tau * sineOf(rho)) / sigma;
    },
    curvature: (p, q, c) => curvature(p, q, c),
  };
}

/** Σ_n φ(h) φ(k) He_n(h) He_n(k) ρ^(n + order)/(n + order)!: the bivariate density, integrated once or twice over ρ. */
function mehler(h: number, k: number, rho: number, order: 1 | 2): number {
  let ofH = normalDensity(h);
  let ofK = normalDensity(k);
  let formerH = 0;
  let formerK = 0;
  let total = 0;
  for (let n = 0, power = 1, weight = order === 1 ? rho : (rho * rho) / 2; Math.abs(power) > NEGLIGIBLE; n++) {
    total += weight * ofH * ofK;
    const nextH = h * ofH - n * formerH;
    const nextK = k * ofK - n * formerK;
    formerH = ofH;
    formerK = ofK;
    ofH = nextH;
    ofK = nextK;
    power *= rho;
    weight *= rho / (n + 1 + order);
  }
  return total;
}

/** Two fields as σ (X + h) and τ (Y + k), for standard normal X and Y of correlation ρ. */
function standardize(p: number, q: number, c: number, m = 0, n = 0) {
  const sigma = Math.sqrt(positive(p));
  const tau = Math.sqrt(positive(q));
  // √(pq), not σ τ, so that a field's correlation with itself is exactly 1: the arcsine magnifies a rounding to 1e-8.
  return { sigma, tau, h: m / sigma, k: n / tau, rho: clamp(c / Math.sqrt(positive(p) * positive(q)), -1, 1) };
}

/** ⟨max(Y + k, 0); X + h > 0⟩, given the probability that both are positive. */
function gatedRamp(h: number, k: number, rho: number, both: number): number {
  const onX = normalDensity(h) * below(standardized(k, h, rho));
  const onY = normalDensity(k) * below(standardized(h, k, rho));
  return k * both + onY + rho * onX;
}

/** ⟨max(Y + k, 0)⟩ at X + h = 0. */
const rampAtKink = (h: number, k: number, rho: number): number => sineOf(rho) * ramp(standardized(k, h, rho));

/** The covariance of max(X + h, 0) and max(Y + k, 0), without its term linear in ρ. */
function rampCovariance(h: number, k: number, rho: number): number {
  if (Math.abs(rho) < WEAK) return mehler(h, k, rho, 2);
  const both = bivariateTail(-h, -k, rho);
  const product = h * gatedRamp(h, k, rho, both) + normalDensity(h) * rampAtKink(h, k, rho) + rho * both;
  return product - ramp(h) * ramp(k) - rho * below(h) * below(k);
}

export function biasedLeakyPair(f: Leaky, g: Leaky): PairAverages {
  const [lineF, lineG, jumpF, jumpG] = [f.odd - f.even, g.odd - g.even, 2 * f.even, 2 * g.even];
  const meanOfG = leakyMean(g);
  return {
    covariance(p, q, c, m, n) {
      const { sigma, tau, h, k, rho } = standardize(p, q, c, m, n);
      const meanSlopes = (lineF + jumpF * below(h)) * (lineG + jumpG * below(k));
      return c * meanSlopes + jumpF * jumpG * sigma * tau * rampCovariance(h, k, rho);
    },
    slopes(p, q, c, out, m, n) {
      const { sigma, tau, h, k, rho } = standardize(p, q, c, m, n);
      const onX = below(h);
      const onY = below(k);
      const density = normalDensity(h);
      const both = Math.abs(rho) < WEAK ? onX * onY + mehler(h, k, rho, 1) : bivariateTail(-h, -k, rho);
      const gated = lineG * (k * onX + rho * density) + jumpG * gatedRamp(h, k, rho, both);
      out.J = lineF * (lineG + jumpG * onY) + jumpF * (lineG * onX + jumpG * both);
      out.H = ((jumpF * density * tau) / sigma) * (lineG * (k - rho * h) + jumpG * rampAtKink(h, k, rho));
      out.L = lineF * meanOfG(q, n) + jumpF * tau * gated;
    },
    curvature(p, q, c, m, n) {
      const { sigma, tau, h, k, rho } = standardize(p, q, c, m, n);
      return (jumpF * jumpG * normalDensity(h) * normalDensity(standardized(k, h, rho))) / (sineOf(rho) * sigma * tau);
    },
  };
}

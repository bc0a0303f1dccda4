import { upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";
import { projectOnLattice, ROOTS } from "./hermite.js";
import type { Resolution } from "./resolution.js";
import type { Shape } from "./shape.js";

/** A kink further than this many spreads from the mean acts as a straight line. */
export const KINK_SPAN = 7;

/** The Hermite coefficients c_l = ⟨g(m + s z) h_l(z)⟩ of one field, as a function of its conditional mean m. */
export interface Conditional {
  /** s, which is never zero. */
  spread: number;
  /** The last coefficient that can matter. */
  terms: number;
  /** The coefficients at the latest mean. */
  total: Float64Array;
  /** Each kink's jump, its distance from that mean in spreads, and the coefficients of its ramp. */
  ramps: { at: number; jump: number; distance: number; series: Float64Array }[];
  moveTo(mean: number, terms: number): void;
}

/** g without the ramps of its kinks. */
function curvedPart({ value, kinks }: Shape): (x: number) => number {
  if (!kinks.length) return value;
  return (x) => {
    let total = value(x);
    for (const { at, jump } of kinks) if (x > at) total -= jump * (x - at);
    return total;
  };
}

type Writer = (mean: number, terms: number, out: Float64Array, start: number) => void;

/** The coefficients of the curved part by quadrature. Taking out g(m) keeps their digits at a small spread. */
function byQuadrature(g: (x: number) => number, spread: number, { lattice }: Resolution): Writer {
  const { nodes, weights } = lattice;
  const values = new Float64Array(nodes.length);
  return (mean, terms, out, start) => {
    const centre = g(mean);
    for (let j = 0; j < nodes.length; j++) values[j] = weights[j] * (g(mean + spread * nodes[j]) - centre);
    projectOnLattice(lattice, values, terms + 1, out, start);
    out[start] += centre;
  };
}

/** The same by six-point interpolation in a table. All fields share its grid, so that equal fields cancel exactly. */
function byTable(write: Writer, extent: number, terms: number, { band, deviation, termsAt, span }: Resolution): Writer {
  const step = (0.6 * deviation) / (band + 1);
  const middle = Math.ceil((extent * (span + 1)) / step) + 4;
  const stride = terms + 1;
  const table = new Float64Array((2 * middle + 1) * stride);
  for (let row = -middle; row <= middle; row++) {
    const radius = (Math.max(0, Math.abs(row) - 3) * step) / extent || 0;
    const needed = Math.min(terms, termsAt[Math.floor(radius * radius)] ?? 0);
    if (needed || (!terms && radius <= span + 1)) write(row * step, needed, table, (row + middle) * stride);
  }
  return (mean, count, out) => {
    const row = Math.floor(mean / step);
    const t = mean / step - row;
    const [low, mid, high] = [(t + 2) * (t + 1), t * (t - 1), (t - 2) * (t - 3)];
    const w0 = (-(t + 1) * mid * high) / 120;
    const w1 = ((t + 2) * mid * high) / 24;
    const w2 = (-low * (t - 1) * high) / 12;
    const w3 = (low * t * high) / 12;
    const w4 = (-low * mid * (t - 3)) / 24;
    const w5 = (low * mid * (t - 2)) / 120;
    for (let l = 0, j = (row + middle - 2) * stride; l <= count; l++, j++) {
      const near = w2 * table[j + 2 * stride] + w3 * table[j + 3 * stride] + w1 * table[j + stride];
      out[l] = near + w4 * table[j + 4 * stride] + w0 * table[j] + w5 * table[j + 5 * stride];
    }
  };
}

/** The coefficients of max(z − h, 0). */
function rampSeries(h: number, terms: number, out: Float64Array): void {
  const [density, tail] = [normalDensity(h), upperTail(h)];
  out[0] = density - h * tail;
  out[1] = tail;
  for (let l = 2, before = 0, value = density; l <= terms; l++) {
    out[l] = value / (ROOTS[l] * ROOTS[l - 1]);
    const next = (h * value - ROOTS[l - 2] * before) / ROOTS[l - 1];
    before = value;
    value = next;
  }
}

/** Terms fall at least as (band · s/σ)^l/√l!. */
function termsAtSpread(spread: number, { terms, band, deviation }: Resolution): number {
  let count = 0;
  for (let size = 1; count < terms && (count < 2 || size > 1e-11); )
    size *= (band * spread) / deviation / ROOTS[++count];
  return count;
}

/**
 * A field whose residual has a `variance`, and whose mean has the deviation `extent`. `known` says that it has no
 * residual at all, and `tabled` that it will be moved many times.
 */
export function conditionalOf(
  shape: Shape,
  { variance, extent, known, tabled }: { variance: number; extent: number; known: boolean; tabled: boolean },
  resolution: Resolution,
): Conditional {
  const spread = Math.max(Math.sqrt(Math.abs(variance)), 1e-7 * resolution.deviation);
  const linear = shape.finest === Number.POSITIVE_INFINITY;
  const curvedTerms = known ? 0 : linear ? 1 : termsAtSpread(spread, resolution);
  const terms = known || !shape.kinks.length ? curvedTerms : resolution.terms;
  const g = curvedPart(shape);
  const [base, rise] = [g(0), (g(1) - g(-1)) / 2];
  const direct: Writer = (mean, _terms, out, start) => {
    out[start] = linear ? base + rise * mean : g(mean);
    if (!known) out[start + 1] = rise * spread;
  };
  const exact = known || linear ? direct : byQuadrature(g, spread, resolution);
  const write = tabled && !linear ? byTable(exact, extent, curvedTerms, resolution) : exact;
  const total = new Float64Array(resolution.terms + 1);
  const ramps = shape.kinks.map((kink) => ({ ...kink, distance: 0, series: new Float64Array(terms + 2) }));
  // ∂c_0/∂s² = c_2/(√2 s²) carries the mean to a variance below the least spread, or below zero.
  const shortfall = known ? 0 : (variance / spread ** 2 - 1) * Math.SQRT1_2;
  const moveTo = (mean: number, wanted: number): void => {
    const count = Math.min(wanted, terms);
    write(mean, Math.min(count, curvedTerms), total, 0);
    for (let l = curvedTerms + 1; l <= count; l++) total[l] = 0;
    for (const ramp of ramps) {
      const { at, jump, series } = ramp;
      ramp.distance = (at - mean) / spread;
      if (!known && Math.abs(ramp.distance) < KINK_SPAN) {
        rampSeries(ramp.distance, count, series);
        for (let l = 0; l <= count; l++) total[l] += jump * spread * series[l];
      } else if (mean > at) {
        total[0] += jump * (mean - at);
        if (!known) total[1] += jump * spread;
      }
    }
    total[0] += shortfall * total[2];
  };
  return { spread, terms, total, ramps, moveTo };
}

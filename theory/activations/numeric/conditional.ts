import { projectOnLattice, ROOTS } from "./hermite.js";
import { type Ramp, rampSeries } from "./ramps.js";
import type { Resolution, Split } from "./resolution.js";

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
  /** The ramp of each break as a function of z at that mean, with its coefficients. */
  ramps: (Ramp & { at: number; series: Float64Array })[];
  moveTo(mean: number, terms: number): void;
}

type Writer = (mean: number, terms: number, out: Float64Array, start: number) => void;

/** The coefficients of the smooth rest by quadrature. Taking out g(m) keeps their digits at a small spread. */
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
  split: Split,
  { variance, extent, known, tabled }: { variance: number; extent: number; known: boolean; tabled: boolean },
  resolution: Resolution,
): Conditional {
  const spread = Math.max(Math.sqrt(Math.abs(variance)), 1e-7 * resolution.deviation);
  const linear = split.rest.finest === Number.POSITIVE_INFINITY;
  const restTerms = known ? 0 : linear ? 1 : termsAtSpread(spread, resolution);
  const terms = known || !split.ramps.length ? restTerms : resolution.terms;
  const g = split.rest.value;
  const [base, rise] = [g(0), (g(1) - g(-1)) / 2];
  const direct: Writer = (mean, _terms, out, start) => {
    out[start] = linear ? base + rise * mean : g(mean);
    if (!known) out[start + 1] = rise * spread;
  };
  const exact = known || linear ? direct : byQuadrature(g, spread, resolution);
  const write = tabled && !linear ? byTable(exact, extent, restTerms, resolution) : exact;
  const total = new Float64Array(resolution.terms + 1);
  const ramps = split.ramps.map(({ at, jump, bendJump }) => ({
    at,
    h: 0,
    linear: jump * spread,
    quadratic: bendJump * spread ** 2,
    series: new Float64Array(terms + 1),
  }));
  // ∂c_0/∂s² = c_2/(√2 s²) carries the mean to a variance below the least spread, or below zero.
  const shortfall = known ? 0 : (variance / spread ** 2 - 1) * Math.SQRT1_2;
  const moveTo = (mean: number, wanted: number): void => {
    const count = Math.min(wanted, terms);
    write(mean, Math.min(count, restTerms), total, 0);
    for (let l = restTerms + 1; l <= count; l++) total[l] = 0;
    for (const ramp of ramps) {
      const { linear, quadratic, series } = ramp;
      const h = (ramp.at - mean) / spread;
      ramp.h = h;
      if (!known && Math.abs(h) < KINK_SPAN) {
        rampSeries(ramp, count, series);
        for (let l = 0; l <= count; l++) total[l] += series[l];
      } else if (h < 0) {
        total[0] += (quadratic * (h * h + (known ? 0 : 1))) / 2 - linear * h;
        total[1] += linear - quadratic * h;
        total[2] += quadratic * Math.SQRT1_2;
      }
    }
    total[0] += shortfall * total[2];
  };
  return { spread, terms, total, ramps, moveTo };
}

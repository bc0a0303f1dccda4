// Given the plane, a field is m + s z with a standard normal z, and g has the Hermite coefficients c_l = ⟨g(m + s z) h_l(z)⟩.
// If the smooth rest of g has the coefficients b_n at the variance σ² = τ² + s², its part of those is
//
//   Σ_p b_l+p √C(l + p, p) (s/σ)^l (τ/σ)^p h_p(m/τ),
//
// and a ramp max(x − at, 0)^j/j! adds s^j T_j−l(h)/√l!, with h = (at − m)/s and T_j−1 = −T_j'.

import { FADED, fade } from "./fade.js";
import type { Expansion } from "./hermite.js";
import { type Basis, type Program, RAMP_ORDER } from "./program.js";
import { INVERSE_ROOTS, newSeries, ROOTS } from "./series.js";
import type { Ramp } from "./split.js";

/** The least spread, in deviations. A smaller one is the square root of a rounding error. */
const LEAST_SPREAD = 1e-7;
/** Stands for τ = 0 in a quotient. */
const TINY = 1e-100;
/** An error in Σ can make τ exceed σ. Its highest power may grow by e to this. */
const MOST_GROWTH = 4;
/** A field lies within this many deviations of its bias, as far as the size of its ramps goes. */
const USUAL_RANGE = 2;

/** The root mean square of the density times any h_n is below this. */
const HERMITE_FUNCTION = 0.3;

/** A field's activation, whatever the plane. */
export interface Unit {
  /** Σ_aa, and the σ² ≥ Σ_aa of the series. */
  variance: number;
  expandedAt: number;
  /** The b_n, and the root of their sum of squares from each on. */
  series: Float64Array;
  envelope: Float64Array;
  /** Each `at` is counted from the bias. */
  ramps: Ramp[];
  /** What may be left out of c_l is `tolerance` over `partners[l]`, and of its part from b_n, over `gatedPartners[n]` if that is more. */
  tolerance: number;
  partners: Float64Array;
  gatedPartners: Float64Array;
  /** At most this times s is left out of c_1, since an error in Σ can make the correlation that multiplies it large. */
  slopeTolerance: number;
}

/** The Hermite coefficients of g, from those of g''. */
export function seriesOf({ variance, deviation, mean, slope, curved, kinked }: Expansion): Float64Array {
  const series = newSeries(curved.length + 2);
  series[0] = mean;
  series[1] = deviation * slope;
  for (let n = 0; n < curved.length; n++) {
    series[n + 2] =
      variance * (curved[n] + (kinked.length ? kinked[n] : 0)) * INVERSE_ROOTS[n + 1] * INVERSE_ROOTS[n + 2];
  }
  return series;
}

export function envelopeOf(series: Float64Array): Float64Array {
  const envelope = newSeries(series.length + 1);
  for (let n = series.length - 1; n >= 0; n--) envelope[n] = Math.sqrt(envelope[n + 1] ** 2 + series[n] ** 2);
  return envelope;
}

/** A ramp as a function of z: its `factors` are the jumps times s, s², … */
interface PlacedRamp {
  basis: Basis;
  /** Its h at the origin of the plane. */
  at: number;
  factors: number[];
  /** A bound on |h|. */
  reach: number;
}

/** √((l − j − 1)!/l!) for l > j, and otherwise 1/√l!: what the kernel's slot for T_j−l must be multiplied by. */
function normalizer(j: number, l: number): number {
  let factor = 1;
  for (let n = Math.max(1, l - j); n <= l; n++) factor *= INVERSE_ROOTS[n];
  return factor;
}

/** A field as α u + β v and a residual with a variance, which an error in Σ can make negative. */
export interface Given {
  alpha: number;
  beta: number;
  residual: number;
  /** Whether it has no residual at all. */
  known: boolean;
}

/** Writes the steps that find one field's c_0, c_1, … at every node. */
export class Conditional {
  /** s, which is never zero, and the residual's variance over s². */
  readonly spread: number;
  readonly ownCorrelation: number;
  /** The slots of the latest c_l, and of its part from the ramps. */
  readonly slot: number;
  readonly rampSlot: number;
  readonly ramps: PlacedRamp[];
  /** About the root mean squares of the latest c_l and of its part from the ramps. 0 if they are left out. */
  size = 0;
  rampSize = 0;
  /** A bound on the sizes of the later c_l. */
  ceiling = 0;
  /** Whether any later c_l may matter. */
  goesOn = true;
  private readonly known: boolean;
  /** τ/σ, s/σ and (s/σ)^l. */
  private readonly along: number;
  private readonly across: number;
  private power = 1;
  private l = 0;
  /** The root of the share of the plane in which the field is near a break. */
  private readonly layer: number;
  private readonly polynomials: Basis;

  constructor(
    private readonly program: Program,
    private readonly unit: Unit,
    { alpha, beta, residual, known }: Given,
  ) {
    const { expandedAt, variance, series, partners } = unit;
    const square = Math.max(Math.abs(residual), LEAST_SPREAD ** 2 * expandedAt);
    const [deviation, spread] = [Math.sqrt(expandedAt), Math.sqrt(square)];
    const tau = Math.sqrt(expandedAt - variance + alpha * alpha + beta * beta) || TINY;
    const most = 1 + MOST_GROWTH / series.length;
    this.known = known;
    this.spread = spread;
    this.ownCorrelation = residual / square;
    this.along = Math.min(tau / deviation, most);
    this.across = Math.min(spread / deviation, most);
    this.layer = Math.sqrt(Math.min(1, (2 * spread) / tau));
    this.slot = program.reserve(2);
    this.rampSlot = this.slot + 1;
    this.polynomials = program.polynomials(alpha / tau, beta / tau, series.length);
    const order = unit.ramps.reduce((most, { jumps }) => Math.max(most, jumps.length), 0);
    this.ramps = unit.ramps.map(({ at, jumps }) => ({
      basis: program.ramp(-alpha / spread, -beta / spread, at / spread, 2 * order, partners.length),
      at: at / spread,
      factors: jumps.map((jump, j) => jump * spread ** (j + 1)),
      reach: (Math.max(0, -at) + USUAL_RANGE * deviation) / spread,
    }));
  }

  /** About the root mean square of the ramps' part of c_l, and no less. */
  rampBound(l: number): number {
    let total = 0;
    for (const { factors, reach } of this.ramps) {
      for (let j = 1; j <= factors.length; j++) {
        let size = l > j ? HERMITE_FUNCTION * this.layer : 1;
        for (let n = 1; n <= j - l; n++) size *= reach / n;
        total += Math.abs(factors[j - 1]) * size * normalizer(j, l);
      }
    }
    return total;
  }

  /** Lists `weight` times the ramps' part of c_l. */
  private listRamps(l: number, weight: number): void {
    for (const { basis, factors } of this.ramps) {
      for (let j = 1; j <= factors.length; j++) {
        if (factors[j - 1]) this.program.term(weight * factors[j - 1] * normalizer(j, l), basis.slot + l - j);
      }
      this.program.extend(basis, l - 1);
    }
  }

  /** Lists the rest's part of c_l, whose first term has the `tolerance`. Returns its mean square, and sets `goesOn`. */
  private listRest(l: number, tolerance: number): number {
    const { program, polynomials, along } = this;
    const { series, envelope, partners, gatedPartners } = this.unit;
    // An imported name is looked up at each use, and this loop is a quarter of the term's cost.
    const roots = ROOTS;
    const inverseRoots = INVERSE_ROOTS;
    const faded = FADED;
    const first = polynomials.slot;
    const strictest = 1 / tolerance;
    const perPartner = strictest / partners[l];
    let square = 0;
    let factor = this.power;
    let goesOn = l < 2;
    let highest = 0;
    for (let p = 0, n = l; n < series.length; p++, n++) {
      const growth = along * roots[n + 1] * inverseRoots[p + 1];
      const strictness = Math.min(strictest, perPartner * gatedPartners[n]);
      const size = factor * strictness * Math.abs(series[n]);
      if (size > faded) {
        const term = factor * series[n] * (size < 1 ? fade(size) : 1);
        program.term(term, first + p);
        square += term * term;
        highest = p;
        goesOn = true;
      } else if (factor * strictness * envelope[n] > faded) goesOn = true;
      else if (growth <= 1 || strictness * envelope[n] <= faded) break;
      factor *= growth;
    }
    program.extend(polynomials, highest);
    this.goesOn = goesOn;
    return square;
  }

  /** Writes the steps for c_l. It is called with l = 0, 1, … for as long as `goesOn`. */
  advance(l: number): void {
    const { program, unit } = this;
    for (; this.l < l; this.l++) this.power *= this.across;
    const usual = unit.tolerance / unit.partners[l];
    const tolerance = l === 1 ? Math.min(usual, unit.slopeTolerance * this.spread) : usual;
    const bound = this.ramps.length ? this.rampBound(l) : 0;
    this.rampSize = bound > FADED * tolerance ? bound : 0;
    if (this.rampSize) {
      program.beginSum(this.rampSlot);
      this.listRamps(l, fade(bound / tolerance));
      program.end();
    }
    program.beginSum(this.slot);
    const rest = Math.sqrt(this.listRest(l, tolerance));
    if (this.rampSize) program.term(1, this.rampSlot);
    // ∂c_0/∂s² = c_2/(√2 s²) carries the mean to a variance below the least spread, or below zero.
    if (l === 0 && this.ownCorrelation < 1) this.listRamps(2, (this.ownCorrelation - 1) * Math.SQRT1_2);
    this.size = program.end() ? rest + this.rampSize : 0;
    this.goesOn = !this.known && (this.goesOn || this.rampSize > 0);
    const ofRamps = this.ramps.length && l < RAMP_ORDER ? Number.POSITIVE_INFINITY : bound;
    this.ceiling = this.goesOn ? unit.envelope[l + 1] + ofRamps : 0;
  }
}

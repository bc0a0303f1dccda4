// Given the plane, a field is m + s z with a standard normal z, and g has the Hermite coefficients c_l = ⟨g(m + s z) h_l(z)⟩.
// If the smooth rest of g has the coefficients b_n at the variance σ² = τ² + s², its part of those is
//
//   Σ_p b_l+p √C(l + p, p) (s/σ)^l (τ/σ)^p h_p(m/τ),
//
// and a ramp max(x − at, 0)^j/j! adds s^j T_j−l(h)/√l!, with h = (at − m)/s and T_j−1 = −T_j'.
import { first, plus, scaled, second, times, total } from "../../../../lib/lanes.as";
import { FADED, fade, fades } from "./fade.as";
import { Terms, Unit } from "./fields.as";
import { INVERSE_NORMS, NORMS, SLOT, slots } from "./hermite.as";
import { create, List, list } from "./memory.as";
import { begin, CELL, cellAt, cursor, moveTo, Row, Step, term } from "./program.as";
import { DENSITY, RAMP_ORDER } from "./ramps.as";

/** The least spread, in deviations. A smaller one is the square root of a rounding error. */
const LEAST_SPREAD = 1e-7;
/** Stands for τ = 0 in a quotient. */
const TINY = 1e-100;
/** An error in Σ can make τ exceed σ. Its highest power may grow by e to this. */
const MOST_GROWTH = 4.0;
/** A field lies within this many deviations of its bias, as far as the size of its ramps goes. */
const USUAL_RANGE = 2.0;

/** The root mean square of the density times any h_n is below this. */
const HERMITE_FUNCTION = 0.3;

/** A ramp as a function of z: Σ_j factors[j − 1] max(z − h, 0)^j/j!, for j up to `order`. */
@unmanaged
export class PlacedRamp {
  row: Row;
  order: i32;
  /** The jumps times s, s², …, and then zeros. */
  factors: List<f64>;
  /** Its h at the origin of the plane. */
  at: f64;
  /** A bound on |h|. */
  reach: f64;
}

/** 1/(16^n F_l), for n = 0 to `RAMP_ORDER` + 1. */
function inverseScale(n: i32, l: i32): f64 {
  return INVERSE_NORMS[l] * reinterpret<f64>(u64(1023 - 4 * n) << 52);
}

/** What the slot for T_j−l must be multiplied by. */
function normalizer(j: i32, l: i32): f64 {
  return inline.always(inverseScale(min(l, j + 1), l));
}

/** Writes the steps that find one field's c_0, c_1, … at every node. */
@unmanaged
export class Conditional {
  /** s, which is never zero, and the residual's variance over s². */
  spread: f64;
  ownCorrelation: f64;
  /** The slots of the latest c_l, and of its part from the ramps. */
  slot: usize;
  rampSlot: usize;
  ramps: List<PlacedRamp>;
  rampCount: i32;
  /** About the root mean squares of the latest c_l and of its part from the ramps. 0 if they are left out. */
  size: f64;
  rampSize: f64;
  /** A bound on the sizes of the later c_l. */
  ceiling: f64;
  /** Whether any later c_l may matter. */
  goesOn: bool;
  private unit: Unit;
  private terms: Terms;
  private alpha: f64;
  private beta: f64;
  private tau: f64;
  private known: bool;
  /** τ/σ, s/σ and (s/σ)^l. */
  private along: f64;
  private across: f64;
  private power: f64;
  private l: i32;
  /** What may be left out of the latest c_l, and `rampBound` of it. */
  private tolerance: f64;
  private bound: f64;
  /** The root of the share of the plane in which the field is near a break. */
  private layer: f64;
  private polynomials: Row;

  /** A field as α u + β v and a `residual` variance, which an error in Σ can make negative. One that is `known` has none at all. */
  static of(unit: Unit, terms: Terms, alpha: f64, beta: f64, residual: f64, known: bool): Conditional {
    const field = create<Conditional>();
    const square = max(abs(residual), LEAST_SPREAD * LEAST_SPREAD * unit.expandedAt);
    const deviation = sqrt(unit.expandedAt);
    const spread = sqrt(square);
    const tau = sqrt(unit.expandedAt - unit.variance + alpha * alpha + beta * beta) || TINY;
    const most = 1 + MOST_GROWTH / unit.rest.length;
    field.unit = unit;
    field.terms = terms;
    field.alpha = alpha;
    field.beta = beta;
    field.tau = tau;
    field.known = known;
    field.spread = spread;
    field.ownCorrelation = residual / square;
    field.along = min(tau / deviation, most);
    field.across = min(spread / deviation, most);
    field.layer = sqrt(min(1, (2 * spread) / tau));
    field.power = 1;
    field.l = 0;
    field.goesOn = true;
    field.slot = slots(2);
    field.rampSlot = field.slot + SLOT;
    field.polynomials = Row.of(unit.rest.length, 0);
    field.rampCount = unit.rampCount;
    field.ramps = list<PlacedRamp>(unit.rampCount);
    for (let r = 0; r < unit.rampCount; r++) {
      const ramp = create<PlacedRamp>();
      const at = unit.rampStart(r);
      ramp.row = Row.of(terms.longest, DENSITY);
      ramp.at = at / spread;
      ramp.reach = (max(0, -at) + USUAL_RANGE * deviation) / spread;
      ramp.factors = list<f64>(RAMP_ORDER);
      ramp.order = 0;
      for (let j = 1, power = spread; j <= RAMP_ORDER; j++, power *= spread) {
        ramp.factors[j - 1] = unit.jump(r, j) * power;
        if (unit.jump(r, j)) ramp.order = j;
      }
      field.ramps[r] = ramp;
    }
    return field;
  }

  /** Writes the steps for the functions that the c_l are sums of. */
  begin(): void {
    this.polynomials.beginPolynomials(this.alpha / this.tau, this.beta / this.tau);
    let order = 0;
    for (let r = 0; r < this.rampCount; r++) order = max(order, this.ramps[r].order);
    for (let r = 0; r < this.rampCount; r++) {
      const ramp = this.ramps[r];
      ramp.row.beginRamp(-this.alpha / this.spread, -this.beta / this.spread, ramp.at, 2 * order);
    }
  }

  resume(): void {
    this.polynomials.resume();
    for (let r = 0; r < this.rampCount; r++) this.ramps[r].row.resume();
  }

  /** About the root mean square of the ramps' part of c_l, and no less. */
  rampBound(l: i32): f64 {
    let sum = 0.0;
    for (let r = 0; r < this.rampCount; r++) {
      const ramp = this.ramps[r];
      for (let j = 1; j <= ramp.order; j++) {
        let size = l > j ? HERMITE_FUNCTION * this.layer * NORMS[l - j - 1] : 1;
        for (let n = 1; n <= j - l; n++) size *= ramp.reach / n;
        sum += abs(ramp.factors[j - 1]) * size * inline.always(normalizer(j, l));
      }
    }
    return sum;
  }

  /** Lists `weight` times the ramps' part of c_l. */
  private listRamps(l: i32, weight: f64): void {
    for (let r = 0; r < this.rampCount; r++) {
      const ramp = this.ramps[r];
      for (let j = 1; j <= ramp.order; j++) {
        const factor = ramp.factors[j - 1];
        const slot = ramp.row.slot(l - j - 1);
        if (factor) inline.always(term(weight * factor * normalizer(j, l), slot));
      }
      ramp.row.extend(l - 2);
    }
  }

  /** Lists the rest's part of c_l, two terms at a time. Returns its mean square, and sets `goesOn`. */
  private listRest(l: i32): f64 {
    const series = this.unit.rest.terms;
    const envelope = this.unit.envelope;
    const gatedPartners = this.terms.gatedPartners;
    const strictest = 1 / this.tolerance;
    const perPartner = strictest / this.terms.partners[l];
    const faded = f64x2.splat(FADED);
    const start = cursor;
    let at = start;
    let slot = this.polynomials.first;
    // √C(n, p) = F_n/(F_l F_p).
    let powers = scaled(this.power * INVERSE_NORMS[l], f64x2(1, this.along));
    const growth = f64x2.splat(this.along * this.along);
    let squares = f64x2.splat(0);
    let matters = 0;
    for (let p = 0, n = l, length = this.unit.rest.length; n < length; p += 2, n += 2, slot += 2 * SLOT) {
      const factor = times(times(powers, INVERSE_NORMS.lanes(p)), NORMS.lanes(n));
      const strictness = f64x2.pmin(f64x2.splat(strictest), scaled(perPartner, gatedPartners.lanes(n)));
      const whole = times(factor, series.lanes(n));
      const size = times(strictness, f64x2.abs(whole));
      const kept = times(whole, inline.always(fades(size)));
      squares = plus(squares, times(kept, kept));
      // Both cells are written, and the next take the place of those that have faded out.
      const numbers = times(kept, INVERSE_NORMS.lanes(p));
      const counts = i64x2.bitmask(f64x2.gt(size, faded));
      cellAt(at).setTerm(first(numbers), slot);
      at += CELL * (counts & 1);
      cellAt(at).setTerm(second(numbers), slot + SLOT);
      at += CELL * (counts >> 1);

      const later = times(strictness, envelope.lanes(n));
      const goesOn = i64x2.bitmask(f64x2.gt(times(factor, later), faded));
      matters |= goesOn;
      if (goesOn < 2 && (second(factor) <= first(factor) || second(later) <= FADED)) break;
      powers = times(powers, growth);
    }
    moveTo(at);
    if (at > start) this.polynomials.extend(i32((usize(cellAt(at - CELL).slot) - this.polynomials.first) / SLOT));
    this.goesOn = l < 2 || matters !== 0;
    return total(squares);
  }

  /** Moves on to c_l, and begins the sum for its part from the ramps, if that matters. It is called for as long as `goesOn`. */
  advanceRamps(l: i32): void {
    for (; this.l < l; this.l++) this.power *= this.across;
    const usual = this.unit.tolerance / this.terms.partners[l];
    this.tolerance = l === 1 ? min(usual, this.unit.slopeTolerance * this.spread) : usual;
    this.bound = this.rampCount ? this.rampBound(l) : 0;
    this.rampSize = this.bound > FADED * this.tolerance ? this.bound : 0;
    if (!this.rampSize) return;
    begin(Step.Sum, 0, this.rampSlot);
    this.listRamps(l, fade(this.bound / this.tolerance));
  }

  /** Begins the sum for all of that c_l, unless it has no terms. */
  advanceWhole(l: i32): void {
    const start = cursor;
    begin(Step.Sum, 0, this.slot);
    const rest = sqrt(this.listRest(l));
    if (this.rampSize) term(1, this.rampSlot);
    // ∂c_0/∂s² = c_2/(√2 s²) carries the mean to a variance below the least spread, or below zero.
    if (l === 0 && this.ownCorrelation < 1) this.listRamps(2, (this.ownCorrelation - 1) * Math.SQRT1_2);
    if (cursor === start + CELL) moveTo(start);
    this.size = rest + this.rampSize;
    this.goesOn = !this.known && (this.goesOn || this.rampSize > 0);
    const ofRamps = this.rampCount && l < RAMP_ORDER ? f64.POSITIVE_INFINITY : this.bound;
    this.ceiling = this.goesOn ? this.unit.envelope[l + 1] + ofRamps : 0;
  }
}

// The products W_ab Σ_l ρ^l c_l(a) c_l(b) of one field a with the fields b ≤ a.
import { Conditional, PlacedRamp } from "./conditional.as";
import { FADED, fade } from "./fade.as";
import { create, List, list } from "./memory.as";
import { begin, ONE, operand, product, SPARE, Step, term } from "./program.as";
import { DENSITY, RAMP_ORDER } from "./ramps.as";

/** Ramps of fields correlated beyond the first are multiplied in closed form, and wholly so beyond the second. */
const PARALLEL_FROM = 0.72;
const PARALLEL_TO = 0.8;

/** The share of the product of two fields' ramps that is taken in closed form. `weight` is in tolerances. */
function closedShare(a: Conditional, b: Conditional, weight: f64, rho: f64): f64 {
  if (abs(rho) <= PARALLEL_FROM) return 0;
  // The terms beyond the ramps' polynomials add up to a few times the first of them.
  const l = RAMP_ORDER + 1;
  const size = l * abs(weight) * a.rampBound(l) * b.rampBound(l);
  return fade(size) * fade(FADED + ((1 - FADED) * (abs(rho) - PARALLEL_FROM)) / (PARALLEL_TO - PARALLEL_FROM));
}

/** It falls to 0 at ±1, where ramps either have their closed form or are too small to need it. */
function openPart(rho: f64): f64 {
  return min(abs(rho), (PARALLEL_TO * (1 - abs(rho))) / (1 - PARALLEL_TO));
}

/** Adds `weight` times the average product of two ramps at the correlation ρ. */
function addRampProduct(weight: f64, rho: f64, first: PlacedRamp, second: PlacedRamp): void {
  const order = max(first.order, second.order);
  begin(Step.RampProduct, rho, 0).count = u16(order);
  for (let j = 0; j < order; j++) operand(weight * first.factors[j], first.row.first - DENSITY);
  for (let j = 0; j < order; j++) operand(second.factors[j], second.row.first - DENSITY);
}

/** The same at ρ = 1, for a ramp that begins no later than the other. That is a polynomial in Z − h of the `later`. */
function addOwnProduct(weight: f64, earlier: PlacedRamp, later: PlacedRamp): void {
  const gap = later.at - earlier.at;
  begin(Step.Sum, 0, SPARE);
  for (let j = 0; j <= earlier.order; j++) {
    // The earlier one's jth derivative, where the later begins.
    let derivative = 0.0;
    for (let m = earlier.order; m >= j; m--)
      derivative = (m ? earlier.factors[m - 1] : 0) + (derivative * gap) / (m - j + 1);
    for (let n = 1, binomial = j + 1.0; n <= later.order; n++, binomial *= f64(j + n) / n) {
      const factor = binomial * derivative * later.factors[n - 1];
      if (factor) term(factor, later.row.slot(-1 - j - n));
    }
  }
  product(weight, ONE);
}

@unmanaged
class Coupling {
  other: Conditional;
  /** W ρ^l, ρ, and the share that is closed. */
  weight: f64;
  rho: f64;
  closed: f64;
  /** The linear term takes a correlation past ±1 as it is, which continues the sum smoothly. This is W times the excess. */
  excess: f64;
}

@unmanaged
export class Couplings {
  field: Conditional;
  /** The strongest correlation at which ramps are multiplied by their series. */
  openCorrelation: f64;
  /** What may be left out of a product. */
  private tolerance: f64;
  /** The products that go on. */
  private all: List<Coupling>;
  private count: i32;

  /** With room for so many `others`. */
  static of(field: Conditional, others: i32, tolerance: f64): Couplings {
    const couplings = create<Couplings>();
    couplings.field = field;
    couplings.openCorrelation = 0;
    couplings.tolerance = tolerance;
    couplings.all = list<Coupling>(others);
    couplings.count = 0;
    return couplings;
  }

  /** Adds the product with a field, which may be its own, given the `covariance` of their residuals. */
  join(other: Conditional, weight: f64, covariance: f64): void {
    if (weight === 0) return;
    const field = this.field;
    const unbounded = other === field ? field.ownCorrelation : covariance / (field.spread * other.spread);
    const rho = min(max(unbounded, -1), 1);
    const haveRamps = field.rampCount > 0 && other.rampCount > 0;
    if (haveRamps) this.openCorrelation = max(this.openCorrelation, openPart(rho));
    const coupling = create<Coupling>();
    coupling.other = other;
    coupling.weight = weight;
    coupling.rho = rho;
    coupling.excess = weight * (unbounded - rho);
    coupling.closed = haveRamps ? closedShare(field, other, weight / this.tolerance, rho) : 0;
    this.all[this.count++] = coupling;
  }

  addClosedForms(): void {
    const field = this.field;
    for (let at = 0; at < this.count; at++) {
      const coupling = this.all[at];
      const other = coupling.other;
      const weight = coupling.closed * coupling.weight;
      for (let r = 0; weight && r < field.rampCount; r++) {
        for (let q = 0; q < other.rampCount; q++) {
          const first = field.ramps[r];
          const second = other.ramps[q];
          if (other !== field || coupling.rho < 1) addRampProduct(weight, coupling.rho, first, second);
          else if (q >= r) addOwnProduct(q > r ? 2 * weight : weight, first, second);
        }
      }
    }
  }

  /**
   * Adds the lth terms `count` times, less what the closed forms hold, once the earlier fields have theirs. Moves on by
   * `gap`, and drops the products that have ended.
   */
  addTerms(l: i32, count: f64, gap: i32): void {
    const field = this.field;
    const all = this.all;
    field.advanceRamps(l);
    for (let at = 0; field.rampSize && at < this.count; at++) {
      const coupling = all[at];
      if (coupling.closed && coupling.other.rampSize)
        product(-count * coupling.closed * coupling.weight, coupling.other.rampSlot);
    }
    field.advanceWhole(l);
    // About l later terms are as large as the lth.
    const strictness = 1 / this.tolerance;
    const scale = (l + 1) * field.size * strictness;
    const laterScale = (l + 2) * field.ceiling * strictness;
    let left = 0;
    for (let at = 0, end = this.count; at < end; at++) {
      const coupling = all[at];
      const other = coupling.other;
      const closed = coupling.closed;
      const weight = l === 1 ? coupling.weight + coupling.excess : coupling.weight;
      const size = abs(weight) * other.size * scale;
      const kept = size > 0 ? closed + (1 - closed) * inline.always(fade(size)) : 0;
      if (kept > 0) product(count * kept * weight, other.slot);
      let next = coupling.weight * coupling.rho;
      for (let step = 1; step < gap; step++) next *= coupling.rho;
      coupling.weight = next;
      if (other.goesOn && (l === 0 || closed > 0 || abs(next) * other.ceiling * laterScale > FADED))
        all[left++] = coupling;
    }
    this.count = left;
  }
}

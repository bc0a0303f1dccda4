// What the η² term needs whatever the plane, and how much of it may be left out.
import { create, List, list } from "./memory.as";
import { RAMP_ORDER } from "./ramps.as";
import { averageProduct, envelopeOf, Series } from "./series.as";

/** An error smaller than this share of its terms is resolved no further, since what is then left out is below their rounding. */
const LEAST_ERROR = 1e-9;

/** The terms of Mehler's series, and how much they matter. See `Resolution` in ../resolution.ts. */
@unmanaged
export class Terms {
  /** For each of those that are summed, its l, the terms that it stands for, and the gap to the next. */
  sampled: List<f64>;
  count: i32;
  /** The three lists have an entry for each l below this. */
  longest: i32;
  missed: List<f64>;
  partners: List<f64>;
  gatedPartners: List<f64>;
  accuracy: f64;
}

export function termsOf(
  sampled: List<f64>,
  count: i32,
  longest: i32,
  missed: List<f64>,
  partners: List<f64>,
  gatedPartners: List<f64>,
  accuracy: f64,
): Terms {
  const terms = create<Terms>();
  terms.sampled = sampled;
  terms.count = count;
  terms.longest = longest;
  terms.missed = missed;
  terms.partners = partners;
  terms.gatedPartners = gatedPartners;
  terms.accuracy = accuracy;
  return terms;
}

/** A field's activation. */
@unmanaged
export class Unit {
  /** Σ_aa, and the σ² ≥ Σ_aa of the smooth rest's series. */
  variance: f64;
  expandedAt: f64;
  rest: Series;
  envelope: List<f64>;
  /** The first terms of all of g, at Σ_aa. */
  whole: Series;
  /** Each ramp's start, and then its jumps. */
  ramps: List<f64>;
  rampCount: i32;
  bias: f64;
  /** What may be left out of c_l is `tolerance` over `partners[l]`, and of its part from b_n, over `gatedPartners[n]` if that is more. */
  tolerance: f64;
  /** At most this times s is left out of c_1, since an error in Σ can make the correlation that multiplies it large. */
  slopeTolerance: f64;

  rampStart(r: i32): f64 {
    return this.ramps[(RAMP_ORDER + 1) * r] - this.bias;
  }

  /** In the jth derivative. */
  jump(r: i32, j: i32): f64 {
    return this.ramps[(RAMP_ORDER + 1) * r + j];
  }
}

export function unitOf(
  bias: f64,
  whole: Series,
  expandedAt: f64,
  rest: Series,
  ramps: List<f64>,
  rampCount: i32,
): Unit {
  const unit = create<Unit>();
  unit.bias = bias;
  unit.whole = whole;
  unit.expandedAt = expandedAt;
  unit.rest = rest;
  unit.ramps = ramps;
  unit.rampCount = rampCount;
  return unit;
}

@unmanaged
export class Fields {
  size: i32;
  weights: List<f64>;
  units: List<Unit>;
  terms: Terms;
  /** What may be left out of the product of two fields. */
  tolerance: f64;
}

/** ⟨e²⟩ = Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ to a digit or so, from the first terms of Mehler's series. */
function squaredError(units: List<Unit>, size: i32, sigma: List<f64>, weights: List<f64>): f64 {
  let sum = 0.0;
  let scale = 0.0;
  for (let a = 0; a < size; a++) {
    for (let b = 0; b <= a; b++) {
      const variances = sigma[a * size + a] * sigma[b * size + b];
      const rho = variances > 0 ? min(max(sigma[a * size + b] / sqrt(variances), -1), 1) : 0;
      const term = weights[a * size + b] * averageProduct(units[a].whole, units[b].whole, rho);
      sum += (b < a ? 2 : 1) * term;
      scale = max(scale, abs(term));
    }
  }
  return abs(sum) + LEAST_ERROR * scale;
}

function largest(values: List<f64>, from: i32, to: i32): f64 {
  let most = 0.0;
  for (let at = from; at < to; at++) most = max(most, abs(values[at]));
  return most;
}

/** Joins the units at some `addresses`, and completes them. `slope` is the largest root mean square of g'. */
export function fieldsOf(
  addresses: List<f64>,
  size: i32,
  sigma: List<f64>,
  weights: List<f64>,
  terms: Terms,
  slope: f64,
): Fields {
  const units = list<Unit>(size);
  for (let a = 0; a < size; a++) units[a] = changetype<Unit>(usize(addresses[a]));
  const error = squaredError(units, size, sigma, weights);
  const share = terms.accuracy / size;
  const largestWeight = sqrt(largest(weights, 0, size * size));
  for (let a = 0; a < size; a++) {
    const unit = units[a];
    // |c_a|, if W_ab = c_a c_b.
    const weight = largest(weights, a * size, (a + 1) * size) / largestWeight;
    unit.variance = sigma[a * size + a];
    unit.tolerance = (share * sqrt(error)) / weight || 0;
    unit.slopeTolerance = share * slope;
    unit.envelope = envelopeOf(unit.rest, max(unit.rest.length, terms.longest));
  }
  const fields = create<Fields>();
  fields.size = size;
  fields.weights = weights;
  fields.units = units;
  fields.terms = terms;
  fields.tolerance = (2 * terms.accuracy * error) / (size * size);
  return fields;
}

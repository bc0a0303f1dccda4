// What the η² term needs whatever the plane. ../units.ts and ../resolution.ts say what these numbers mean.
import { create, List, list } from "./memory.as";
import { RAMP_ORDER } from "./ramps.as";

/** The terms of Mehler's series, and how much they matter. */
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
  variance: f64;
  expandedAt: f64;
  /** The b_n, and the root of their sum of squares from each on. Zeros follow both. */
  series: List<f64>;
  envelope: List<f64>;
  length: i32;
  /** Each ramp's start, and then its jumps. */
  ramps: List<f64>;
  rampCount: i32;
  tolerance: f64;
  slopeTolerance: f64;

  rampStart(r: i32): f64 {
    return this.ramps[(RAMP_ORDER + 1) * r];
  }

  /** In the jth derivative. */
  jump(r: i32, j: i32): f64 {
    return this.ramps[(RAMP_ORDER + 1) * r + j];
  }
}

export function unitOf(
  terms: Terms,
  variance: f64,
  expandedAt: f64,
  series: List<f64>,
  length: i32,
  ramps: List<f64>,
  rampCount: i32,
  tolerance: f64,
  slopeTolerance: f64,
): Unit {
  const unit = create<Unit>();
  const last = max(length, terms.longest);
  unit.variance = variance;
  unit.expandedAt = expandedAt;
  unit.series = series;
  unit.length = length;
  unit.ramps = ramps;
  unit.rampCount = rampCount;
  unit.tolerance = tolerance;
  unit.slopeTolerance = slopeTolerance;
  unit.envelope = list<f64>(last);
  for (let n = last; n >= length; n--) unit.envelope[n] = 0;
  for (let n = length - 1, square = 0.0; n >= 0; n--) {
    square += series[n] * series[n];
    unit.envelope[n] = sqrt(square);
  }
  return unit;
}

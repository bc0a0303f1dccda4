// The Hermite coefficients b_n of a function at some variance.
import { INVERSE_NORMS, NORMS, SCALE } from "./hermite.as";
import { create, List, list } from "./memory.as";

/** A sum over Mehler's series ends with a power of the correlation below this. */
const NEGLIGIBLE = 1e-12;

@unmanaged
export class Series {
  /** A zero follows them. */
  terms: List<f64>;
  length: i32;
}

/** From b_0, b_1, and so many ⟨g'' h_n⟩, to which those from the kinks add unless their address is 0. */
export function seriesOf(
  mean: f64,
  linear: f64,
  variance: f64,
  curved: List<f64>,
  kinked: List<f64>,
  count: i32,
): Series {
  const series = create<Series>();
  const terms = list<f64>(count + 2);
  series.terms = terms;
  series.length = count + 2;
  terms[0] = mean;
  terms[1] = linear;
  // b_n+2 = σ² ⟨g'' h_n⟩/√((n + 1)(n + 2)).
  const factor = variance / (SCALE * SCALE);
  for (let n = 0; n < count; n++)
    terms[n + 2] = factor * NORMS[n] * INVERSE_NORMS[n + 2] * (curved[n] + (changetype<usize>(kinked) ? kinked[n] : 0));
  terms[count + 2] = 0;
  return series;
}

/** The root of the sum of squares from each term on, and then zeros as far as `last`. */
export function envelopeOf(series: Series, last: i32): List<f64> {
  const envelope = list<f64>(last);
  for (let n = last; n >= series.length; n--) envelope[n] = 0;
  for (let n = series.length - 1, square = 0.0; n >= 0; n--) {
    square += series.terms[n] * series.terms[n];
    envelope[n] = sqrt(square);
  }
  return envelope;
}

/** The average product of two functions with equally long series, at the correlation ρ. */
export function averageProduct(first: Series, second: Series, rho: f64): f64 {
  let sum = 0.0;
  for (let n = 0, power = 1.0; n < first.length && abs(power) > NEGLIGIBLE; n++, power *= rho)
    sum += power * first.terms[n] * second.terms[n];
  return sum;
}

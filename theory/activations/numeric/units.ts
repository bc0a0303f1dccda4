// What the η² term needs of each field whatever the plane, and how much of it may be left out.
import { clamp, highest, maxAbs, tabulate } from "../../../lib/arrays.js";
import type { Fields } from "../activation.js";
import { withShifts } from "./expansions.js";
import type { Expansion } from "./hermite.js";
import type { Resolution } from "./resolution.js";
import { INVERSE_ROOTS, newSeries } from "./series.js";
import type { Shape } from "./shape.js";
import type { Ramp } from "./split.js";

/** A field is expanded at no less than this share of the largest variance, so that an error in Σ stays small beside it. */
const LEAST_SHARE = 1e-4;
/** An error smaller than this share of its terms is resolved no further, since what is then left out is below their rounding. */
const LEAST_ERROR = 1e-9;
/** The estimate of the error ends with a power of a correlation below this. */
const NEGLIGIBLE = 1e-12;

/** Students whose ⟨g'²⟩ is below this share of g's largest g'² learn mainly from far out. The span then grows, up to `farthest`. */
const SATURATED = { share: 0.1, farthest: 9 };

/** A field's activation. */
export interface Unit {
  /** Σ_aa, and the σ² ≥ Σ_aa of the series. */
  variance: number;
  expandedAt: number;
  /** The Hermite coefficients b_n of the smooth rest. */
  series: Float64Array;
  /** Each `at` is counted from the bias. */
  ramps: Ramp[];
  /** What may be left out of c_l is `tolerance` over `partners[l]`, and of its part from b_n, over `gatedPartners[n]` if that is more. */
  tolerance: number;
  /** At most this times s is left out of c_1, since an error in Σ can make the correlation that multiplies it large. */
  slopeTolerance: number;
}

export interface Units {
  /** The radius of the quadrature. */
  span: number;
  units: Unit[];
  /** Each field's x ↦ g(x + bias). */
  shapes: Shape[];
  /** What may be left out of the product of two fields. */
  tolerance: number;
}

/** The Hermite coefficients of g, from those of g''. */
function seriesOf({ variance, deviation, mean, slope, curved, kinked }: Expansion): Float64Array {
  const series = newSeries(curved.length + 2);
  series[0] = mean;
  series[1] = deviation * slope;
  for (let n = 0; n < curved.length; n++) {
    series[n + 2] =
      variance * (curved[n] + (kinked.length ? kinked[n] : 0)) * INVERSE_ROOTS[n + 1] * INVERSE_ROOTS[n + 2];
  }
  return series;
}

/** ⟨e²⟩ = Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ to a digit or so, from the first terms of Mehler's series. */
function squaredError({ size, sigma, weights }: Fields, series: Float64Array[]): number {
  let [total, scale] = [0, 0];
  for (let a = 0; a < size; a++) {
    for (let b = 0; b <= a; b++) {
      const variances = sigma[a * size + a] * sigma[b * size + b];
      const rho = variances > 0 ? clamp(sigma[a * size + b] / Math.sqrt(variances), -1, 1) : 0;
      let product = 0;
      for (let n = 0, power = 1; n < series[a].length && Math.abs(power) > NEGLIGIBLE; n++, power *= rho)
        product += power * series[a][n] * series[b][n];
      total += (b < a ? 2 : 1) * weights[a * size + b] * product;
      scale = Math.max(scale, Math.abs(weights[a * size + b] * product));
    }
  }
  return Math.abs(total) + LEAST_ERROR * scale;
}

function spanFor(students: readonly Expansion[], { span, steepest, isBroken }: Resolution): number {
  const share = highest(students.map(({ meanSquareSlope }) => meanSquareSlope)) / (SATURATED.share * steepest);
  if (!isBroken || !(share < 1)) return span;
  // Twice the squared radius that the weight needs to fall so far, since steep panels also need more nodes.
  return Math.min(Math.max(span, SATURATED.farthest), Math.sqrt(span * span - 4 * Math.log(share)));
}

export function unitsOf(fields: Fields, resolution: Resolution): Units {
  const { student, teacher, level, accuracy, deviation, widening, slope } = resolution;
  const { size, students, sigma, means, weights } = fields;
  const splits = tabulate(size, (a) => (a < students ? student : teacher));
  const variances = tabulate(size, (a) => sigma[a * size + a]);
  const wholes = splits.map(({ whole }, a) => withShifts(whole)(means[a]).levels[0](variances[a]));
  const error = squaredError(fields, wholes.map(seriesOf));
  const share = accuracy / size;
  const largestWeight = Math.sqrt(maxAbs(weights));
  const units = splits.map(({ rest, ramps }, a): Unit => {
    const expandedAt = widening * Math.max(Math.abs(variances[a]), LEAST_SHARE * deviation ** 2);
    const series = seriesOf(withShifts(rest)(means[a]).levels[level](expandedAt));
    // |c_a|, if W_ab = c_a c_b.
    const weight = maxAbs(weights.subarray(a * size, (a + 1) * size)) / largestWeight;
    return {
      variance: variances[a],
      expandedAt,
      series,
      ramps: ramps.map(({ at, jumps }) => ({ at: at - means[a], jumps })),
      tolerance: (share * Math.sqrt(error)) / weight || 0,
      slopeTolerance: share * slope,
    };
  });
  const shapes = splits.map(({ whole }, a) => withShifts(whole)(means[a]).shape);
  return {
    span: spanFor(wholes.slice(0, students), resolution),
    units,
    shapes,
    tolerance: (2 * accuracy * error) / size ** 2,
  };
}

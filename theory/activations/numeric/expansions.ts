// A curve asks for thousands of expansions at nearby variances. Only those on a grid are found by quadrature. If the mean
// moves from there by δσ and the variance by Δσ², the nth derivative of any f has the average
//
//   Σ_j w_j σ^j ⟨f^(n+j)⟩,   where Σ_j w_j t^j = exp(δt + Δt²/2),   and σ^n ⟨f^(n)⟩ = √n! ⟨f h_n⟩.
import { cached } from "../../../lib/cache.js";
import { type Expansion, expand, kinksOf } from "./hermite.js";
import { MAX_TERMS, newSeries, ROOTS } from "./series.js";
import { type Shape, shifted } from "./shape.js";

/** Stands for a variance of 0, by which the series would divide. */
const LEAST_VARIANCE = 1e-60;
/** With n terms, the grid keeps nΔ/2 below 0.7 and δ√n below 1/4. So many spare terms then reach rounding. */
const GRID = { stepsPerDoubling: 1 / 4, meanStep: 1 / 2, spare: 40 };
const NEGLIGIBLE = 1e-17;
/** How many expansions are remembered: enough for every field of a state and of the one before. */
const REMEMBERED = 256;
/** √n!/SCALE^n, which stays within the range of doubles. */
const SCALE = 16;
const SCALE_POWERS = Float64Array.from({ length: GRID.spare + 1 }, (_, j) => SCALE ** j);
const FACTORIAL_ROOTS = ROOTS.map(() => 1);
for (let n = 1; n < ROOTS.length; n++) FACTORIAL_ROOTS[n] = (FACTORIAL_ROOTS[n - 1] * ROOTS[n]) / SCALE;
/** A series is followed by this many zeros, which the last four weights may read. */
const PADDING = 8;

/** A function with its Hermite expansions, of 64, 128, … terms, remembered for each variance. */
export interface Expanded {
  shape: Shape;
  levels: ((variance: number) => Expansion)[];
}

/** x ↦ g(x + mean) with its expansions, for any mean. */
export type Shifts = (mean: number) => Expanded;

/** The w_j, as far as they matter beside so many `terms`. */
function weightsOf(delta: number, Delta: number, terms: number): number[] {
  const weights = [1, delta];
  for (let j = 2, growth = ROOTS[terms]; j <= GRID.spare; j++) {
    weights.push((delta * weights[j - 1] + Delta * weights[j - 2]) / j);
    growth *= ROOTS[terms + j];
    if ((Math.abs(weights[j]) + Math.abs(weights[j - 1]) / ROOTS[terms]) * growth < NEGLIGIBLE) break;
  }
  return weights;
}

/** `ratio`^n Σ_j w_j √((n + j)!/n!) a_n+j, from the a_n times `FACTORIAL_ROOTS`. */
function movedSeries(scaled: Float64Array, weights: readonly number[], ratio: number, terms: number): Float64Array {
  const moved = newSeries(terms);
  // Where the mean stays, the odd weights are 0.
  const step = weights[1] ? 1 : 2;
  const at = (j: number): number => (j < weights.length ? weights[j] * SCALE_POWERS[j] : 0);
  // Four weights at a time, the smallest first.
  for (let j = (weights.length - 1) & -(4 * step); j >= 0; j -= 4 * step) {
    const w0 = at(j);
    const w1 = at(j + step);
    const w2 = at(j + 2 * step);
    const w3 = at(j + 3 * step);
    for (let n = 0, k = j; n < terms; n++, k++)
      moved[n] += w3 * scaled[k + 3 * step] + w2 * scaled[k + 2 * step] + w1 * scaled[k + step] + w0 * scaled[k];
  }
  for (let n = 0, power = 1; n < terms; n++, power *= ratio) moved[n] *= power / FACTORIAL_ROOTS[n];
  return moved;
}

/** ⟨g⟩ and ⟨g'⟩ after a move. */
function movedMeans(
  { mean, slope, deviation, curved, kinked }: Expansion,
  weights: readonly number[],
): Pick<Expansion, "mean" | "slope"> {
  let [ofMean, ofSlope] = [0, 0];
  for (let n = weights.length - 2; n >= 0; n--) {
    const term = curved[n] + (kinked.length ? kinked[n] : 0);
    ofMean = (n + 2 < weights.length ? weights[n + 2] * term : 0) + ROOTS[n + 1] * ofMean;
    ofSlope = weights[n + 1] * term + ROOTS[n + 1] * ofSlope;
  }
  return { mean: mean + deviation * (weights[1] * slope + deviation * ofMean), slope: slope + deviation * ofSlope };
}

/** The expansions of one length. `shortest` is one with fewer terms, whose means are kept. */
function expander(shape: Shape, terms: number): (mean: number, variance: number, shortest?: Expansion) => Expansion {
  const steps = GRID.stepsPerDoubling * terms;
  const onGrid = cached(REMEMBERED, (step: number) =>
    cached(8, (mean: number) => {
      const near = expand(shifted(shape, mean), 2 ** (step / steps), terms, GRID.spare);
      const scaled = new Float64Array(near.curved.length + PADDING);
      scaled.set(near.curved.map((term, n) => term * FACTORIAL_ROOTS[n]));
      return { near, scaled };
    }),
  );
  return (mean, variance, shortest) => {
    const step = Math.round(steps * Math.log2(variance));
    // A power of 2, so that the distance from the grid is exact.
    const meanStep = mean && 2 ** Math.floor(step / steps / 2 + Math.log2(GRID.meanStep / ROOTS[terms]));
    const nearMean = mean && Math.round(mean / meanStep) * meanStep;
    const { near, scaled } = onGrid(step)(nearMean);
    const deviation = Math.sqrt(variance);
    const weights = weightsOf((mean - nearMean) / near.deviation, (variance - near.variance) / near.variance, terms);
    const means = shortest ?? movedMeans(near, weights);
    const curved = movedSeries(scaled, weights, deviation / near.deviation, terms);
    const { kinks, kinked, kinkedTail } = kinksOf(shape, mean, deviation, terms);
    const { meanSquareSlope, curvedTail, size } = near;
    return {
      variance,
      deviation,
      mean: means.mean,
      slope: means.slope,
      meanSquareSlope,
      curved,
      curvedTail,
      kinks,
      kinked,
      kinkedTail,
      size,
    };
  };
}

/** The pair averages and the η² term share the expansions of a shape. */
export const withShifts = cached(16, (shape: Shape): Shifts => {
  const [shortest, ...longer] = [8, 4, 2, 1].map((divisor) => expander(shape, MAX_TERMS / divisor));
  const expanded = (mean: number): Expanded => {
    const first = cached(REMEMBERED, (variance: number) => shortest(mean, Math.max(variance, LEAST_VARIANCE)));
    const others = longer.map((level) =>
      cached(REMEMBERED, (variance: number) => level(mean, Math.max(variance, LEAST_VARIANCE), first(variance))),
    );
    return { shape: shifted(shape, mean), levels: [first, ...others] };
  };
  const [centred, others] = [expanded(0), cached(REMEMBERED, expanded)];
  return (mean) => (mean === 0 ? centred : others(mean));
});

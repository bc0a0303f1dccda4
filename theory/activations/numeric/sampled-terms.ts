// Late in Mehler's series, the even terms and the odd terms are each a smooth function of l: near z, h_l is a wave of the
// frequency z in √l, and the Gaussian weight leaves only small z. So ever fewer of them stand for the rest.
import { tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { interpolateRows } from "../../../lib/interpolation.js";
import { MAX_TERMS } from "./series.js";

/** A term that is skipped is interpolated in ln l from this many. */
const NEIGHBOURS = 6;
/** The terms are first divided by this power of their tail. A product of two fields falls faster than that, but no slower. */
const FLATTENING = 0.75;
/** Sampling is tried from the `first` term on, and then later by a `factor`, until so many tries in a row pass. */
const SEARCH = { first: 12, factor: 1.1, inARow: 2 };
/** The trials are made at these correlations. */
const CORRELATIONS = [1, 0.92, 0.8, 0.65, 0.5];
/** Below these shares of the allowed error, a tail is left out of the sum, and of the trials. */
const TAIL = { faded: 0.2, ended: 0.02 };

/** Two terms in a row are summed at `from` + j (j + 1), for j = 0, 1, … This gives those that stand for the lth, with their shares. */
const neighboursFrom = cached(64, (from: number) => {
  const places = tabulate(Math.ceil(Math.sqrt(MAX_TERMS)) + NEIGHBOURS / 2, (j) => from + j * (j + 1));
  const logarithms = places.map(Math.log);
  const units = places.map((_, j) => places.map((_, k) => Number(j === k)));
  return cached(MAX_TERMS, (l: number) =>
    interpolateRows(logarithms, units, Math.log(l), NEIGHBOURS)
      .map((share, j) => ({ place: places[j], share }))
      .filter(({ place, share }) => share && place < MAX_TERMS),
  );
});

/** How many terms each stands for, if all are summed below `from`, and none matters from `end` on. */
function countsFrom(from: number, end: number, scales: readonly number[]): number[] {
  const neighboursOf = neighboursFrom(from);
  const counts = scales.map((_, l) => Number(l < from));
  for (let l = from; l < end; l += 2) {
    for (const { place, share } of neighboursOf(l))
      for (let odd = 0; odd < 2; odd++) counts[place + odd] += (share * scales[l + odd]) / scales[place + odd];
  }
  return counts;
}

/** By how much the counts miss Σ_l ρ^l terms[l], if the even and the odd terms have the worst signs. */
function errorOf(counts: readonly number[], end: number, terms: ArrayLike<number>, rho: number): number {
  const errors = [0, 0];
  for (let l = 0, power = 1; l < MAX_TERMS && power > Number.EPSILON; l++, power *= rho)
    errors[l % 2] += (counts[l] - Number(l < end)) * terms[l] * power;
  return Math.abs(errors[0]) + Math.abs(errors[1]);
}

/**
 * The fewest terms that sum each of the `trials` to within an `allowed` error. `tail` bounds those from each term on. All
 * counts are positive, so that the sum stays a square. A term has three numbers: its l, its count, and the gap to the next.
 */
export function sampledTerms(
  trials: readonly ArrayLike<number>[],
  tail: readonly number[],
  allowed: number,
): Float64Array {
  const end = 2 * Math.ceil((tail.findLastIndex((share) => share > TAIL.ended * allowed) + 1) / 2);
  const scales = tail.map((share) => (share + TAIL.ended * allowed) ** FLATTENING);
  const passes = (counts: number[]): boolean =>
    counts.every((count, l) => count >= 0 || tail[l] < TAIL.faded * allowed) &&
    trials.every((terms) => CORRELATIONS.every((rho) => errorOf(counts, end, terms, rho) <= allowed));
  const passed: number[][] = [];
  for (
    let from = SEARCH.first;
    passed.length < SEARCH.inARow && from < end;
    from = 2 * Math.ceil((from * SEARCH.factor) / 2)
  ) {
    const counts = countsFrom(from, end, scales);
    if (passes(counts)) passed.push(counts);
    else passed.length = 0;
  }
  const counts = passed[0] ?? tail.map(() => 1);
  const summed = counts.flatMap((count, l) => (count > 0 ? [l] : []));
  return Float64Array.from(summed.flatMap((l, j) => [l, counts[l], (summed[j + 1] ?? l) - l]));
}

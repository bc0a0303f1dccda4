import { clamp, lastOf, tabulate } from "../../lib/arrays.js";
import { findMinimum, findRoot } from "../../lib/roots.js";
import { shortMean } from "../../lib/short-mean.js";

export interface Knot {
  x: number;
  tau: number;
}

/**
 * The stationary states on one side of R = S, as a curve in a parameter x ≥ 0 that grows with |R − S|.
 * Each x is stationary at one α. The curve holds τ = 1/α, which passes smoothly through 0 where α diverges.
 */
export interface Path<State> {
  /** From x = 0, where the curve meets the unspecialized state, to its far end. */
  knots: readonly Knot[];
  tau(x: number): number;
  state(x: number, alpha: number): State;
  /** Set where τ is known to rise from x = 0, perhaps by less than rounding can show. */
  rises?: boolean;
}

/** A stretch of a path between two folds, on which α is monotonic. */
export interface Segment<State> {
  /** A state is a minimum where α grows with |R − S|. */
  stable: boolean;
  /** The range of α. */
  from: number;
  to: number;
  /** The smallest x on it. */
  start: number;
  at(alpha: number): State;
  /**
   * Maxwell's equal-area rule, ∫ x (1/α − τ) dx from 0, on a segment that starts close to x = 0. It has the sign of
   * the free energy above the unspecialized state's, where that difference is lost in rounding.
   */
  area?(alpha: number): number;
}

/** Below this x, free energies that differ as x⁴ locate a crossing less well than the equal-area rule. */
const WEAK = 5e-4;

/** Values of x = −ln(1 − |R − S|): geometric near 0, where the folds of a weak transition are, and out to α = ∞. */
export const GRID: readonly number[] = [
  0,
  ...tabulate(11, (i) => 0.025 / 4 ** (10 - i)),
  ...tabulate(20, (i) => (i + 1) / 20),
  ...tabulate(28, (i) => 1.12 ** (i + 1)),
  ...[40, 120],
];

/** The index of the last item that passes `test`, where those that pass come first; at most the last but one. */
export function lastPassing<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle;
    else high = middle;
  }
  return low;
}

/** Adds knots where the slope of τ dips toward zero, since a close pair of folds could hide there. */
function refined(path: Path<unknown>, noise: number): Knot[] {
  let knots = [...path.knots];
  for (let pass = 0; pass < 6; pass++) {
    const slopes = knots.slice(1).map(({ x, tau }, i) => (tau - knots[i].tau) / (x - knots[i].x));
    const dips = slopes.map((slope, i) => {
      const [before, after] = [slopes[i - 1] / slope, slopes[i + 1] / slope];
      const visible = Math.abs(knots[i + 1].tau - knots[i].tau) > noise * Math.abs(knots[i].tau);
      return visible && before > 1 && after > 1 && before + after > 3;
    });
    if (!dips.includes(true)) break;
    knots = knots.flatMap((knot, i, all) => {
      if (i === slopes.length || !(dips[i - 1] || dips[i] || dips[i + 1])) return [knot];
      const x = (knot.x + all[i + 1].x) / 2;
      return [knot, { x, tau: path.tau(x) }];
    });
  }
  return knots;
}

/** The maximum (`direction` 1) or minimum (−1) of τ beside the knot `i`. */
function foldNear(path: Path<unknown>, knots: readonly Knot[], i: number, direction: number): Knot {
  const [left, right] = [knots[Math.max(0, i - 1)].x, knots[i + 1].x];
  const x = findMinimum((x) => -direction * path.tau(x), left, right, 1e-7 * (right - left));
  const tau = path.tau(x);
  return direction * (tau - knots[i].tau) > 0 ? { x, tau } : { x: knots[i].x || x, tau: knots[i].tau };
}

function segmentOf<State>(path: Path<State>, knots: readonly Knot[], stable: boolean): Segment<State> {
  const [first, last] = [knots[0], lastOf(knots)];
  const [high, low] = stable ? [first, last] : [last, first];
  const [from, to] = [1 / high.tau, low.tau > 0 ? 1 / low.tau : Number.POSITIVE_INFINITY];
  function place(alpha: number): number {
    // τ is flat at a fold, so there the rounding of 1/α would move x by its square root.
    if (alpha === from) return high.x;
    if (alpha === to) return low.x;
    const target = clamp(1 / alpha, low.tau, high.tau);
    const i = lastPassing(knots, ({ tau }) => tau > target === stable);
    const [a, b] = [knots[i], knots[i + 1]];
    const miss = (x: number): number => {
      const tau = x === a.x ? a.tau : x === b.x ? b.tau : path.tau(x);
      const ratio = a.x > 1 && Math.min(a.tau, b.tau, tau) > 0 ? Math.log(tau / target) : tau / target - 1;
      return Math.abs(ratio) < 4 * Number.EPSILON ? 0 : ratio;
    };
    return findRoot(miss, a.x, b.x, 1e-15 * a.x);
  }
  function area(alpha: number): number {
    const end = place(alpha);
    const integrand = (share: number): number => share * (1 / alpha - path.tau(share * end));
    return shortMean(integrand, 0, 0.5) + shortMean(integrand, 0.5, 1);
  }
  const at = (alpha: number): State => path.state(place(alpha), alpha);
  return { stable, from, to, start: first.x, at, ...(first.x < WEAK && { area }) };
}

/** Cuts a path at its folds. A turn of τ by less than the relative `noise` is no fold. */
export function segmentsOf<State>(path: Path<State>, noise: number): Segment<State>[] {
  const knots = refined(path, noise);
  const differ = (a: Knot, b: Knot): boolean => Math.abs(a.tau - b.tau) > noise * Math.abs(b.tau);
  const departure = knots.find((knot) => differ(knot, knots[0])) ?? knots[0];
  let direction = path.rises || departure.tau > knots[0].tau ? 1 : -1;
  let [start, extreme] = [knots[0], 0];
  const segments: Segment<State>[] = [];
  const close = (end: Knot): void => {
    const inside = knots.filter(({ x }) => x > start.x && x < end.x);
    if (Math.max(start.tau, end.tau) > 0) segments.push(segmentOf(path, [start, ...inside, end], direction < 0));
    start = end;
  };
  for (let i = 1; i < knots.length; i++) {
    if (direction * (knots[i].tau - knots[extreme].tau) > 0) extreme = i;
    else if (differ(knots[i], knots[extreme])) {
      close(foldNear(path, knots, extreme, direction));
      [direction, extreme] = [-direction, i];
    }
  }
  close(lastOf(knots));
  return segments;
}

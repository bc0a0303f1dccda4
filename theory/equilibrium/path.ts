import { lastOf, tabulate } from "../../lib/arrays.js";
import { locate, type Options, type Point, type Problem, pointAt, segmentsOf } from "../../lib/continuation.js";
import { shortMean } from "../../lib/short-mean.js";

/**
 * The stationary states of a free energy on one side of R = S. Their coordinate x ≥ 0 grows with |R − S|, and their
 * parameter is λ = 1/α, which passes smoothly through 0 where α diverges.
 */
export interface Stationary<P extends Point, State> extends Omit<Problem<P>, "isStable"> {
  state(point: P, alpha: number): State;
  /** The number of unstable modes that break site symmetry; undefined where rounding hides it. */
  asymmetricModes(point: P, alpha: number): number | undefined;
}

/** States against α, all minima or all saddles. */
export interface Stretch<State> {
  /** A `minimum` in every direction; a `saddle` only without site symmetry; or a `barrier` between two wells in R − S. */
  kind: "minimum" | "saddle" | "barrier";
  from: number;
  to: number;
  /** The smallest x on it. */
  start: number;
  at(alpha: number): State & { unstableModes: number };
  /**
   * Maxwell's equal-area rule, ∫ x (1/α − λ) dx from 0, on a stretch that starts close to x = 0. It has the sign of
   * the free energy above the unspecialized state's, where that difference is lost in rounding.
   */
  area?(alpha: number): number;
}

/** Below this x, free energies that differ as x⁴ locate a crossing less well than the equal-area rule. */
const WEAK = 5e-4;
/** Stability is taken to stay as it is beyond α = 1e13, where rounding starts to swamp a λ that passes through 0. */
const FLOOR = 1e-13;

/** At this x, R − S rounds to 1. */
export const PERFECT = 40;
/** Values of x = −ln(1 − |R − S|): geometric near 0, where the folds of a weak transition are, and out to α = ∞. */
export const GRID: readonly number[] = [
  0,
  ...tabulate(11, (i) => 0.025 / 4 ** (10 - i)),
  ...tabulate(20, (i) => (i + 1) / 20),
  ...tabulate(28, (i) => 1.12 ** (i + 1)),
  ...[PERFECT, 3 * PERFECT],
];

/** The continuation's options for a kernel. `rises` says that the transition is known to be of first order. */
export function optionsFor({ rounding }: { rounding: number }, rises = false): Options {
  return { rounding, floor: FLOOR, rises };
}

/** The stretches of the path through `points`, from x = 0 outward. */
export function stretchesOf<P extends Point, State extends object>(
  stationary: Stationary<P, State>,
  points: readonly P[],
  options: Options,
): Stretch<State>[] {
  const isStable = (point: P): boolean | undefined => {
    const modes = stationary.asymmetricModes(point, 1 / point.lambda);
    return modes === undefined ? undefined : modes === 0;
  };
  const problem: Problem<P> = { ...stationary, isStable };
  return segmentsOf(problem, points, options).map((segment): Stretch<State> => {
    const { falls, stable } = segment;
    const [first, last] = [segment.points[0], lastOf(segment.points)];
    const [high, low] = falls ? [first, last] : [last, first];
    const [from, to] = [1 / high.lambda, low.lambda > 0 ? 1 / low.lambda : Number.POSITIVE_INFINITY];
    // λ is flat at a fold, so there the rounding of 1/α would move x by its square root.
    const place = (alpha: number): P =>
      alpha === from ? high : alpha === to ? low : locate(problem, segment, 1 / alpha);
    function at(alpha: number): State & { unstableModes: number } {
      const point = place(alpha);
      // A barrier has one site-symmetric mode besides. A saddle stays one at its very end, where the count is in doubt.
      const unstableModes = stable ? 0 : Math.max(1, (stationary.asymmetricModes(point, alpha) ?? 0) + (falls ? 0 : 1));
      return Object.assign(stationary.state(point, alpha), { unstableModes });
    }
    function area(alpha: number): number {
      const end = place(alpha).x;
      const integrand = (share: number): number => share * (1 / alpha - pointAt(problem, points, share * end).lambda);
      return shortMean(integrand, 0, 0.5) + shortMean(integrand, 0.5, 1);
    }
    const kind = stable ? "minimum" : falls ? "saddle" : "barrier";
    return { kind, from, to, start: first.x, at, ...(first.x < WEAK && { area }) };
  });
}

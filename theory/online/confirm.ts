// The test of a curve whose errors may have been magnified: it is solved ever more finely, until two solutions agree.
// They round differently too, so what rounding decides never comes to agree.
import { highest, lastOf, maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { Overlaps } from "../model/overlaps.js";
import type { CurvePoint } from "./curve-point.js";
import { ACCURACY } from "./tolerance.js";

/** The time from which a curve does not have its stated accuracy, and about how large its errors get. */
export interface Uncertainty {
  from: number;
  /** In ε_g, as a share of it. */
  epsilon: number;
  /** In any overlap, output weight or bias. */
  overlaps: number;
}

/** The factors on the tolerance. At the last, the solver's errors are no larger than those of rounding. */
const REFINEMENTS = [0.1, 0.01, 0.001];
/** Solutions agree within this share of the stated accuracy. Two errors that are above it are seldom so alike by chance. */
const AGREEMENT = 0.4;

const numbersOf = ({ Q, R, v, bias = [] }: Overlaps): number[] => ([] as number[]).concat(...Q, ...R, v, bias);

/** Where two solutions at the same times differ, if they do by more than `slack` times the stated accuracy allows. */
function disagreement(
  coarse: readonly CurvePoint[],
  fine: readonly CurvePoint[],
  slack: number,
): Uncertainty | undefined {
  let size = 1;
  const gaps = fine.flatMap((point, at) => {
    const [ours, theirs] = [point, coarse[at]].map((each) => numbersOf(each as Overlaps));
    // The bound on the overlaps grows with the largest norm so far, and that on ε_g only with the present one.
    const present = Math.max(1, maxAbs(ours));
    size = Math.max(size, present);
    const overlaps = maxAbs(ours.map((value, j) => value - theirs[j]));
    const inError = Math.abs(point.epsilon - coarse[at].epsilon);
    const excess = Math.max(
      overlaps / (ACCURACY.relative * size),
      inError / ((ACCURACY.relative * point.epsilon + ACCURACY.absolute) * present),
    );
    const epsilon = inError / Math.max(point.epsilon, ACCURACY.absolute);
    return excess > AGREEMENT * slack ? { at, epsilon, overlaps } : [];
  });
  if (!gaps.length) return undefined;
  return {
    from: fine[gaps[0].at - 1]?.time ?? 0,
    epsilon: highest(gaps.map(({ epsilon }) => epsilon)),
    overlaps: highest(gaps.map(({ overlaps }) => overlaps)),
  };
}

/**
 * The first finer solution that agrees with the one before it, or else the finest, and where that is uncertain.
 * `refine` solves at a share of the first tolerance, with `probes` at the same times.
 */
export function confirm<Solution extends { probes: CurvePoint[] }>(
  first: Solution,
  refine: (share: number) => Solution,
  slack: number,
): { solution: Solution; uncertain?: Uncertainty } {
  let solution = first;
  let uncertain: Uncertainty | undefined;
  for (const share of REFINEMENTS) {
    const { probes } = solution;
    try {
      solution = refine(share);
    } catch (error) {
      // In a drift near the rounding, chance decides which tolerances stall. Only a curve that none could test is given up.
      if (error instanceof ComputationError && (share > lastOf(REFINEMENTS) || uncertain)) continue;
      throw error;
    }
    uncertain = disagreement(probes, solution.probes, slack);
    if (!uncertain) break;
  }
  return { solution, uncertain };
}

import { lastOf } from "../../lib/arrays.js";
import { formatNumber } from "../../lib/format.js";
import type { Model } from "../model/model.js";
import { largestNorm } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import type { Uncertainty } from "./confirm.js";
import { CREEP, type CurvePlateau } from "./curve-plateaus.js";
import type { CurvePoint } from "./curve-point.js";
import { isDrifting } from "./drift.js";
import { FAINTEST } from "./faint-overlaps.js";
import { flatStretches } from "./flat-stretches.js";
import type { Trajectory } from "./follow.js";
import { slowestNear } from "./slowest-point.js";
import { sampleInBand, stayAt } from "./stay.js";

/** Norms are large at this many times their start. They still grow, and ε_g still falls, by at least these shares. */
const LARGE = 100;
const [GROWING, FALLING] = [1e-6, 0.01];
/** An ε_g below this share of its start has been learnt, whatever the norms do. */
const LEARNT = 1e-2;
/** The usual absolute accuracy of ε_g, and how far above a coarser one its values are still sound. */
const ACCURACY = 1e-11;
const SOUND = 1e4;

/** Says so if a curve ends with norms that are large and still growing, while ε_g does not fall. */
export function runawayNote({ order }: Model, points: CurvePoint[], start: CurvePoint): string[] {
  const [before = start, last] = [points.at(-2), lastOf(points)];
  if (last.epsilon < LEARNT * start.epsilon || (last.epsilon < (1 - FALLING) * before.epsilon && before !== start))
    return [];
  if (
    largestNorm(last) < LARGE * Math.max(1, largestNorm(start)) ||
    largestNorm(last) < largestNorm(before) * (1 + GROWING)
  )
    return [];
  return [
    `The run seems to diverge: Q_ii has reached ${formatNumber(largestNorm(last), 3)} at t = ${formatNumber(last.time)} and still grows.${order === "full" ? " Too large a learning rate can do this." : ""}`,
  ];
}

/** Says so if a curve nears the rounding noise of its sums over units, where that is above the usual accuracy. */
export function roundingNote(model: Model, points: CurvePoint[]): string[] {
  if (!hasUniformTeacher(model)) return [];
  const { M, T, a, order, averages } = model;
  // With a mean output, the η² term is a sum of K² terms of order 1 that cancel.
  const meanOutput = order === "full" ? M * a * averages.teacherMean(T.diagonal, model.teacherBias) : 0;
  const floor = 4 * Number.EPSILON * (M * a * a + meanOutput ** 2);
  if (floor < ACCURACY || points.every(({ epsilon }) => epsilon > SOUND * floor)) return [];
  return [
    `At this K, rounding leaves ε_g uncertain by about ${formatNumber(floor, 1)}. Smaller values only mean "converged".`,
  ];
}

/** Says so if a curve ends on a plateau that it will never leave, and why. */
export function stuckNote(
  model: Model,
  start: CurvePoint,
  last: CurvePlateau | undefined,
  { growthAt }: Trajectory,
): string[] {
  if (!last || last.exit !== null || last.creeping || isDrifting(model, last)) return [];
  if (last.escapeRate <= 0) return ["The curve ends on a plateau that is stable: no small asymmetry grows there."];
  // At large K only the closed form resolves the growth of R − S.
  const specializes = "S" in start && start.R !== start.S && (last.specializationRate ?? 0) > 0;
  if (specializes || !(growthAt(last) <= 0)) return [];
  const rate = Number.isFinite(last.escapeRate) ? `at the rate ${formatNumber(last.escapeRate, 4)}` : "at once";
  return [
    `The curve ends at a saddle, which is unstable. It stays there only because the start is exactly symmetric and the ODEs keep that symmetry. A general perturbation grows ${rate}, as from init with matrices that differ even by 1e-12.`,
  ];
}

/** For a curve without a plateau: says so if it has a long flat part all the same, between its start and a later fall. */
export function flatNote(model: Model, curve: readonly CurvePoint[]): string[] {
  for (const { middle, laterSlope } of flatStretches(model, curve)) {
    const { time, epsilon } = slowestNear(model, curve, middle);
    const inside = sampleInBand(curve, time, epsilon);
    if (inside === undefined) continue;
    const { entry, exit, length } = stayAt(curve, inside, epsilon, 0);
    if (exit === null || entry === curve[0].time || Number(length) * laterSlope < CREEP) continue;
    return [
      `ε_g stays near ${formatNumber(epsilon, 3)} from t = ${formatNumber(entry, 3)} to ${formatNumber(exit, 3)}. That is not counted as a plateau, since the state keeps moving and no saddle was found near it.`,
    ];
  }
  return [];
}

/** Says from when a curve is less accurate than stated, and why. */
export function uncertainNote(uncertain: Uncertainty | undefined): string[] {
  if (!uncertain) return [];
  const { from, epsilon, overlaps } = uncertain;
  return [
    `From t = ${formatNumber(from, 4)} on, the curve is not determined to the usual accuracy: two solutions at the finest tolerances differ by up to ${formatNumber(overlaps, 1)} in the overlaps, and in ε_g by ${formatNumber(epsilon, 1)} times its value. An escape or a very slow drift there magnifies rounding errors. At any real N the noise of SGD matters far more, which simulate shows.`,
  ];
}

/** An asymmetry that shrinks has three digits at most below this share of the overlaps. */
const UNRESOLVED = 1e-9;
/** Overlaps below this size are the asymmetry themselves. */
const FAINT = 1e-3;

/** A change of the settings, and the size of the overlaps with the teacher from then on. */
export interface Change {
  from: number;
  overlap: number;
}

/** Says so if a plateau after a change is left by an asymmetry that the solver may have lost. */
export function unresolvedNote(plateaus: readonly CurvePlateau[], changes: readonly Change[]): string[] {
  return plateaus
    .flatMap(({ entry, length, escapeRate }) => {
      const earlier = changes.filter(({ from }) => from <= entry);
      if (!earlier.length || !Number.isFinite(escapeRate)) return [];
      const { overlap = 1 } = earlier.findLast((change) => change.overlap < FAINT) ?? {};
      const least = overlap > FAINTEST ? UNRESOLVED * overlap : FAINTEST / UNRESOLVED;
      if (Math.exp(-(length ?? 0) * escapeRate) >= least) return [];
      return `The plateau from t = ${formatNumber(entry, 5)} ends by an asymmetry that was below ${formatNumber(least, 1)}. If the earlier settings shrank it that far, rounding decides when the curve leaves. At any real N the noise of SGD ends it sooner, which simulate shows.`;
    })
    .slice(0, 1);
}

// Where a curve nearly rests. This needs no flow, so it serves any kind of run.
import { lastOf } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { type CurvePoint, errorChange, LEAST_ERROR } from "./curve-point.js";
import { distance } from "./distance.js";
import { slowestSample } from "./slowest-point.js";

/** A stretch between two points of a curve, given by their indices. */
export interface Stretch {
  first: number;
  last: number;
  /** Its slowest point. Scatter hides that in a run, where it is the middle in time. */
  middle: number;
  /** A bound on the mean of |d ln ε_g/dt| over it. */
  slope: number;
  /** The largest such mean of any later stretch. */
  laterSlope: number;
  /** Whether less than a whole stretch of the curve is left after it. */
  isFinal: boolean;
}

/** A stretch ends once ln ε_g or R has changed by this much. */
const ERROR_STEP = 0.03;
const OVERLAP_STEP = 0.1;
/** A rest is this many times as slow as some stretch on the way to any slower one. */
const PROMINENCE = 1.5;
/** By a fixed point that shows before ln ε_g has changed by this much. A steady decay is thus no rest. */
const FARTHEST = 1;
/** The fewest points that show a rest in a simulated run, or any shape within a stretch. */
const FEWEST_POINTS = 3;

/** The point between two others that is nearest to halfway in time. */
function middleOf(curve: readonly CurvePoint[], first: number, last: number): number {
  let middle = first;
  while (curve[middle].time + curve[middle + 1].time < curve[first].time + curve[last].time) middle++;
  return middle;
}

/** About how far ln ε_g and the overlaps of a run wander at rest. The ODEs have N = ∞. */
export function scatterAt(N = Number.POSITIVE_INFINITY): { error: number; overlap: number } {
  return { error: Math.min(4 / Math.sqrt(N), 0.4), overlap: Math.min(2 / Math.sqrt(N), 0.2) };
}

/** Cuts a curve each time it has moved by a step. */
function stretchesOf(model: Model, curve: readonly CurvePoint[], N: number): Stretch[] {
  const scatter = scatterAt(N);
  const [errorStep, overlapStep] = [ERROR_STEP + scatter.error / 2, OVERLAP_STEP + scatter.overlap];
  const stretches: Stretch[] = [];
  let [first, overlapSteps] = [0, 0];
  let laterSlope = 0;
  for (let last = 1; last < curve.length; last++) {
    const from = curve[first];
    const to = curve[last];
    if (to.R !== curve[last - 1].R) overlapSteps = distance(model, from, to).learnt / overlapStep;
    const steps = Math.max(errorChange(from, to) / errorStep, overlapSteps);
    if (steps < 1 && last < curve.length - 1) continue;
    if (steps < 1 && stretches.length) lastOf(stretches).isFinal = true;
    // The last piece can be so short that its bound is far above its slope.
    laterSlope = (errorStep * steps) / (to.time - from.time);
    stretches.push({
      first,
      last,
      middle: middleOf(curve, first, last),
      slope: (errorStep * Math.max(steps, 1)) / (to.time - from.time),
      laterSlope: 0,
      isFinal: last === curve.length - 1,
    });
    first = last;
    overlapSteps = 0;
  }
  for (let at = stretches.length - 2; at >= 0; at--) {
    stretches[at].laterSlope = laterSlope;
    laterSlope = Math.max(laterSlope, stretches[at].slope);
  }
  return stretches;
}

/** How far a curve of the ODEs has moved, in the steps that end a stretch. */
export const stepsBetween = (model: Model, from: CurvePoint, to: CurvePoint): number =>
  Math.max(errorChange(from, to) / ERROR_STEP, distance(model, from, to).learnt / OVERLAP_STEP);

/** The `slope` of the stretch that is centred on a point. A cut through a short rest makes both its halves seem fast. */
function slopeAround(model: Model, curve: readonly CurvePoint[], centre: number): number {
  const stepsTo = (i: number): number => stepsBetween(model, curve[centre], curve[i]);
  let [first, last] = [centre, centre];
  while (first > 0 && stepsTo(first) < 0.5) first--;
  while (last < curve.length - 1 && stepsTo(last) < 0.5) last++;
  return (ERROR_STEP * Math.max(stepsTo(first) + stepsTo(last), 1)) / (curve[last].time - curve[first].time);
}

/** The stretches in which ε_g and R change clearly more slowly than on either side, slowest first. */
export function flatStretches(model: Model, curve: readonly CurvePoint[], N = Number.POSITIVE_INFINITY): Stretch[] {
  const stretches = stretchesOf(model, curve, N);
  /** The largest slope on the way to a slower or a far stretch, or Infinity if the curve ends first. */
  const barrier = (at: number, direction: number): number => {
    const { slope, middle } = stretches[at];
    let largest = 0;
    for (let j = at + direction; j >= 0 && j < stretches.length; j += direction) {
      if (stretches[j].slope < slope) return largest;
      largest = Math.max(largest, stretches[j].slope);
      if (largest >= PROMINENCE * slope || errorChange(curve[middle], curve[stretches[j].middle]) > FARTHEST)
        return largest;
    }
    return Number.POSITIVE_INFINITY;
  };
  const standsOut = (stretch: Stretch, at: number): boolean => {
    const { first, last, middle, slope } = stretch;
    const steepest = Math.min(barrier(at, -1), barrier(at, 1)) / PROMINENCE;
    if (!(steepest > 0 && curve[middle].epsilon > LEAST_ERROR)) return false;
    if (Number.isFinite(N)) return slope <= steepest && last - first >= FEWEST_POINTS;
    if (last - first < FEWEST_POINTS) return slope <= steepest;
    stretch.middle = slowestSample(model, curve, first, last);
    return slope <= steepest || slopeAround(model, curve, stretch.middle) <= steepest;
  };
  return stretches.filter(standsOut).sort((a, b) => a.slope - b.slope);
}

// Where a curve nearly rests. This needs no flow, so it serves any kind of run.
import { lastOf } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { distance } from "./distance.js";

export type CurvePoint = { time: number; epsilon: number } & (Overlaps | SymmetricOverlaps);

/** Spelt out, since a spread would cost a tenth of a short curve's time. */
export function curvePoint(time: number, state: Overlaps | SymmetricOverlaps, epsilon: number): CurvePoint {
  const point: CurvePoint =
    "S" in state
      ? { time, R: state.R, S: state.S, Q: state.Q, C: state.C, v: state.v, epsilon }
      : { time, Q: state.Q, R: state.R, v: state.v, epsilon };
  if (state.bias !== undefined) point.bias = state.bias;
  if (state.weighted) point.weighted = state.weighted;
  if (state.parts) point.parts = state.parts;
  return point;
}

/** A stretch between two points of a curve, given by their indices. */
export interface Stretch {
  first: number;
  last: number;
  /** The point nearest to its middle in time. */
  middle: number;
  /** A bound on the mean of |d ln ε_g/dt| over it. */
  slope: number;
  /** The largest `slope` of any later stretch. */
  laterSlope: number;
  /** Whether less than a whole stretch of the curve is left after it. */
  isFinal: boolean;
}

/** A stretch ends once ln ε_g or R has changed by this much. */
const ERROR_STEP = 0.03;
const OVERLAP_STEP = 0.1;
/** A rest is this many times as slow as some stretch on the way to any slower one. */
const PROMINENCE = 1.5;
/** Below this, ε_g is rounding. */
const LEAST_ERROR = 1e-11;
/** The fewest points that show a rest in a simulated run. */
const FEWEST_POINTS = 3;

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
  for (let last = 1; last < curve.length; last++) {
    const from = curve[first];
    const to = curve[last];
    if (to.R !== curve[last - 1].R) overlapSteps = distance(model, from, to).learnt / overlapStep;
    const errorSteps = Math.abs(Math.log((to.epsilon + LEAST_ERROR) / (from.epsilon + LEAST_ERROR))) / errorStep;
    const steps = Math.max(errorSteps, overlapSteps);
    if (steps < 1 && last < curve.length - 1) continue;
    let middle = first;
    while (curve[middle].time + curve[middle + 1].time < from.time + to.time) middle++;
    if (steps < 1 && stretches.length) lastOf(stretches).isFinal = true;
    stretches.push({
      first,
      last,
      middle,
      slope: (errorStep * Math.max(steps, 1)) / (to.time - from.time),
      laterSlope: 0,
      isFinal: last === curve.length - 1,
    });
    [first, overlapSteps] = [last, 0];
  }
  for (let at = stretches.length - 1; at > 0; at--) {
    stretches[at - 1].laterSlope = Math.max(stretches[at].slope, stretches[at].laterSlope);
  }
  return stretches;
}

/** The stretches in which ε_g and R change clearly more slowly than on either side, slowest first. */
export function flatStretches(model: Model, curve: readonly CurvePoint[], N = Number.POSITIVE_INFINITY): Stretch[] {
  const stretches = stretchesOf(model, curve, N);
  const standsOut = (at: number, direction: number): boolean => {
    const { slope } = stretches[at];
    for (let j = at + direction; j >= 0 && j < stretches.length; j += direction) {
      if (stretches[j].slope >= PROMINENCE * slope) return true;
      if (stretches[j].slope < slope) return false;
    }
    return true;
  };
  return stretches
    .filter(({ middle }, at) => curve[middle].epsilon > LEAST_ERROR && standsOut(at, -1) && standsOut(at, 1))
    .filter(({ first, last }) => !Number.isFinite(N) || last - first >= FEWEST_POINTS)
    .sort((a, b) => a.slope - b.slope);
}

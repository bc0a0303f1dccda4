// The length of each time step. It is a fraction `pace` of the time in which the fastest mode relaxes, or ε_g changes.
import { highest, lowest, maxAbs, vector } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import type { NewExample } from "./new-example.js";

/** The first step is short, since it has no earlier one to extrapolate from, and the next ones grow from it. */
const FIRST_STEP = 0.1;
/** A curve has at least this many steps at a pace of 1, for the sake of the times between them. */
const FEWEST_STEPS = 12;
/** A step is halved this often at most, on the way to a jump in a schedule. */
const MOST_HALVINGS = 5;
/** A rate below this share of its peak may change by any factor. */
const NEGLIGIBLE = 0.02;

/** Within the span of the weights, a mode can be as fast as the trace of the curvature. This share of it keeps that stable. */
const TRACE_SHARE = 0.7;

/** About the rate of the fastest mode, for the constant rates of `model`. `shrinking` is each unit's rate of decay. */
export function fastestRate(model: Model, kappa: number, averages: NewExample, shrinking: number[]): number {
  const { eta, etaOutput } = model;
  const own = maxAbs(vector(shrinking.length, (i) => eta * averages.bending[i] - shrinking[i]));
  // An example's own visits relax its field too, at the rate 1/κ.
  const fastest = Math.max(averages.stiffness, TRACE_SHARE * averages.curvature) + averages.curvature / kappa;
  // A small sphere turns its units faster than anything relaxes.
  const turning = eta * averages.turning.pull + eta * eta * averages.turning.noise;
  return Math.max(turning, eta * fastest + own + etaOutput * averages.outputCurvature);
}

function changesMuch({ schedules = {} }: Model, from: number, step: number, share: number): boolean {
  return Object.values(schedules).some(({ at, breaks, peak }) => {
    const times = [from, from + step, ...breaks.filter((t) => t > from && t < from + step)];
    const values = times.map(at);
    return highest(values) - lowest(values) > share * Math.max(highest(values), NEGLIGIBLE * peak);
  });
}

/** The step from `time`, after one of the length `last`, or 0 at the start. The last step ends exactly at `end`. */
export function nextStep(model: Model, pace: number, rate: number, time: number, last: number, end: number): number {
  const longest = pace * Math.min(1 / rate, end / FEWEST_STEPS);
  let step = last ? Math.min(longest, last * (1 + pace)) : FIRST_STEP * longest;
  step = (end - time) / Math.ceil((end - time) / step);
  while (step > longest / 2 ** MOST_HALVINGS && changesMuch(model, time, step, pace / 2)) step /= 2;
  return step;
}

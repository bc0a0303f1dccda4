// The fastest mode relaxes about 4K² times as fast as runs leave the plateau. A stride is a step that resolves only
// the escape. Its noise is a constant force, which gives the slow modes their variance, and the fast ones too little.
import { lastOf } from "../../lib/arrays.js";
import { createChebyshevStep, stagesFor } from "../../lib/ode/chebyshev.js";
import type { Flow } from "../../lib/ode/system.js";
import { addScaled } from "../../lib/square.js";
import type { Model } from "../model/model.js";
import type { Course } from "./course.js";
import { fastestRateOf } from "./fastest-rate.js";
import type { Moments } from "./gaussian.js";

/** The long steps of the last leg. */
export interface Strides {
  /** Where they begin and end, in order. Up to the first, paths take short steps. */
  times: number[];
  escapeRate: number;
  /** A bound on the rates of all modes. The first paths raise it to what they meet. */
  fastest: number;
}

/** A stride is at most this many e-folds of the escape, whose rate it then gets to 0.1%, and this share of the leg so far. */
const LONGEST = { folds: 0.4, ofAge: 0.2 };
/** In relaxation times: a stride shorter than the first is no longer than a step, and strides begin once they may be the second. */
const SPAN = { least: 1.5, first: 3 };
/** The law between strides is a polynomial through this many of them. */
export const NODES = 6;
/** The fastest rate that has been seen is raised by this factor. */
export const MARGIN = 1.15;

/** Strides from the law `from` to the end, each at most `longest`, or none if they would not pay. */
export function stridesOf(
  { legs }: Course,
  from: Moments,
  escapeRate: number,
  longest = Number.POSITIVE_INFINITY,
): Strides | undefined {
  const leg = lastOf(legs);
  const fastest = fastestRateOf(leg.system)(from.mean, from.time);
  const most = Math.min(LONGEST.folds / escapeRate, longest);
  if (!(most * fastest >= SPAN.least && escapeRate > 0)) return undefined;
  const times = [Math.max(from.time, leg.from + SPAN.first / (fastest * LONGEST.ofAge))];
  for (let time = times[0]; time < leg.to; times.push(time)) {
    const count = Math.ceil((leg.to - time) / Math.min(most, LONGEST.ofAge * (time - leg.from)));
    time = count === 1 ? leg.to : time + (leg.to - time) / count;
  }
  return times.length < NODES ? undefined : { times, escapeRate, fastest: MARGIN * fastest };
}

/** A constant force gives a mode of the rate r too little variance by (rh)²/12. This factor restores it for the escape. */
export const forceGain = ({ escapeRate }: Strides, h: number): number => 1 + (escapeRate * h) ** 2 / 12;

/** The pairs of examples in a stride's force. The largest entries of R lead the escape, and fewer than K would scatter them too widely. */
export const stridePairs = ({ K }: Model): number => Math.max(5, K);

/** How many evaluations of the flow a stride of `span` relaxation times takes. */
export const strideEvaluations = (span: number): number => stagesFor(span) + 2 * stagesFor(span / 2);

/**
 * Advances `y` in place. `forceFor` sees where the stride would end without noise, and gives its force. If it gives
 * none, `y` stays as it is, and the result is false.
 */
export type Stride = (
  flow: Flow,
  y: Float64Array,
  step: { time: number; h: number; fastest: number },
  forceFor: (end: Float64Array) => Float64Array | undefined,
) => boolean;

/** Two half steps, extrapolated to third order with a whole one. Only they feel the force, and count 4/3. */
export function createStride(size: number): Stride {
  const step = createChebyshevStep(size);
  const whole = new Float64Array(size);
  return (flow, y, { time, h, fastest }, forceFor) => {
    whole.set(y);
    step(flow, whole, time, h, fastest);
    const force = forceFor(whole);
    if (!force) return false;
    const forced: Flow = (at, out, when) => {
      flow(at, out, when);
      addScaled(out, 3 / 4, force);
    };
    step(forced, y, time, h / 2, fastest);
    step(forced, y, time + h / 2, h / 2, fastest);
    for (let i = 0; i < size; i++) y[i] += (y[i] - whole[i]) / 3;
    return true;
  };
}

// The points of a curve in which plateaus are sought. A stay can barely meet its conditions, so their times follow from
// the curve alone, and not from the solver's steps or the output times: each interval is set by the change in the last.
import { clamp, lastOf } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { effectiveEta } from "../model/parts.js";
import { type CurvePoint, curvePoint, errorChange } from "./curve-point.js";
import { distance } from "./distance.js";
import type { CurveStep } from "./follow.js";
import type { AtSteps } from "./stay.js";

/**
 * What may change from one sample to the next: the `state`, and ln ε_g by `error`. While the logarithm of that change's
 * rate moves by less than `bend` no rest is near, and ln ε_g may change by `steady`.
 */
const SPACING = { state: 0.025, error: 0.012, bend: 0.15, steady: 0.4 };
/** An interval is within these factors of the last. */
const GROWTH = { least: 0.3, most: 1.5 };
/** An escape gives little warning, so no interval is longer than this share of the time so far, and of 1/η. */
const LONGEST = 0.05;
/** A polynomial needs closer samples at its end, so there the intervals halve, down to this share of the longest. */
const CLOSING = 0.1;
/** The first interval, in units of 1/(ηK), in which the students' sum is learnt. */
const FIRST = 0.01;
/** A drop after a very long wait can fall between two samples. Once ln ε_g has changed this many times too much, a step's end is taken. */
const SURPRISE = 3;
/** Only rounding changes ε_g so much within a step of the solver that it would get more samples than this. */
const MOST_PER_STEP = 40;
/** The samples resolve a step that holds this many of them better than its ends do. */
const LONG_STEP = 2;
/** A curve's path grows by no less than this, so that a rest adds nothing to it. */
const LEAST_MOVE = 0.003;
/** A sample shares the state of the last until it has moved this far, so that a rest takes no memory. */
const UNMOVED = 1e-10;
/** That is only asked if ln ε_g has changed by less than this, as it does by rounding. */
const STILL = 1e-4;

export type Samples = CurvePoint[] & AtSteps;

/** Where a curve was at each sample: the time, the length of its path as `distance` measures it, and the steps so far. */
export type Track = { time: number; path: number; steps: number }[];

/** A function that takes the steps of a phase which ends at `end`. It adds to the `samples`, and tells `onSample` how far each has moved. */
export function sampler(
  model: Model,
  samples: Samples,
  end: number,
  onSample: (point: CurvePoint, moved: number) => void,
): (step: CurveStep) => void {
  const unit = 1 / (effectiveEta(model) * model.v ** 2);
  let [interval, change, rate] = [(FIRST * unit) / model.K, 0, 0];
  const atSteps: AtSteps["atSteps"] = [];
  samples.atSteps = atSteps;
  /** Where the path last grew. */
  let anchor: CurvePoint | undefined;
  const add = (point: CurvePoint): void => {
    const last = lastOf(samples);
    anchor ??= last;
    const moved = distance(model, anchor, point).whole;
    const hasMoved = moved >= LEAST_MOVE;
    if (hasMoved) anchor = point;
    change = errorChange(last, point);
    const isSame = !hasMoved && change < STILL && distance(model, last, point).whole < UNMOVED;
    samples.push(isSame ? curvePoint(point.time, last, point.epsilon) : point);
    onSample(point, hasMoved ? moved : 0);
    const elapsed = point.time - last.time;
    const bend = Math.abs(Math.log(change / elapsed / rate)) || 0;
    rate = change / elapsed;
    const inError = Math.max(change / SPACING.steady, Math.min(change / SPACING.error, bend / SPACING.bend));
    const factor = clamp(1 / Math.max(inError, moved / SPACING.state), GROWTH.least, GROWTH.most);
    const longest = LONGEST * (point.time - samples[0].time + unit);
    interval = Math.min(factor * elapsed, longest, Math.max((end - point.time) / 2, CLOSING * longest));
  };
  return ({ from, to, epsilon, at }) => {
    if (!samples.length) samples.push(at(from));
    const before = samples.length;
    for (;;) {
      const { time } = lastOf(samples);
      const next = Math.max(time + interval, time + (to - from) / MOST_PER_STEP, time * (1 + 4 * Number.EPSILON));
      if (!(next < to)) break;
      add(at(next));
    }
    if (epsilon === undefined || samples.length - before >= LONG_STEP) {
      for (let j = before; j < samples.length; j++)
        atSteps.push({ time: samples[j].time, epsilon: samples[j].epsilon });
    } else atSteps.push({ time: to, epsilon });
    if (epsilon === undefined) return;
    const isSurprise = errorChange(lastOf(samples), { epsilon }) > SURPRISE * Math.max(change, SPACING.error);
    if (to === end || isSurprise) add(at(to));
  };
}

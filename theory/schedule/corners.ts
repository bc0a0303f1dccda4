// A schedule is linear between its corners. Both their rates and their times are free, so that a fall of the rate can
// follow the drop after the plateau, however sharp both are.
import { cumsum } from "d3-array";
import { clamp, dot, highest, lastOf, sum, tabulate } from "../../lib/arrays.js";
import type { Probe } from "../../lib/descend.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import { interpolate, locate, timesOf } from "./mesh.js";
import type { Response } from "./sensitivity.js";

/** The least curvature of the cost in one variable, so that one without effect does not wander. */
const LEAST_CURVATURE = 1e-5;
/** A new corner stays this share of its interval away from the old ones. */
const CLEARANCE = 0.2;

const intervalsOf = (times: number[]): number[] => times.slice(1).map((time, k) => time - times[k]);

/** The variables of a schedule: each ln η, and then the logarithm of each interval. */
export const encode = (schedule: SchedulePoint[]): number[] =>
  [...schedule.map(({ value }) => value), ...intervalsOf(timesOf(schedule))].map(Math.log);

/** The intervals are scaled to fill the time between `from` and `end`. */
export function decode(x: number[], from: number, end: number): SchedulePoint[] {
  const corners = (x.length + 1) / 2;
  const sums = [0, ...cumsum(x.slice(corners).map(Math.exp))];
  const shares = sums.map((total) => total / lastOf(sums));
  return shares.map((share, k) => ({ time: (1 - share) * from + share * end, value: Math.exp(x[k]) }));
}

/** The derivatives of the cost in those variables. The curvature leaves out how the state responds. */
export function derivativesOf(schedule: SchedulePoint[], responses: Response[]): ReturnType<Probe["derivatives"]> {
  const times = timesOf(schedule);
  const intervals = intervalsOf(times);
  const [byRate, byTime, ofRate, ofInterval] = [times, times, times, intervals].map((list) => list.map(() => 0));
  // Under the best schedule H is constant, and so is its curvature. Where it is less, as on a plateau that ends sooner than
  // it need, the rates would otherwise wander.
  const usual = sum(responses.map(({ weight, curvature }) => weight * Math.abs(curvature))) / lastOf(times);
  for (const { time, weight, eta, slope, curvature } of responses) {
    if (time < times[0]) continue;
    const { k, share } = locate(times, time);
    const rise = (schedule[k + 1].value - schedule[k].value) / intervals[k];
    const bend = weight * (Math.max(Math.abs(curvature), usual) + Math.abs(slope));
    ofInterval[k] += bend;
    for (const corner of [k, k + 1]) {
      const part = (corner === k ? 1 - share : share) / eta;
      byRate[corner] += weight * slope * part * schedule[corner].value;
      byTime[corner] -= weight * slope * part * rise;
      ofRate[corner] += bend * part * schedule[corner].value;
    }
  }
  // A longer interval delays all later corners, and then all are scaled back.
  const byScale =
    dot(
      byTime,
      times.map((time) => time - times[0]),
    ) / sum(intervals);
  const byInterval = intervals.map((interval, k) => interval * (sum(byTime.slice(k + 1)) - byScale));
  return {
    gradient: [...byRate, ...byInterval],
    curvature: [...ofRate, ...ofInterval.map((bend, k) => bend + Math.abs(byInterval[k]))].map(
      (bend) => bend + LEAST_CURVATURE,
    ),
  };
}

/** What a node of the quadrature gains from the best rate between 0 and twice its own, or `most`. */
export function gainOf({ weight, eta, slope, curvature }: Response, most: number): number {
  const x = clamp(curvature > 0 ? -slope / curvature : -Math.sign(slope), -1, Math.min(1, most / eta - 1));
  return -weight * (slope * x + (curvature * x * x) / 2);
}

/** The times for new corners: the centre of the gain, in each interval that promises the most. */
export function wantedTimes(schedule: SchedulePoint[], responses: Response[], most: number): number[] {
  const times = timesOf(schedule);
  const [gains, moments] = tabulate(2, () => intervalsOf(times).map(() => 0));
  for (const response of responses) {
    const { k, share } = locate(times, response.time);
    gains[k] += gainOf(response, most);
    moments[k] += gainOf(response, most) * share;
  }
  const bound = Math.min(highest(gains) / 2, sum(gains) / gains.length);
  return gains.flatMap((gain, k) =>
    gain > bound ? times[k] + clamp(moments[k] / gain, CLEARANCE, 1 - CLEARANCE) * (times[k + 1] - times[k]) : [],
  );
}

/** The schedule without corners that lie so near the line between their neighbours that this costs less than `loss` each. */
export function thinned(schedule: SchedulePoint[], responses: Response[], loss: number): SchedulePoint[] {
  const { curvature } = derivativesOf(schedule, responses);
  let wasKept = true;
  return schedule.filter(({ time, value }, k) => {
    if (k === 0 || k === schedule.length - 1) return true;
    const [before, after] = [schedule[k - 1], schedule[k + 1]];
    const line = interpolate([before.time, after.time], [before.value, after.value], time);
    wasKept = !wasKept || curvature[k] * (line / value - 1) ** 2 > loss;
    return wasKept;
  });
}

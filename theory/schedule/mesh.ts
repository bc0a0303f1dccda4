// The steps of the adjoint. They end at each corner of a schedule, and share out evenly how far the run moves between.
import { bisectRight } from "d3-array";
import { clamp, lastOf, linspace, rising } from "../../lib/arrays.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";

/** How far a run has moved by each of the rising `times`. */
export interface Progress {
  times: number[];
  moved: number[];
}

/** Toward both ends of a run, its transients get intervals that shrink by this ratio. */
const RATIO = 2.5;

/** The interval of the rising `xs` that holds x, and how far through it x is. */
export function locate(xs: number[], x: number): { k: number; share: number } {
  const k = clamp(bisectRight(xs, x) - 1, 0, xs.length - 2);
  return { k, share: (x - xs[k]) / (xs[k + 1] - xs[k]) || 0 };
}

export function interpolate(xs: number[], ys: number[], x: number): number {
  const { k, share } = locate(xs, x);
  return (1 - share) * ys[k] + share * ys[k + 1];
}

export const timesOf = (schedule: SchedulePoint[]): number[] => schedule.map(({ time }) => time);

/** Times that close in on both ends of a run, from the distance `longest` down to `shortest`. */
export function nearEnds(end: number, longest: number, shortest: number): number[] {
  const times: number[] = [];
  for (let gap = longest / RATIO; gap > shortest; gap /= RATIO) times.push(gap, end - gap);
  return times;
}

/** The same function, with corners also at `times`. */
export function withTimes(schedule: SchedulePoint[], times: number[]): SchedulePoint[] {
  const [own, values] = [timesOf(schedule), schedule.map(({ value }) => value)];
  return rising([...own, ...times]).map((time) => ({ time, value: interpolate(own, values, time) }));
}

/** The same function, cut so that a run of this progress moves by at most `longest` in each interval. */
export function meshOf(schedule: SchedulePoint[], { times, moved }: Progress, longest: number): SchedulePoint[] {
  const marks = schedule.map(({ time }) => interpolate(times, moved, time));
  const cuts = marks.slice(1).flatMap((to, k) => {
    const count = Math.ceil((to - marks[k]) / longest);
    const inner = linspace(marks[k], to, count + 1).slice(1, -1);
    return inner.map((mark) => Math.min(interpolate(moved, times, mark), lastOf(times)));
  });
  return withTimes(schedule, cuts);
}

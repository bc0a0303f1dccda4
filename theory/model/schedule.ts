import { bisectLeft } from "d3-array";
import { highest, lastOf, linspace } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { compileFormula } from "../../lib/formula/compile.js";
import { readFormula } from "../../lib/formula/read.js";
import { LIMITS } from "../experiment/limits.js";
import type { ScheduleInput, SchedulePoint } from "../experiment/schedule-input.js";

/** A rate that changes in time, over one stage. */
export interface Schedule {
  at(time: number): number;
  /** The times inside the stage at which a solver must stop, in order. */
  breaks: number[];
  /** Its largest value in the stage. */
  peak: number;
}

function interpolate(points: SchedulePoint[]): Schedule["at"] {
  const times = points.map(({ time }) => time);
  return (time) => {
    const next = bisectLeft(times, time);
    if (next === 0) return points[0].value;
    if (next === points.length) return lastOf(points).value;
    const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    return (1 - share) * points[next - 1].value + share * points[next].value;
  };
}

/** The schedule of `key` between two times. One that is negative or has no finite value there is refused. */
export function buildSchedule(key: string, input: ScheduleInput, from: number, to: number): Schedule {
  const at = typeof input === "string" ? compileFormula(readFormula(input), "t") : interpolate(input);
  const breaks = typeof input === "string" ? [] : input.map(({ time }) => time).filter((t) => t > from && t < to);
  const times = [...linspace(from, to, 1001), ...breaks];
  const bad = times.find((time) => !(at(time) >= 0 && at(time) <= LIMITS.magnitude));
  if (bad !== undefined) throw new InputError(`${key}: is ${at(bad)} at t = ${formatNumber(bad)}.`);
  return { at, breaks, peak: highest(times.map(at)) };
}

import { bisectLeft } from "d3-array";
import { distinct, highest, lastOf, rising } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { compileFormula } from "../../lib/formula/compile.js";
import { bisect, interior, turningPoints } from "../../lib/formula/turning-points.js";
import { LIMITS } from "../experiment/limits.js";
import { readFormulaInTime, type ScheduleInput, type SchedulePoint } from "../experiment/schedule-input.js";

/** A rate that changes in time, over one stage. */
export interface Schedule {
  at(time: number): number;
  /** The times inside the stage at which a solver must stop, in order. Between them it is smooth and monotone. */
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

/** A formula that should reach 0 may miss it by this share of its peak, through rounding. */
const ROUNDING = 1e-12;
/** Breaks that are closer than this share of their time are one break, found in two ways. */
const SHORTEST = 1e-13;

function breaksOf(key: string, input: ScheduleInput, from: number, to: number): number[] {
  if (typeof input !== "string") return distinct(input.map(({ time }) => time)).filter((t) => t > from && t < to);
  const breaks = turningPoints(readFormulaInTime(input), "t", from, to, LIMITS.points);
  if (breaks) return breaks;
  throw new InputError(`${key}: turns more than the limit of ${LIMITS.points} times by t = ${formatNumber(to)}.`);
}

/** Why a rate cannot have this value. */
function faultOf(value: number): string {
  if (Number.isNaN(value)) return "has no value";
  return value < 0 ? "turns negative" : `is infinite, or above the limit of ${LIMITS.magnitude},`;
}

/** The schedule of `key` between two times. One that is negative or has no finite value there is refused. */
export function buildSchedule(key: string, input: ScheduleInput, from: number, to: number): Schedule {
  const exact = typeof input === "string" ? compileFormula(readFormulaInTime(input), "t") : interpolate(input);
  const breaks = breaksOf(key, input, from, to);
  // Each piece is monotone, so its ends have its extreme values. The time `from` belongs to the stage before.
  const ends = [from, ...breaks].flatMap((start, i) => [...interior(start, breaks[i] ?? to), breaks[i] ?? to]);
  const times = from === 0 ? [0, ...ends] : from < to ? ends : [];
  const peak = highest([0, ...times.map(exact).filter((value) => value <= LIMITS.magnitude)]);
  const isBad = (time: number): boolean => !(exact(time) >= -ROUNDING * peak && exact(time) <= LIMITS.magnitude);
  const bad = times.findIndex(isBad);
  if (bad >= 0) {
    const time = bad ? bisect(isBad, times[bad - 1], times[bad]) : times[0];
    const shown = formatNumber(Number(time.toFixed(9)));
    throw new InputError(`${key}: ${faultOf(exact(time))} at t = ${shown}. It must be finite and at least 0.`);
  }
  return { at: (time) => Math.max(0, exact(time)), breaks, peak };
}

/** The stretches of a stage in which all its schedules are smooth and monotone. */
export function piecesOf(schedules: readonly Schedule[], from: number, to: number): { from: number; to: number }[] {
  const times = [from];
  for (const time of rising(schedules.flatMap(({ breaks }) => breaks))) {
    if (time - lastOf(times) > SHORTEST * time && to - time > SHORTEST * time) times.push(time);
  }
  return times.map((start, i) => ({ from: start, to: times[i + 1] ?? to }));
}

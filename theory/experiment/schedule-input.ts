import { z } from "zod";
import { compileFormula } from "../../lib/formula/compile.js";
import { type Expression, FormulaError, parts } from "../../lib/formula/expression.js";
import { STAIRS } from "../../lib/formula/functions.js";
import { readFormula } from "../../lib/formula/read.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { type Bounds, byForm, list, number, reader, series, show, splitWords, Unreadable } from "./values.js";

export interface SchedulePoint {
  time: number;
  value: number;
}

/** A formula in t, or a table that is linear between its points and constant outside them. */
export type ScheduleInput = string | SchedulePoint[];

export const isTable = (value: unknown): value is SchedulePoint[] => Array.isArray(value) && value.some(isMapping);

/** Whether a value that the schema has read changes in time. */
export const isSchedule = (value: unknown): value is ScheduleInput => typeof value === "string" || isTable(value);

const PLAIN_NUMBER = /^[+−–-]?([\d.]*(e[+−–-]?\d+)?|\.?inf|infinity|∞|nan)$/i;

/** Whether text is more than numbers in a list or a range. */
export const hasFormula = (value: unknown): value is string =>
  typeof value === "string" && !value.includes(":") && !splitWords(value).every((word) => PLAIN_NUMBER.test(word));

/** The items of a list that has formulas. The comma of `0,5/(1+t)` may be a decimal one, which their reader reports. */
export const splitFormulas = (text: string): string[] =>
  /(^|[^\d.])\d+,\d/.test(text.replace(/\([^()]*\)/g, "")) ? [text] : splitWords(text);

/** A formula in t. `T` is not another spelling of it, since it is as likely to mean the end time. */
export const readFormulaInTime = (text: string): Expression =>
  readFormula(text, { names: ["t"], functions: [...STAIRS.keys()], caseless: [] });

/** The text of a formula in t, or the value of one without t. */
function readScheduleFormula(text: string): string | number {
  try {
    const expression = readFormulaInTime(text);
    const valueAt = compileFormula(expression, "t");
    return parts(expression).some((part) => part.kind === "name" && part.name === "t") ? text.trim() : valueAt(0);
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    throw new Unreadable(
      `must be a number or a formula in t, not ${show(text)} (column ${error.column}: ${error.reason})`,
    );
  }
}

const point = z.strictObject(
  { time: number({ min: 0, max: LIMITS.time }), value: number() },
  "must be a point of a table, such as {time: 10, value: 0.5}",
);
const table = list(point).superRefine((points, context) => {
  const late = points.findIndex(({ time }, i) => i > 0 && time < points[i - 1].time);
  if (late > 0) context.addIssue(`its times must rise, but ${points[late].time} follows ${points[late - 1].time}`);
  const negative = points.find(({ value }) => value < 0);
  if (negative) context.addIssue(`is negative (${negative.value}) at t = ${negative.time}`);
});

/** A number within the bounds, a formula in t, or a table. */
export function scheduled(bounds: Bounds): z.ZodType<number | ScheduleInput> {
  const constant = number(bounds);
  const formula = reader(
    (text) => readScheduleFormula(text as string),
    (value) => (typeof value === "string" ? z.string() : constant),
  );
  return byForm((value) => (isTable(value) ? table : hasFormula(value) ? formula : constant));
}

/** One value of `scheduled`, or several constant ones as a list or a range. */
export function scheduledOrSeries(bounds: Bounds): z.ZodType<number | number[] | ScheduleInput> {
  const one = scheduled(bounds);
  const constant = one.refine((value) => !isSchedule(value), "changes in time, and this list takes constant rates");
  const several = series(bounds, constant as z.ZodType<number>);
  return reader(
    (value) => (hasFormula(value) && splitFormulas(value).length > 1 ? splitFormulas(value) : value),
    (value) => (isTable(value) || hasFormula(value) ? one : several),
  );
}

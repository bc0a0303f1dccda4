import { z } from "zod";
import { linspace, tabulate } from "../../lib/arrays.js";
import { LIMITS } from "./limits.js";

/** A range's end counts as reached within this share of a step, so that 0:0.3:0.1 includes it. */
const STEP_SLACK = 1e-9;

/** Why a typed value cannot be read. */
export class Unreadable extends Error {}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const RANGE_POINTS = 50;

export const show = (value: unknown): string =>
  (typeof value === "string"
    ? `"${value}"`
    : Array.isArray(value)
      ? "a list"
      : value instanceof Object
        ? "a mapping"
        : String(value)
  ).slice(0, 60);

function readNumber(value: unknown): number {
  if (typeof value === "number" && !Number.isNaN(value)) return value;
  if (value === undefined || value === null) throw new Unreadable("has no value");
  const text = typeof value === "string" ? value.trim().replace(/[−–]/g, "-") : "";
  if (NUMBER.test(text)) return Number(text);
  if (/^\+?(\.?inf|infinity|∞)$/i.test(text)) return Number.POSITIVE_INFINITY;
  if (/^[+-]?[\d.]+,\d/.test(text)) {
    throw new Unreadable(
      `${show(value)} has a comma; write one number, with a decimal point and no thousands separator`,
    );
  }
  throw new Unreadable(`must be a number, not ${show(value)}`);
}

/** `from:to`, `from:to:step` or `from:to:x10` (a factor). Without a step: every integer, or 50 real numbers. */
function readRange(text: string, whole: boolean): number[] {
  const [first, last, third, ...extra] = text.split(":").map((part) => part.trim());
  const [from, to] = [readNumber(first), readNumber(last)];
  const isFactor = /^[x×*]/i.test(third ?? "");
  const step = third === undefined ? 1 : readNumber(isFactor ? third.slice(1) : third);
  const intervals = isFactor ? Math.log(to / from) / Math.log(step) : (to - from) / step;
  if (extra.length || !(to > from && intervals > 0) || (third !== undefined && intervals < 1 - STEP_SLACK)) {
    throw new Unreadable(`${show(text)} is not a rising range; write from:to, from:to:step or from:to:x10`);
  }
  if (third === undefined && !whole) return linspace(from, to, RANGE_POINTS).map((x) => Number(x.toPrecision(14)));
  const count = Math.floor(intervals + STEP_SLACK) + 1;
  if (count > LIMITS.points) throw new Unreadable(`${show(text)} has more than the limit of ${LIMITS.points} values`);
  const values = tabulate(count, (i) => Number((isFactor ? from * step ** i : from + i * step).toPrecision(14)));
  return whole && isFactor ? [...new Set(values.map(Math.round))] : values;
}

/** A number, a list, or text that holds a list (`1, 2, 4`) or a range. */
function readSeries(value: unknown, whole: boolean): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (text.endsWith(",")) throw new Unreadable(`${show(text)} ends in a comma`);
  if (text.includes(":")) return readRange(text, whole);
  if (whole ? /\d,0\d\d/.test(text) : /^[+-]?\d+,\d+(e[+-]?\d+)?$/i.test(text)) {
    const [one, list] = [text.replaceAll(",", whole || text.endsWith(",000") ? "" : "."), text.replaceAll(",", ", ")];
    throw new Unreadable(
      `the comma in ${show(text)} is ambiguous; write ${one} for one number or [${list}] for a list`,
    );
  }
  return text.includes(",") ? text.split(",") : text;
}

/** A schema that applies `read`, which throws `Unreadable`, and then the schema that `choose` picks for its result. */
export function reader<Value>(
  read: (value: unknown) => unknown,
  choose?: (value: unknown) => z.ZodType,
): z.ZodType<Value> {
  return z.unknown().transform((input, context) => {
    try {
      const value = read(input);
      const parsed = choose?.(value).safeParse(value, { jitless: true }) ?? { data: value, error: undefined };
      for (const { path, message } of parsed.error?.issues ?? []) context.addIssue({ code: "custom", path, message });
      return parsed.data as Value;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });
}

/** A schema that depends on the form of the value, so that an error speaks of the form that was meant. */
export function byForm<Value>(choose: (value: unknown) => z.ZodType): z.ZodType<Value> {
  return reader((value) => value, choose);
}

export function refuse(reason: string): z.ZodType<never> {
  return z.never({ error: reason });
}

export interface Bounds {
  min?: number;
  above?: number;
  max?: number;
  whole?: boolean;
  /** Whether ∞ is a value. */
  infinite?: boolean;
}

/** A number, or text that spells one. */
export function number(bounds: Bounds = {}): z.ZodType<number> {
  const { max = LIMITS.magnitude, min = -max, above, whole, infinite } = bounds;
  return reader((input) => {
    const value = readNumber(input);
    if (infinite && value === Number.POSITIVE_INFINITY) return value;
    if (value > max) throw new Unreadable(`${value} is above the limit of ${max}`);
    if (whole && !Number.isInteger(value)) throw new Unreadable(`must be a whole number, not ${value}`);
    if (above !== undefined && value <= above) throw new Unreadable(`must be greater than ${above}, not ${value}`);
    if (value < min) throw new Unreadable(`must be at least ${min}, not ${value}`);
    return value;
  });
}

export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item, { error: ({ input }) => `must be a list, not ${show(input)}` })
    .min(1, "is an empty list")
    .max(LIMITS.points, `has more than the limit of ${LIMITS.points} values`);
}

/** One number, or several as a list or a range. `item` reads each of them. */
export function series(bounds: Bounds, item: z.ZodType<number> = number(bounds)): z.ZodType<number | number[]> {
  const several = list(item);
  return reader(
    (value) => readSeries(value, bounds.whole ?? false),
    (value) => (Array.isArray(value) ? several : item),
  );
}

/** `erf, max(x, 0)` is two words: a comma inside brackets belongs to a formula. */
export function splitWords(text: string): string[] {
  const words = [""];
  let open = 0;
  for (const character of text) {
    open += Number("([{".includes(character)) - Number(")]}".includes(character));
    if (character === "," && open === 0) words.push("");
    else words[words.length - 1] += character;
  }
  return words.map((word) => word.trim());
}

/** Names compare without letter case, hyphens, underscores and spaces. */
export const fold = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, "");

export function choice<const Name extends string>(names: readonly Name[]): z.ZodType<Name> {
  return reader((value) => {
    const found = names.find((name) => typeof value === "string" && fold(name) === fold(value));
    if (!found) throw new Unreadable(`must be ${names.join(" or ")}, not ${show(value)}`);
    return found;
  });
}

export const flag: z.ZodType<boolean> = reader((value) => {
  const text = value instanceof Object ? "" : String(value).trim();
  if (!/^(true|yes|on|1|false|no|off|0)$/i.test(text))
    throw new Unreadable(`must be true or false, not ${show(value)}`);
  return /^(true|yes|on|1)$/i.test(text);
});

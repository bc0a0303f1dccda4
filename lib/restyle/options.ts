// The options of a figure, as the library, an experiment file or flags give them.
import { InputError } from "../errors.js";

type List<Item> = Item | readonly Item[];

export interface FigureOptions {
  preset?: "one-column" | "two-column";
  /** Of the whole figure, with a unit, such as "8.6cm". */
  width?: string;
  height?: string;
  /** Of tick labels and legends, in points. */
  fontSize?: number | string;
  /** In place of the figure's own heading, or false for none. */
  title?: string | false;
  /** By number or by name, in the order to draw them. */
  panels?: List<string | number>;
  /** Panels in a row. */
  columns?: number;
  /** Axes: "x", "y", or those of a named panel, such as "R.y". */
  log?: List<string>;
  linear?: List<string>;
  /** The ends of axes, as in `{ x: [1, 100], y: [1e-4, null] }` or "x=1:100,y=1e-4:". */
  range?: Record<string, string | readonly (number | null)[]> | List<string>;
  /** Files with the user's own points. */
  overlay?: List<string>;
}

/** An end that is left out stays as it was. */
export type Range = [low?: number, high?: number];

/** The widths are those of Physical Review. */
const PRESETS: Record<string, FigureOptions> = {
  "one-column": { width: "86mm", fontSize: 8, title: false },
  "two-column": { width: "178mm", fontSize: 8, title: false },
};
/** Points in each unit. */
const UNITS: Record<string, number> = { mm: 72 / 25.4, cm: 72 / 2.54, in: 72, pt: 1, px: 0.75 };
/** At 600 dots per inch, a square PNG with this side takes over half a gigabyte to draw. */
const LONGEST = 50 * UNITS.cm;

export function refuse(key: string, reason: string): never {
  throw new InputError(`figure.${key}: ${reason}.`);
}

const fold = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
const must = (key: string, form: string, value: unknown): never =>
  refuse(key, `must be ${form}, not ${JSON.stringify(value)}`);

function length(value: unknown, key: string): number {
  const [, number, unit] = /^([\d.]+) *([a-z]+)$/.exec(String(value).trim().toLowerCase()) ?? [];
  const points = Number(number) * UNITS[unit];
  if (points > 0 && points <= LONGEST) return points;
  return must(key, `a length of up to 50cm with its unit (${Object.keys(UNITS).join(", ")}), such as 8.6cm`, value);
}

function words(value: unknown, key: string): string[] {
  const items = [value].flat();
  const found = items.flatMap((item) => String(item).split(",")).map((word) => word.trim());
  const isPlain = items.every((item) => typeof item === "string" || typeof item === "number");
  return isPlain && found.length && found.every(Boolean) ? found : must(key, "a list of names", value);
}

const axes = (value: unknown, key: string): string[] =>
  words(value, key).flatMap((word) => (fold(word) === "xy" ? ["x", "y"] : word));

function ranges(value: unknown, key: string): [axis: string, range: Range][] {
  const isMapping = value instanceof Object && !Array.isArray(value);
  const pairs = isMapping ? Object.entries(value) : words(value, key).map((word) => word.split("="));
  return pairs.map(([axis, given]) => {
    const ends = (Array.isArray(given) ? given : String(given).split(":")).map((end) => String(end ?? "").trim());
    const [low, high] = ends.map((end) => (end ? Number(end.replace("−", "-")) : undefined));
    const areNumbers = [low, high].every((end) => end === undefined || Number.isFinite(end));
    if (ends.length !== 2 || !areNumbers) must(key, "axes with their ends, such as x=1:100,y=1e-4:1", value);
    if (Number(low) >= Number(high))
      refuse(key, `${axis} must run from the lower end to the higher, not ${low}:${high}`);
    return [axis.trim(), [low, high]];
  });
}

const READERS = {
  preset: (value: unknown, key: string): string =>
    Object.keys(PRESETS).find((name) => [fold(name), `${fold(name)}s`].includes(fold(String(value)))) ??
    must(key, Object.keys(PRESETS).join(" or "), value),
  width: length,
  height: length,
  fontSize(value: unknown, key: string): number {
    const size = Number(String(value).replace(/pt$/i, ""));
    return size >= 4 && size <= 72 ? size : must(key, "from 4 to 72 points", value);
  },
  title: (value: unknown, key: string): string | false =>
    value instanceof Object || value === true ? must(key, "a text, or false", value) : String(value || "") || false,
  panels: words,
  columns: (value: unknown, key: string): number =>
    /^[1-9]\d*$/.test(String(value)) ? Number(value) : must(key, "a whole number from 1", value),
  log: axes,
  linear: axes,
  range: ranges,
  overlay: (value: unknown, key: string): string[] =>
    [value].flat().map((path) => (path && typeof path === "string" ? path : must(key, "a file's name", path))),
} satisfies Record<keyof FigureOptions, unknown>;

/** Options that have been read. Lengths are in points. */
export type Settings = { [Key in keyof typeof READERS]?: ReturnType<(typeof READERS)[Key]> };

/** The options with each key in its own spelling. */
export function canonicalOptions(options: unknown): FigureOptions {
  const keys = Object.keys(READERS);
  if (!(options instanceof Object) || Array.isArray(options)) {
    throw new InputError(`figure: must be a mapping with some of the keys ${keys.join(", ")}.`);
  }
  const result: Record<string, unknown> = {};
  for (const [typed, value] of Object.entries(options)) {
    const key = keys.find((name) => fold(name) === fold(typed)) ?? refuse(typed, `is not one of ${keys.join(", ")}`);
    if (key in result) refuse(key, `is a duplicate key, given again as ${typed}`);
    if (value !== undefined) result[key] = value;
  }
  return result;
}

/** Checks all that can be checked without the figure, and fills in the preset. */
export function readOptions(options: unknown): Settings {
  const given = canonicalOptions(options);
  const preset = given.preset === undefined ? {} : PRESETS[READERS.preset(given.preset, "preset")];
  const entries = Object.entries({ ...preset, ...given }) as [keyof Settings, unknown][];
  return Object.fromEntries(entries.map(([key, value]) => [key, READERS[key](value, key)]));
}

import { InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import type { Cell } from "../../lib/table.js";
import { alternatives } from "./alternatives.js";
import { LIMITS } from "./limits.js";
import { canonicalName, isMapping } from "./names.js";
import { canonicalInput, EXPERIMENT_KEYS, keyOf, parseExperiment, withPlainStart } from "./schema.js";

export type Keyed = Record<string, unknown>;

/** A swept key, such as `K` or `init.R`, and its values. */
export interface Axis {
  key: string;
  values: unknown[];
}

/** Every combination of the axes' values, on top of the keys that stay fixed. The last axis varies fastest. */
export interface Grid {
  fixed: Keyed;
  axes: Axis[];
  /** Groups of swept keys whose values advance together. A group counts as one axis, in the place of its first. */
  pair?: string[][];
}

type Axes = Omit<Grid, "fixed">;

/** The input with every key in its own spelling. A list of starts is not yet an experiment, and is read start by start. */
export function canonicalLists(input: unknown): Keyed {
  const { init, ...rest } = (input ?? {}) as Keyed;
  return withPlainStart(Array.isArray(init) ? { ...canonicalInput(rest), init } : canonicalInput(input));
}

/** `init` for `init.R`. */
export const outerKey = (key: string): string => key.split(".")[0];

/** The groups of keys in `K,eta`, `[K, eta]`, or a list of several such groups. */
function readPairs(typed: unknown): string[][] {
  if (typed === undefined) return [];
  const items = [typed].flat();
  const isOneGroup = items.every((item) => typeof item === "string" && !item.includes(","));
  const keyNamed = (word: string): string => {
    const [outer, inner] = word.split(".");
    const key = canonicalName(outer, EXPERIMENT_KEYS);
    const parts = Object.keys(keyOf(key).parts ?? {});
    return inner && parts.length ? `${key}.${canonicalName(inner, parts, `${key}.`)}` : key;
  };
  return (isOneGroup ? [items] : items).map((group) => (String(group).match(/[^\s,[\]]+/g) ?? []).map(keyNamed));
}

/** The groups in the order of the axes, so that equal grids are spelled alike. */
function checkedPairs(groups: string[][], axes: readonly Axis[]): string[][] {
  const keys = axes.map(({ key }) => key);
  const all = groups.flat();
  for (const [index, key] of all.entries()) {
    if (!keys.includes(key)) throw new InputError(`pair: ${key} is not swept. It needs a list, and must be used here.`);
    if (all.indexOf(key) < index) throw new InputError(`pair: names ${key} twice.`);
  }
  const sorted = groups.map((group) => {
    if (group.length < 2) throw new InputError("pair: needs two keys or more, as in K,eta.");
    const paired = axes.filter(({ key }) => group.includes(key));
    if (paired.every(({ values }) => values.length === paired[0].values.length)) return paired.map(({ key }) => key);
    const counts = paired.map(({ key, values }) => `${key} has ${values.length}`).join(" and ");
    throw new InputError(`pair: the keys need equally many values, but ${counts}.`);
  });
  return sorted.sort(([one], [other]) => keys.indexOf(one) - keys.indexOf(other));
}

/** The grid of an input with canonical keys. The keys of `unswept` keep their lists, unless they are paired. */
export function readGrid({ pair, ...input }: Keyed, unswept: readonly string[]): Grid {
  const groups = readPairs(pair);
  const axes: Axis[] = [];
  const read = (mapping: Keyed, prefix: string): Keyed => {
    const fixed: Keyed = {};
    for (const [name, value] of Object.entries(mapping)) {
      const key = prefix + name;
      const values =
        unswept.includes(key) && !groups.flat().includes(key) ? undefined : alternatives(key, value, input);
      if (values?.length === 0) throw new InputError(`${key}: is an empty list.`);
      if (values) axes.push({ key, values });
      else fixed[name] = isMapping(value) && !prefix && keyOf(key).parts ? read(value, `${key}.`) : value;
    }
    return fixed;
  };
  const fixed = read(input, "");
  return { fixed, axes, ...(groups.length > 0 && { pair: checkedPairs(groups, axes) }) };
}

/** The first key of the group that a key is paired in, or else the key itself. */
const leaderOf = ({ pair }: Axes, key: string): string => pair?.find((group) => group.includes(key))?.[0] ?? key;

export function gridSize(grid: Axes): number {
  return grid.axes.reduce((size, { key, values }) => (leaderOf(grid, key) === key ? size * values.length : size), 1);
}

/** The swept keys' values at a point. */
export function valuesAt(grid: Axes, point: number): Keyed {
  let stride = gridSize(grid);
  const places: Record<string, number> = {};
  return Object.fromEntries(
    grid.axes.map(({ key, values }) => {
      const leader = leaderOf(grid, key);
      if (leader === key) {
        stride /= values.length;
        places[key] = Math.floor(point / stride) % values.length;
      }
      return [key, values[places[leader]]];
    }),
  );
}

/** `fixed` with values put in at their keys, which may be nested. */
export function withValues(fixed: Keyed, values: Keyed): Keyed {
  const input = { ...fixed };
  for (const [key, value] of Object.entries(values)) {
    const [outer, inner] = key.split(".");
    input[outer] = inner ? { ...(input[outer] as Keyed), [inner]: value } : value;
  }
  return input;
}

/** The experiment of one point. */
export function inputAt(grid: Grid, point: number): Keyed {
  return withValues(grid.fixed, valuesAt(grid, point));
}

/** The experiment of the whole grid, with a list at each swept key. */
export function gridInput({ fixed, axes, pair }: Grid): Keyed {
  const lists = Object.fromEntries(axes.map(({ key, values }) => [key, values]));
  return { ...withValues(fixed, lists), ...(pair && { pair }) };
}

/** The given keys of one setting, validated and in one spelling and order. */
function normalized(input: Keyed): Keyed {
  const parsed: Keyed = { ...parseExperiment(input) };
  if (parsed.beta === 0) parsed.beta = "0+";
  return Object.fromEntries(EXPERIMENT_KEYS.filter((key) => key in input).map((key) => [key, parsed[key]]));
}

/** A grid with its values as the schema reads them, so that equal grids are spelled alike. */
export function checkedGrid(typed: Grid, unswept: readonly string[]): Grid {
  const size = gridSize(typed);
  if (size > LIMITS.points) {
    const keys = typed.axes.map(({ key }) => key).join(", ");
    throw new InputError(`${keys}: together they make ${size} points, and the limit is ${LIMITS.points}.`);
  }
  const first = inputAt(typed, 0);
  const axes = typed.axes.map(({ key, values }) => {
    const [outer, inner] = key.split(".");
    const read = (item: unknown): unknown => normalized(withValues({ [outer]: first[outer] }, { [key]: item }))[outer];
    return { key, values: values.map((item) => (inner ? (read(item) as Keyed)[inner] : read(item))) };
  });
  return readGrid(gridInput({ fixed: normalized(first), axes, pair: typed.pair }), unswept);
}

/** A value as it stands in a table: a list or a mapping as its JSON. */
export function toCell(value: unknown): Cell {
  if (typeof value === "function") return value.name || String(value);
  return value instanceof Object ? toJson(value) : (value as Cell);
}

/** `K = 3, eta = 0.5`. */
export function describeValues(values: Keyed): string {
  return Object.entries(values)
    .map(([key, value]) => `${key} = ${toCell(value)}`)
    .join(", ");
}

/** Bad input at one point, as a message that names the point. */
export function atPoint(grid: Grid, point: number, { message }: Error): string {
  return grid.axes.length ? `At ${describeValues(valuesAt(grid, point))}: ${message}` : message;
}

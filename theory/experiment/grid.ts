import { InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import type { Cell } from "../../lib/table.js";
import { alternatives } from "./alternatives.js";
import { LIMITS } from "./limits.js";
import { isMapping } from "./names.js";
import { canonicalInput, EXPERIMENT_KEYS, keyOf, parseExperiment } from "./schema.js";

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
}

/** The input with every key in its own spelling. A list of starts is not yet an experiment, and is read start by start. */
export function canonicalLists(input: unknown): Keyed {
  const { init, ...rest } = (input ?? {}) as Keyed;
  return Array.isArray(init) ? { ...canonicalInput(rest), init } : canonicalInput(input);
}

/** `init` for `init.R`. */
export const outerKey = (key: string): string => key.split(".")[0];

/** The grid of an input with canonical keys. The keys of `unswept` keep their lists. */
export function readGrid(input: Keyed, unswept: readonly string[]): Grid {
  const axes: Axis[] = [];
  const read = (mapping: Keyed, prefix: string): Keyed => {
    const fixed: Keyed = {};
    for (const [name, value] of Object.entries(mapping)) {
      const key = prefix + name;
      const values = unswept.includes(key) ? undefined : alternatives(key, value, input);
      if (values?.length === 0) throw new InputError(`${key}: is an empty list.`);
      if (values) axes.push({ key, values });
      else fixed[name] = isMapping(value) && !prefix && keyOf(key).parts ? read(value, `${key}.`) : value;
    }
    return fixed;
  };
  return { fixed: read(input, ""), axes };
}

export function gridSize({ axes }: Pick<Grid, "axes">): number {
  return axes.reduce((size, { values }) => size * values.length, 1);
}

/** The swept keys' values at a point. */
export function valuesAt({ axes }: Pick<Grid, "axes">, point: number): Keyed {
  let stride = gridSize({ axes });
  return Object.fromEntries(
    axes.map(({ key, values }) => {
      stride /= values.length;
      return [key, values[Math.floor(point / stride) % values.length]];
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
export function gridInput({ fixed, axes }: Grid): Keyed {
  return withValues(fixed, Object.fromEntries(axes.map(({ key, values }) => [key, values])));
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
  return readGrid(gridInput({ fixed: normalized(first), axes }), unswept);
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

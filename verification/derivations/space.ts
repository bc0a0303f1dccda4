// The ranges of a claim's variables, in coordinates that are free to take any value.
import { clamp } from "../../lib/arrays.js";
import { createBinder } from "./binders.js";
import type { Point } from "./evaluate.js";
import { type Estimate, valueAt } from "./landmarks.js";
import { type Domain, isInRanges, rangesInOrder, variablesOf } from "./samples.js";
import { createTape, newCell } from "./tape.js";
import type { Term } from "./term.js";

export interface Space {
  /** The variables, each after those that its range depends on. */
  names: string[];
  integers: boolean[];
  /** Sets the variables from their coordinates, and returns their values. These are NaN where a range is empty. */
  moveTo(coordinates: readonly number[]): number[];
  /** Sets the variables to `values`, be they in range or not. */
  set(values: readonly number[]): void;
  coordinatesOf(point: Point): number[];
  /** The values as a point, if they lie in the ranges. */
  pointOf(values: readonly (number | string)[]): Point | undefined;
  /** A function that evaluates `terms` at the variables' current values, always into the same cells. */
  compile(terms: readonly Term[]): () => Estimate[];
}

/** The accuracy of an integral during a search. What the search finds is evaluated again. */
const SEARCH_TOLERANCE = 1e-8;
/** Beyond this, exp(u) overflows. */
const MAX_COORDINATE = 690;

/** The inverse of `valueAt`. */
function coordinateOf(x: number, low: number, high: number): number {
  const [above, below] = [Math.log(Math.max(0, x - low)), Math.log(Math.max(0, high - x))];
  const u = Number.isFinite(low)
    ? above - (Number.isFinite(high) ? below : 0)
    : Number.isFinite(high)
      ? -below
      : Math.asinh(x);
  return Number.isFinite(u) ? u : 8 * Math.sign(u || 0);
}

export function createSpace(terms: readonly Term[], { scope }: Domain): Space {
  const ranges = rangesInOrder(variablesOf(terms, scope), scope);
  const names = [...ranges.keys()];
  const integers = [...ranges.values()].map(({ integer }) => integer);
  const cells = names.map(() => newCell());
  const compile = (roots: readonly Term[]): (() => Estimate[]) => {
    const given = (part: Term) => (part.operation === "variable" ? cells[names.indexOf(part.text)] : undefined);
    const tape = createTape(given, createBinder({ tolerance: SEARCH_TOLERANCE }));
    const results = roots.map(tape.cell);
    return () => {
      tape.run();
      return results;
    };
  };
  const intervals = [...ranges.values()].map(({ integer, bounds }) => {
    const evaluate = compile(bounds.map(({ value }) => value));
    return (): [low: number, high: number] => {
      let [low, high] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
      for (const [i, { value }] of evaluate().entries()) {
        // An integer is the rounded value, so its interval reaches almost half a unit past the last one allowed.
        const { relation } = bounds[i];
        if (relation === ">") low = Math.max(low, integer ? Math.floor(value) + 0.501 : value);
        else if (relation === "≥") low = Math.max(low, integer ? Math.ceil(value) - 0.499 : value);
        else if (relation === "<") high = Math.min(high, integer ? Math.ceil(value) - 0.501 : value);
        else high = Math.min(high, integer ? Math.floor(value) + 0.499 : value);
      }
      return [low, high];
    };
  });
  const setOne = (i: number, value: number): number => {
    cells[i].value = value;
    return value;
  };
  return {
    names,
    integers,
    compile,
    moveTo: (coordinates) =>
      intervals.map((interval, i) => {
        const [low, high] = interval();
        const x = low <= high ? valueAt(clamp(coordinates[i], -MAX_COORDINATE, MAX_COORDINATE), low, high) : Number.NaN;
        return setOne(i, integers[i] ? Math.round(x) : x);
      }),
    set(values) {
      for (const [i, value] of values.entries()) setOne(i, value);
    },
    coordinatesOf: (point) =>
      intervals.map((interval, i) => coordinateOf(setOne(i, Number(point.get(names[i]))), ...interval())),
    pointOf(values) {
      if (values.some((value) => typeof value === "number" && !Number.isFinite(value))) return undefined;
      const point = new Map(names.map((name, i) => [name, String(values[i])]));
      return isInRanges(point, ranges) ? point : undefined;
    },
  };
}

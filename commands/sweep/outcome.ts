import { ComputationError, InputError } from "../../lib/errors.js";
import type { Result } from "../../theory/experiment/access.js";
import { atPoint, type Grid, type Keyed } from "../../theory/experiment/grid.js";
import type { Tables } from "../command.js";

/** All that decides a sweep's results. */
export interface Plan extends Grid {
  version: string;
  command: string;
}

/** What is saved of a point: its tables, or why it has none. */
export interface Outcome extends Tables {
  point: number;
  notes: string[];
  /** The numbers, names and switches that the command filled in. */
  defaults?: Keyed;
  failure?: string;
}

export function outcomeOf(point: number, input: Keyed, result: Result, { notes = [], ...tables }: Tables): Outcome {
  const filled = Object.entries(result.experiment).filter(([key, value]) => !(key in input || value instanceof Object));
  return { point, ...tables, notes: [...notes, ...result.notes], defaults: Object.fromEntries(filled) };
}

/** A failed computation would fail again, and is an outcome. A refusal, as for lack of memory, is thrown on. */
export function failureOf(grid: Grid, point: number, error: unknown): Outcome {
  if (error instanceof InputError) throw new InputError(atPoint(grid, point, error));
  if (!(error instanceof ComputationError)) throw error;
  return { point, rows: [], notes: [], failure: error.message };
}

/** The inverse of `toJson`. */
export function fromJson<Value>(text: string): Value {
  if (!text.includes('"Infinity"')) return JSON.parse(text);
  return JSON.parse(text, (_key, item) => (item === "Infinity" ? Number.POSITIVE_INFINITY : item));
}

import { ComputationError, InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import { type PackedRows, unpackRows } from "../../lib/packed-rows.js";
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
  /** In place of `rows`, for a long table that has just been computed. */
  packed?: PackedRows;
}

/** An outcome on its way from a thread. Fresh and saved ones both pass through JSON, so a resumed sweep has the same result. */
export interface SentOutcome {
  json: string;
  packed?: PackedRows;
}

export const received = ({ json, packed }: SentOutcome): Outcome => ({
  ...fromJson<Outcome>(json),
  ...(packed && { packed }),
});

/** The JSON of the whole outcome. */
export const toSaved = ({ json, packed }: SentOutcome): string =>
  packed ? toJson({ ...fromJson<Outcome>(json), rows: [...unpackRows(packed)] }) : json;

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

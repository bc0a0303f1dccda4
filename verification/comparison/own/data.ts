import { InputError } from "../../../lib/errors.js";
import { readText } from "../../../lib/files.js";
import { parseTable, type Table } from "../../../lib/read-table.js";
import { type Row, toCsv } from "../../../lib/table.js";

/** The paths of tables, or the rows of one. */
export type RunData = string | readonly string[] | readonly Row[];

/** A table takes some ten times its size in memory. */
const MOST_BYTES = 5e7;

export function tablesOf(data: RunData): Table[] {
  const items: unknown[] = [data].flat();
  if (items.length && items.every((item) => typeof item === "string")) {
    return items.map((path) => parseTable(readText(path, MOST_BYTES), path));
  }
  if (items.length && items.every((item) => item instanceof Object && !Array.isArray(item))) {
    return [parseTable(toCsv(items as Row[]), "data")];
  }
  throw new InputError("data: must be the paths of tables, or rows such as { run: 1, time: 0.5, epsilon: 0.1 }.");
}

import { csvFormatRow } from "d3-dsv";
import { highest, tabulate } from "./arrays.js";
import { formatNumber } from "./format.js";

export type Cell = number | string | boolean | null | undefined;
/** One record of a tidy table. */
export type Row = Record<string, Cell>;

// A spreadsheet runs a cell that starts with one of these as a formula; a leading apostrophe keeps it text.
const asText = (cell: Cell): Cell => (typeof cell === "string" && /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell);

export function columnsOf(rows: readonly Row[]): string[] {
  const columns = new Set<string>();
  for (const row of rows) for (const column in row) columns.add(column);
  return [...columns];
}

// Numbers that become text one by one stay in memory until a full collection, and would triple a long table's peak.
const csvLine = (cells: Cell[]): string =>
  cells.every(Number.isFinite) ? JSON.stringify(cells).slice(1, -1) : csvFormatRow(cells as string[]);

/** CSV with numbers at full precision. Rows that continue a table with the same columns need no header. */
export function toCsv(rows: readonly Row[], { header = true, columns = columnsOf(rows) } = {}): string {
  const lines = rows.map((row) => csvLine(columns.map((column) => asText(row[column]))));
  return `${(header ? [csvLine(columns), ...lines] : lines).join("\n")}\n`;
}

/** A cell as people read it: numbers rounded, and a dash where there is no value. */
export function formatCell(cell: Cell, digits = 6): string {
  return typeof cell === "number" ? formatNumber(cell, digits) : String(cell ?? "–");
}

/** Aligned columns for a terminal. */
export function toText(rows: readonly Row[], digits = 6): string {
  const columns = columnsOf(rows);
  const lines = [columns, ...rows.map((row) => columns.map((column) => formatCell(row[column], digits)))];
  const widths = columns.map((_, j) => highest(lines.map((line) => line[j].length)));
  const align = (line: string[]): string => line.map((text, j) => text.padEnd(widths[j])).join("  ");
  return lines.map((line) => align(line).trimEnd()).join("\n");
}

/** At most `count` items, evenly spaced, with the first and the last. */
export function thin<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return tabulate(count, (i) => items[Math.round((i * (items.length - 1)) / (count - 1))]);
}

/** The parts that are there, with an empty line between them. */
export function paragraphs(...parts: (string | false | undefined | null)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

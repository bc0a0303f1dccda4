import { csvFormat } from "d3-dsv";
import { distinct, highest, tabulate } from "./arrays.js";
import { formatNumber } from "./format.js";

export type Cell = number | string | boolean | null | undefined;
/** One record of a tidy table. */
export type Row = Record<string, Cell>;

// A spreadsheet runs a cell that starts with one of these as a formula; a leading apostrophe keeps it text.
const asText = (cell: Cell): Cell => (typeof cell === "string" && /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell);

/** CSV with a header and numbers at full precision. */
export function toCsv(rows: readonly Row[]): string {
  const safe = rows.map((row) => Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, asText(cell)])));
  return `${csvFormat(safe)}\n`;
}

/** A cell as people read it: numbers rounded, and a dash where there is no value. */
export function formatCell(cell: Cell, digits = 6): string {
  return typeof cell === "number" ? formatNumber(cell, digits) : String(cell ?? "–");
}

/** Aligned columns for a terminal. */
export function toText(rows: readonly Row[], digits = 6): string {
  const columns = distinct(rows.flatMap(Object.keys));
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

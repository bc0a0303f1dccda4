// Tables of numbers as NumPy, pandas and spreadsheets save them.
import { dsvFormat } from "d3-dsv";
import { leastBy } from "./arrays.js";
import { InputError } from "./errors.js";

export interface TableRow {
  /** Counted from 1, as an editor shows it. */
  line: number;
  cells: string[];
}

export interface Table {
  /** What messages call it, such as its path. */
  name: string;
  /** The columns' names, if a line above the numbers has them. */
  header?: string[];
  /** The lines above the numbers that are not comments, the header among them. */
  titles: TableRow[];
  rows: TableRow[];
  /** Unknown if each comma in a number could also be a separator of thousands. */
  decimalMark?: "." | ",";
}

/** In order of precedence, since a comma can also be a decimal mark. Without any of them, spaces part the cells. */
const DELIMITERS = ["\t", ";", "|", ","];
/** A spreadsheet's #N/A or #DIV/0! is a faulty cell, not a comment. */
const COMMENT = /^\s*(?!#N\/A|#[A-Z]+(\/0)?[!?])[#%`]+/;
const NUMERIC = /^[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?$/i;
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const THOUSANDS = { ".": /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, ",": /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/ };

const middleOf = <Item>(items: readonly Item[]): Item => items[items.length >> 1];
const numbersOn = ({ cells }: TableRow): number => cells.filter((cell) => NUMERIC.test(cell)).length;

/** A cell with plain digits and signs, and without spaces between a number's thousands. */
function tidied(cell: string): string {
  const plain = cell.normalize("NFKC").trim().replaceAll("−", "-");
  return /^[+-]?\d{1,3}( \d{3})+([.,]\d*)?$/.test(plain) ? plain.replaceAll(" ", "") : plain;
}

function splitterFor(sample: string): (line: string) => string[] {
  const unquoted = sample.replaceAll(/"[^"]*"/g, "");
  const delimiter = DELIMITERS.find((mark) => unquoted.includes(mark));
  const { parseRows } = dsvFormat(delimiter ?? " ");
  return (line) => {
    const [cells = []] = parseRows(delimiter ? line : line.trim().replaceAll(/\s+/g, " "));
    const trimmed = cells.map(tidied);
    return trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1);
  };
}

/** The mark that some number has where it cannot separate thousands. */
function decimalMarkOf(rows: readonly TableRow[]): Table["decimalMark"] {
  const numbers = rows.flatMap(({ cells }) => cells.filter((cell) => NUMERIC.test(cell)));
  if (numbers.some((cell) => cell.includes(".") && !THOUSANDS[","].test(cell))) return ".";
  if (numbers.some((cell) => cell.includes(",") && !THOUSANDS["."].test(cell))) return ",";
  return numbers.some((cell) => cell.includes(",")) ? undefined : ".";
}

/** Python's csv module can end a line with \r\r\n on Windows. */
export const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, "").split(/\r?\r?\n|\r/);

/**
 * Reads cells parted by commas, semicolons, tabs, bars or spaces. Titles above the header, comments, empty lines and
 * repeats of the header are skipped. The header may be a comment, as NumPy writes it.
 *
 * @example numbersOf(parseTable("# t eps\n0 0.5\n1 0.25", "run.txt"), 1) // [0.5, 0.25]
 */
export function parseTable(text: string, name: string): Table {
  const lines = linesOf(text);
  const split = splitterFor(middleOf(lines.filter((line) => /\d/.test(line) && !COMMENT.test(line))) ?? "");
  const all = lines
    .map((line, index) => ({ line: index + 1, cells: split(line.replace(COMMENT, "")), isComment: COMMENT.test(line) }))
    .filter(({ cells }) => cells.length);
  const numeric = all.filter((row) => !row.isComment && numbersOn(row));
  if (!numeric.length) throw new InputError(`${name}: has no rows of numbers.`);
  // A title may hold one number, such as a year. pandas heads its index with nothing, and may number its columns.
  const fewest = Math.min(2, numbersOn(middleOf(numeric)));
  const isHeadedByIndex = (row: TableRow): boolean =>
    !row.cells[0] &&
    !!middleOf(numeric).cells[0] &&
    (row === all[0] || row.cells.slice(1).every((cell, k) => cell === String(k)));
  const first = numeric.find((row) => numbersOn(row) >= fewest && !isHeadedByIndex(row)) ?? numeric[0];
  const above = all.filter(({ line }) => line < first.line);
  // A header has a cell for each column. Of several such lines, one of units has fewer different ones.
  const fitting = above.filter(({ cells }) => cells.length === first.cells.length).reverse();
  const header = (fitting.length ? leastBy(fitting, ({ cells }) => -new Set(cells).size) : above.at(-1))?.cells;
  const rows = all
    .filter(({ line, cells, isComment }) => line >= first.line && !isComment && String(cells) !== String(header))
    .map(({ line, cells }) => ({ line, cells }));
  return { name, header, titles: above.filter(({ isComment }) => !isComment), rows, decimalMark: decimalMarkOf(rows) };
}

/** A name without its letter case, spaces and punctuation. */
const bare = (name: string): string => name.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");

/** The column that has one of these names, in any letter case and with any punctuation. Two of them are refused. */
export function findColumn({ name, header = [] }: Table, names: readonly string[]): number | undefined {
  const wanted = new Set(names.map(bare));
  const found = header.flatMap((heading, column) => (wanted.has(bare(heading)) ? column : []));
  if (found.length < 2) return found[0];
  const headings = found.map((column) => `"${header[column]}"`).join(" and ");
  throw new InputError(`${name}: the columns ${headings} could each be ${names[0]}. Rename or remove all but one.`);
}

/** A column's numbers. Any other cell is refused with its line. */
export function numbersOf({ name, header, rows, decimalMark }: Table, column: number): number[] {
  return rows.map(({ line, cells }) => {
    const cell = cells[column] ?? "";
    const place = (): string => `${name}, line ${line}: ${header?.[column] || `column ${column + 1}`}`;
    if (header && cells.length > header.length) {
      throw new InputError(`${name}, line ${line}: has ${cells.length} cells, but the header has ${header.length}.`);
    }
    if (!decimalMark && cell.includes(",")) {
      throw new InputError(`${place()} is "${cell}", whose comma could mark decimals or thousands. Write points only.`);
    }
    const mark = decimalMark ?? ".";
    const digits = THOUSANDS[mark].test(cell) ? cell.replaceAll(mark === "." ? "," : ".", "") : cell;
    const plain = digits.replace(mark, ".");
    if (PLAIN.test(plain) && Number.isFinite(Number(plain))) return Number(plain);
    throw new InputError(`${place()} is ${cell ? `"${cell}", which is not a finite number` : "empty"}.`);
  });
}

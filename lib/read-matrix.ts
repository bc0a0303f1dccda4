// Matrices as NumPy, PyTorch, pandas and spreadsheets save or print them.
import { lastOf, type Matrix, matrix, tabulate } from "./arrays.js";
import { InputError } from "./errors.js";
import { textOf } from "./file-text.js";
import { readBytes } from "./files.js";
import { linesOf, numbersOf, parseTable, type Table, type TableRow } from "./read-table.js";

/** What is known of a matrix's shape. It tells pandas' header 0, 1, … from data, and a margin from missing numbers. */
export interface Shape {
  rows?: number;
  /** Unless it has only one column. */
  isSquare?: boolean;
}

/** Text takes some twenty times its size in memory, and a .npy file up to ten times. */
const MOST_BYTES = 1e8;

/** Other files that arrays come in, by their first bytes. */
const OTHER_FORMATS: [start: RegExp, format: string][] = [
  [/^PK[^ -~]/, "a zip archive, as .npz, .pt and .xlsx files are"],
  [/^\x80/, "a Python pickle, which could run code if it were read"],
  [/^(\x89HDF|MATLAB \d)/, "an HDF5 or MATLAB file"],
  [/^\xd0\xcf/, "an Excel workbook"],
];

/** What `print` or `repr` gives, such as `Q = tensor([[1., 0.], …`, and JSON. */
const PRINTED = /^(\s*(#.*|```.*|Parameter containing:)\n)*\s*(\w+ *[=:]\s*)?([\w.]+\()?\s*\[\s*[[\d+−.-]/;
/** A cell that holds a number, or stands where one failed. */
const VALUE = /^[+-]?([\d.,]*\d[\d.,]*(e[+-]?\d+)?|nan|inf|infinity|n\/?a|null|none|#\S+)$/i;
/** A line that could be one number with a decimal comma. */
const ONE_NUMBER = /^[+-]?\d+(,\d+)?(e[+-]?\d+)?$/i;
/** Zeros, and a diagonal 2 × 2 matrix of whole numbers, are usual. A spreadsheet does not write 1 as 1,0. */
const USUAL_PAIRS = /^(0,0( 0,0)+|[1-9]\d*,0 0,[1-9]\d*)$/;
/** An empty cell at either end of a line. A last tab is how many programs end their rows. */
const EMPTY_EDGES = { first: /^ *("")?[,;\t]/, last: /[,;]\s*("")?\s*$/ };

/** A printed array with a row on each line. A list becomes a column. */
function withoutBrackets(text: string, name: string): string {
  const body = text.replace(/^\s*#.*/gm, "");
  const count = (pattern: RegExp): number => body.match(pattern)?.length ?? 0;
  if (count(/\[/g) !== count(/\]/g)) throw new InputError(`${name}: has an unclosed bracket. Is it cut short?`);
  if (count(/\[\s*\[\s*\[/g) || count(/\[\s*\[/g) > 1) throw new InputError(`${name}: has more than one matrix.`);
  const rows = [...body.matchAll(/\[([^[\]]*)\]/g)].flatMap(([, inside]) => inside.split(";"));
  // Each number is marked as one, lest a row of integers pass for pandas' labels.
  const cellsOf = (row: string): string[] => (row.match(/[^\s,]+/g) ?? []).map((cell) => cell.replace(/^\d+$/, "$&."));
  const isList = rows.length === 1 && !count(/\[\s*\[/g);
  return rows.map((row) => cellsOf(row).join(isList ? "\n" : " ")).join("\n");
}

const countsFrom = (first: number, cells: readonly string[]): boolean =>
  cells.every((cell, i) => cell === String(first + i));

/** The rows without pandas' header 0, 1, …, which looks like one of them. */
function belowNumberedHeader({ name, header, rows }: Table, shape: Shape): TableRow[] {
  const [{ line, cells }, ...rest] = rows;
  if (header?.[0] === "" || !rest.length || !countsFrom(0, cells)) return rows;
  // A printed frame has nothing above its index.
  if (rest[0].cells.length === cells.length + 1) return rest.map((row) => ({ ...row, cells: row.cells.slice(1) }));
  const expected = shape.isSquare && cells.length > 1 ? cells.length : shape.rows;
  if (expected === rows.length) return rows;
  if (expected === rest.length || cells.length > 2) return rest;
  throw new InputError(
    `${name}, line ${line}: could be numbers, or the header that pandas writes. Save with header=False, and write a zero as 0.0.`,
  );
}

/** The first column of numbers: after any empty ones, and after an index or the rows' names. */
function firstColumn({ name, header, rows }: Table): number {
  const column = (k: number): string[] => rows.map(({ cells }) => cells[k] ?? "");
  const first = rows[0].cells.findIndex((_, k) => column(k).some(Boolean));
  const labels = column(first);
  if (rows[0].cells.length === first + 1) return first;
  const isUnheaded = header?.[first] === "" && header.length === rows[0].cells.length;
  if (isUnheaded || labels.every((cell) => cell && !VALUE.test(cell))) return first + 1;
  const isIndex = countsFrom(0, labels) || (rows.length > 1 && countsFrom(1, labels));
  if (!isIndex) return first;
  throw new InputError(
    `${name}: the first column could be numbers, or count the rows. Save with index=False, and write a zero as 0.0 and a one as 1.0.`,
  );
}

/** Refuses a faulty first row, which the table's reader takes for a title or a header. */
function checkTitles({ name, titles, header, rows }: Table): void {
  const areLabels = (cells: string[]): boolean =>
    countsFrom(0, cells) || countsFrom(1, cells) || !cells.some((cell) => VALUE.test(cell));
  const isPandas = (cells: string[]): boolean => cells === header && !cells[0] && areLabels(cells.slice(1));
  const isData = (cells: string[]): boolean =>
    (cells.length === rows[0].cells.length ? cells : cells.slice(0, 1)).some((cell) => VALUE.test(cell));
  const faulty = titles.find(({ cells }) => !isPandas(cells) && isData(cells));
  if (faulty) {
    const cells = faulty.cells
      .map((cell) => `"${cell}"`)
      .join(", ")
      .slice(0, 60);
    throw new InputError(
      `${name}, line ${faulty.line}: is neither a header nor a full row of finite numbers: ${cells}.`,
    );
  }
  if (header?.[0] === "" && header.length > rows[0].cells.length) {
    throw new InputError(`${name}, line ${rows[0].line}: has fewer cells than the header.`);
  }
}

function checkCommas({ name, header, rows }: Table, lines: string[]): void {
  const typed = rows.map(({ line }) => lines[line - 1].trim());
  const pair = rows.find(({ cells }) => cells.length === 2);
  if (!pair || header?.length === 2 || !typed.every((line) => ONE_NUMBER.test(line))) return;
  if (USUAL_PAIRS.test(typed.join(" "))) return;
  throw new InputError(
    `${name}, line ${pair.line}: could be two numbers, or one with a decimal comma. Write a point, or a space between two.`,
  );
}

/** Refuses the missing numbers that the table's reader passes over. Each would silently change the matrix's size. */
function checkGaps({ name, header, rows }: Table, lines: string[], width: number, shape: Shape): void {
  const refuse = (line: number, what: string): never => {
    throw new InputError(`${name}, line ${line}: ${what} is empty. Fill it in, or remove it if no number is missing.`);
  };
  if (shape.isSquare && width > 1 && width === rows.length) return;
  const [top, bottom] = [rows[0], lastOf(rows)];
  const isHeaded = header?.length === top.cells.length;
  if (EMPTY_EDGES.first.test(lines[top.line - 1]) && !(isHeaded && !header[0])) refuse(top.line, "the first cell");
  if (EMPTY_EDGES.last.test(lines[top.line - 1]) && !isHeaded) refuse(top.line, "the last cell");
  // In one column an empty line is an empty cell, which pandas writes as "".
  const isGap = (text: string, index: number): boolean =>
    width === 1
      ? text === '""' || (index < bottom.line && /^[\s,;]*$/.test(text))
      : index >= top.line && index < bottom.line && /^[,;]+$/.test(text);
  const gap = lines.findIndex(isGap);
  if (gap >= 0) refuse(gap + 1, "the row");
}

/**
 * The numbers of a table or of a printed array, without any header and index.
 * @example parseMatrix("[[1. 0.]\n [0. 2.]]", "T.txt") // [[1, 0], [0, 2]]
 */
export function parseMatrix(text: string, name: string, shape: Shape = {}): Matrix {
  if (/(^|[\s,[])(\.\.\.|…)[\s,]/.test(text.replace(/^\s*#.*/gm, ""))) {
    throw new InputError(`${name}: has "..." where printing left numbers out. Save the array with numpy.save.`);
  }
  const plain = PRINTED.test(text) ? withoutBrackets(text, name) : text;
  const [whole, lines] = [parseTable(plain, name), linesOf(plain)];
  checkCommas(whole, lines);
  checkTitles(whole);
  const table = { ...whole, rows: belowNumberedHeader(whole, shape) };
  const [top] = table.rows;
  const odd = table.rows.find(({ cells }) => cells.length !== top.cells.length);
  if (odd) {
    const lengths = `has ${odd.cells.length} cells, but line ${top.line} has ${top.cells.length}`;
    throw new InputError(`${name}, line ${odd.line}: ${lengths}.`);
  }
  const first = firstColumn(table);
  checkGaps(table, lines, top.cells.length - first, shape);
  const unnamed = { ...table, header: undefined };
  const columns = tabulate(top.cells.length - first, (k) => numbersOf(unnamed, first + k));
  return matrix(table.rows.length, columns.length, (i, k) => columns[k][i]);
}

/** The matrix in a .npy or text file. */
export async function readMatrix(path: string, shape?: Shape): Promise<Matrix> {
  const bytes = readBytes(path, MOST_BYTES);
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  if (start.startsWith("\x93NUMPY")) return (await import("./npy.js")).parseNpy(bytes, path);
  const [, format] = OTHER_FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  if (format) throw new InputError(`${path}: is ${format}. Save each array by itself, with numpy.save or as CSV.`);
  return parseMatrix(textOf(bytes, path), path, shape);
}

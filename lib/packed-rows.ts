// A long table of numbers as one array. As objects it takes up to ten times the memory, and as JSON three.
import type { Row } from "./table.js";

export interface PackedRows {
  columns: string[];
  /** Row by row. */
  numbers: Float64Array;
}

/** Shorter tables gain nothing. */
const LEAST_ROWS = 1000;

/** Shared memory passes between threads without a copy. A browser may not have it. */
const allocate = (length: number): Float64Array =>
  new Float64Array(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(length * Float64Array.BYTES_PER_ELEMENT));

/** The rows of some items packed, if they are many and all have the same columns, with finite numbers. */
export function packRows<Item>(items: readonly Item[], rowOf: (item: Item) => Row): PackedRows | undefined {
  if (items.length < LEAST_ROWS) return undefined;
  let packed: PackedRows | undefined;
  let at = 0;
  for (const item of items) {
    const row = rowOf(item);
    const names = Object.keys(row);
    packed ??= { columns: names, numbers: allocate(items.length * names.length) };
    if (names.length !== packed.columns.length) return undefined;
    for (const name of packed.columns) {
      if (!Number.isFinite(row[name])) return undefined;
      // JSON has no −0.
      packed.numbers[at++] = (row[name] as number) + 0;
    }
  }
  return packed;
}

export function* unpackRows({ columns, numbers }: PackedRows): Generator<Row> {
  for (let at = 0; at < numbers.length; ) {
    const row: Row = {};
    for (const name of columns) row[name] = numbers[at++];
    yield row;
  }
}

const packedOf = new WeakMap<object, PackedRows>();

/** `table` with `rows` that are unpacked when they are first read, and that can be assigned like any others. */
export function withPackedRows<Table extends object>(table: Table, packed: PackedRows): Table & { rows: Row[] } {
  packedOf.set(table, packed);
  let rows: Row[] | undefined;
  const set = (next: Row[]): Row[] => {
    packedOf.delete(table);
    rows = next;
    return rows;
  };
  const property = { get: () => rows ?? set([...unpackRows(packed)]), set, enumerable: true };
  return Object.defineProperty(table, "rows", property) as Table & { rows: Row[] };
}

/** The rows of a table packed, if they can be. */
export const packTable = (table: { rows: Row[] }): PackedRows | undefined =>
  packedOf.get(table) ?? packRows(table.rows, (row) => row);

/** The rows of a table for one pass, which leaves packed ones so. */
export function eachRow(table: { rows: Row[] }): Iterable<Row> {
  const packed = packedOf.get(table);
  return packed ? unpackRows(packed) : table.rows;
}

/** Enough of a table's rows to show all its columns. Packed ones all have the same. */
export function rowsWithAllColumns(table: { rows: Row[] }): Row[] {
  if (!packedOf.has(table)) return table.rows;
  const [first] = eachRow(table);
  return [first];
}

/** A copy of a table with other `rows`, which does not read its own. */
export const withRows = <Table extends object, Rows>(table: Table, rows: Rows): Omit<Table, "rows"> & { rows: Rows } =>
  Object.fromEntries(
    Object.keys(table).map((key) => [key, key === "rows" ? rows : table[key as keyof Table]]),
  ) as never;

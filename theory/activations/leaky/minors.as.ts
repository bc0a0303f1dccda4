// All minors of the matrix whose rows are up to four fields: each one's mean, and then its triangular normal. They are
// summed in twice the precision, so that the tiny ones of nearly dependent fields all describe exactly the same fields.
import { first, minus, second, times } from "../../../lib/lanes.as";
import { NORMALS } from "./signs.as";
import { item, putItem } from "./tables.as";

// Rows and columns are sets of bits. Column 0 holds the means.
const MEANS_COLUMN: i32 = 1;
/** Each minor as a leading and a trailing part. */
const MINORS = memory.data(16 * 16 * 32, 16);
/** Multiplying by 2²⁷ + 1 splits a double into halves whose products are exact. */
const SPLITTER = 134217729.0;

/** For each set of rows, the sets of columns whose minor need not vanish: first those with the means, then the others. */
const COLUMNS = memory.data(16 * 16);
const COUNTS = memory.data(16 * 2);

/** Row m ends in column m + 1. */
function canBeNonzero(rows: i32, columns: i32): bool {
  for (; rows && columns; rows &= rows - 1, columns &= columns - 1) if (ctz(columns) > ctz(rows) + 1) return false;
  return rows === columns;
}

for (let rows = 0; rows < 16; rows++) {
  for (let part = 0, count = 0; part < 2; part++) {
    for (let columns = 1 - part; columns < 32; columns += 2) {
      if (canBeNonzero(rows, columns)) store<u8>(COLUMNS + 16 * rows + count++, columns);
    }
    store<u8>(COUNTS + 2 * rows + part, count);
  }
}

function placeOf(rows: i32, columns: i32): usize {
  return MINORS + 16 * (32 * rows + columns);
}

function countWithMeans(rows: i32): i32 {
  return load<u8>(COUNTS + 2 * rows);
}

function countOf(rows: i32): i32 {
  return load<u8>(COUNTS + 2 * rows, 1);
}

function columnsAt(rows: i32, index: i32): i32 {
  return load<u8>(COLUMNS + 16 * rows + index);
}

function upperHalf(x: v128): v128 {
  const scaled = times(x, f64x2.splat(SPLITTER));
  return minus(scaled, minus(scaled, x));
}

/** The last row's entries. */
const ROW = memory.data(8 * 5, 8);

/** Laplace's expansion along the last row, with Dekker's exact product and Knuth's exact sum. */
function expand(rows: i32, earlier: i32, columns: i32): void {
  let leading = 0.0;
  let trailing = 0.0;
  let sign = popcnt(earlier) & 1 ? -1.0 : 1.0;
  for (let rest = columns; rest; rest &= rest - 1, sign = -sign) {
    const place = placeOf(earlier, columns ^ (rest & -rest));
    const minor = load<f64>(place);
    if (minor === 0) continue;
    const entry = sign * item(ROW, ctz(rest));
    const factors = f64x2(entry, minor);
    const upper = inline.always(upperHalf(factors));
    const lower = minus(factors, upper);
    const product = entry * minor;
    const crossed =
      first(upper) * second(upper) - product + first(upper) * second(lower) + first(lower) * second(upper);
    const sum = leading + product;
    const added = sum - leading;
    trailing += leading - (sum - added) + (product - added);
    trailing += crossed + first(lower) * second(lower) + entry * load<f64>(place, 8);
    leading = sum;
  }
  const total = leading + trailing;
  v128.store(placeOf(rows, columns), f64x2(total, trailing - (total - leading)));
}

/** Finds the minors of the first `size` normals, with the list `means`. */
export function findMinors(size: i32, means: usize): void {
  store<f64>(MINORS, 1);
  for (let m = 0; m < size; m++) {
    putItem(ROW, 0, item(means, m));
    for (let j = 0; j < 4; j++) putItem(ROW, j + 1, item(NORMALS, 4 * m + j));
    for (let earlier = 0; earlier < 1 << m; earlier++) {
      const rows = earlier | (1 << m);
      for (let index = 0; index < countOf(rows); index++) inline.always(expand(rows, earlier, columnsAt(rows, index)));
    }
  }
}

/** The dot product of the wedge products of two sets of normals: a minor of their correlation matrix. */
export function wedgeDot(rows: i32, others: i32): f64 {
  let total = 0.0;
  for (let index = countWithMeans(rows); index < countOf(rows); index++) {
    const columns = columnsAt(rows, index);
    total += load<f64>(placeOf(rows, columns)) * load<f64>(placeOf(others, columns));
  }
  return total;
}

/** The same, where `others` has one row more, and the means for its first column. */
export function wedgeDotMeans(rows: i32, others: i32): f64 {
  let total = 0.0;
  for (let index = countWithMeans(rows); index < countOf(rows); index++) {
    const columns = columnsAt(rows, index);
    total += load<f64>(placeOf(rows, columns)) * load<f64>(placeOf(others, columns | MEANS_COLUMN));
  }
  return total;
}

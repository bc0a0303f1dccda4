// Square tables at fixed addresses, with a row and a column for each field.

export const MOST_FIELDS: i32 = 40;
export const TABLE_BYTES: i32 = 8 * MOST_FIELDS * MOST_FIELDS;

export function at(table: usize, row: i32, column: i32): f64 {
  return load<f64>(table + 8 * (MOST_FIELDS * row + column));
}

export function put(table: usize, row: i32, column: i32, value: f64): void {
  store<f64>(table + 8 * (MOST_FIELDS * row + column), value);
}

export function putBoth(table: usize, row: i32, column: i32, value: f64): void {
  put(table, row, column, value);
  put(table, column, row, value);
}

/** An entry of a plain list. */
export function item(list: usize, index: i32): f64 {
  return load<f64>(list + 8 * index);
}

export function putItem(list: usize, index: i32, value: f64): void {
  store<f64>(list + 8 * index, value);
}

export type Matrix = number[][];

/** `[item(0), …, item(length − 1)]`. */
export function tabulate<Item>(length: number, item: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let i = 0; i < length; i++) items.push(item(i));
  return items;
}

export function matrix(rows: number, columns: number, entry: (i: number, j: number) => number): Matrix {
  return tabulate(rows, (i) => tabulate(columns, (j) => entry(i, j)));
}

/** `count` evenly spaced numbers that include both ends exactly. */
export function linspace(from: number, to: number, count: number): number[] {
  return tabulate(count, (i) => (i === count - 1 ? to : from + ((to - from) * i) / (count - 1)));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** The largest absolute value; NaN if there is a NaN. */
export function maxAbs(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

// d3-array has sum, min, max and least too, but they skip NaN, which would turn a failure into a plausible number.

export type Matrix = number[][];

/** `[item(0), …, item(length − 1)]`. */
export function tabulate<Item>(length: number, item: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let i = 0; i < length; i++) items.push(item(i));
  return items;
}

/** `map` gives another kind of array once it is compiled, and all that reads the result would be compiled again. */
export const mapped = <From, To>(items: readonly From[], change: (item: From) => To): To[] =>
  tabulate(items.length, (index) => change(items[index]));

/** `tabulate` for numbers alone, which the engine can then store without a box for each. */
export function vector(length: number, entry: (index: number) => number): number[] {
  const entries = new Array<number>(length);
  for (let i = 0; i < length; i++) entries[i] = entry(i);
  return entries;
}

/** `count` typed vectors of zeros. They share a buffer, which takes far longer to make than a view of it. */
export function typedVectors(count: number, length: number): Float64Array[] {
  const buffer = new ArrayBuffer(8 * count * length);
  return tabulate(count, (j) => new Float64Array(buffer, 8 * j * length, length));
}

export function matrix(rows: number, columns: number, entry: (i: number, j: number) => number): Matrix {
  return tabulate(rows, (i) => vector(columns, (j) => entry(i, j)));
}

/** `count` evenly spaced numbers that include both ends exactly. */
export function linspace(from: number, to: number, count: number): number[] {
  return tabulate(count, (i) => (i === count - 1 ? to : from + ((to - from) * i) / (count - 1)));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** `dot` also takes plain arrays, and is much slower for it. */
export function inner(x: Float64Array, y: Float64Array): number {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i] * y[i];
  return total;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  // Two running sums halve the wait for each addition.
  let even = a.length % 2 ? a[a.length - 1] * b[a.length - 1] : 0;
  let odd = 0;
  for (let i = 1; i < a.length; i += 2) {
    even += a[i - 1] * b[i - 1];
    odd += a[i] * b[i];
  }
  return even + odd;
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

/** The last item of a list that is not empty. */
export function lastOf<Item>(items: readonly Item[]): Item {
  return items[items.length - 1];
}

/** Each different item once, in order of appearance. */
export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Each different value once, from the smallest up. */
export function rising(values: readonly number[]): number[] {
  return distinct(values).sort((a, b) => a - b);
}

/** `Math.min` for a list too long to spread. */
export function lowest(values: readonly number[]): number {
  return values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
}

/** `Math.max` for a list too long to spread. */
export function highest(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
}

/** The first item with the smallest score. */
export function leastBy<Item>(items: readonly Item[], score: (item: Item) => number): Item {
  return items.reduce((best, item) => (score(item) < score(best) ? item : best));
}

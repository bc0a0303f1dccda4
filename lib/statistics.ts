import { sum } from "./arrays.js";

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The sample standard deviation, with n − 1 in the denominator. It is 0 for one value. */
export function standardDeviation(values: readonly number[]): number {
  const shifted = values.map((value) => value - values[0]);
  const centre = mean(shifted);
  return Math.sqrt(sum(shifted.map((value) => (value - centre) ** 2)) / Math.max(1, values.length - 1));
}

/** The value below which a `share` of the values lie, taken as straight between neighbours. The median is at 0.5. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (place % 1) * (above - below);
}

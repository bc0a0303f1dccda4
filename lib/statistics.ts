import * as d3 from "d3-array";

// d3 gives `undefined` for an empty list. These take lists that are not empty.

export const mean = (values: readonly number[]): number => d3.mean(values) as number;

/** The sample standard deviation, with n − 1 in the denominator. It is 0 for one value. */
export const standardDeviation = (values: readonly number[]): number => d3.deviation(values) ?? 0;

/** The value below which a `share` of the values lie, taken as straight between neighbours. The median is at 0.5. */
export const quantile = (values: readonly number[], share: number): number => d3.quantile(values, share) as number;

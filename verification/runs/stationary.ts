import { lastOf, sum, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { BLOCK_NAMES } from "../../theory/model/blocks.js";
import type { RunPoint } from "../simulation/run.js";

/** The samples are cut into this many parts in time, and each needs a few samples. */
const PARTS = 4;
const FEWEST_SAMPLES = 5 * PARTS;
/** The share of a variance that may lie between the parts. A steady drift gives 0.94, and a random walk about 0.75. */
const MOST_DRIFT = 0.2;
/** A quantity that varies by less than this, in absolute terms, is constant but for rounding. */
const ROUNDING = 1e-10;

/** The points after half of the run's time. */
export function secondHalf<Point extends { time: number }>(points: readonly Point[]): Point[] {
  const end = lastOf(points).time;
  return points.filter(({ time }) => time > end / 2 || time === end);
}

/** The share of the variance of a series of vectors that lies between the means of its parts. */
function driftShare(series: readonly number[][]): number {
  const border = (part: number): number => Math.round((part * series.length) / PARTS);
  let [between, total] = [0, 0];
  for (const entry of series[0].keys()) {
    const values = series.map((vector) => vector[entry]);
    const centre = mean(values);
    const parts = tabulate(PARTS, (part) => values.slice(border(part), border(part + 1)));
    between += sum(parts.map((part) => part.length * (mean(part) - centre) ** 2));
    total += sum(values.map((value) => (value - centre) ** 2));
  }
  return between / (total + series.length * ROUNDING ** 2);
}

/** What is watched. Students that are nearly alike share their noise, which would hide how they drift apart. */
const QUANTITIES: ((point: RunPoint) => number[])[] = [
  ({ epsilon }) => [Math.log(epsilon + Number.MIN_VALUE)],
  ...BLOCK_NAMES.map((name) => (point: RunPoint) => point[name]?.flat() ?? []),
  ({ R }) => R.slice(1).flatMap((row, i) => row.map((overlap, n) => overlap - R[i][n])),
];

/**
 * Whether a run only fluctuates in its second half, and forgets its state many times over. The test has no scale, so a
 * slow drift fails it as a fast one does, and so does the random walk along a plateau.
 */
export function onlyFluctuates(points: readonly RunPoint[]): boolean {
  const samples = secondHalf(points);
  return (
    samples.length >= FEWEST_SAMPLES && QUANTITIES.every((quantity) => driftShare(samples.map(quantity)) <= MOST_DRIFT)
  );
}

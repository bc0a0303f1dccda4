// Independent solutions at one resolution, read at the output times: their means, and the variances of those means.
import { bisectLeft } from "d3-array";
import { clamp, highest, lastOf } from "../../lib/arrays.js";
import type { Overlaps } from "../model/overlaps.js";
import type { Solution } from "./solve.js";

/** The places in a row of ln ε_g and of the training error over the error on new examples. The overlaps follow. */
export const COLUMNS = { logError: 0, errorRatio: 1, overlaps: 2 };

/** The error ratio is noisy from step to step, so it is read from a line through the steps within this many of a time. */
const WINDOW = 2.2;

function errorRatioAt({ states, errorRatios }: Solution, step: number, time: number): number {
  const reach = WINDOW * (states[step + 1].time - states[step].time);
  let [total, sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0, 0];
  for (let s = Math.max(0, step - 4); s < Math.min(errorRatios.length, step + 5); s++) {
    const x = ((states[s].time + states[s + 1].time) / 2 - time) / reach;
    const weight = (states[s + 1].time - states[s].time) * Math.max(0, 1 - Math.abs(x));
    total += weight;
    sumX += weight * x;
    sumY += weight * errorRatios[s];
    sumXX += weight * x * x;
    sumXY += weight * x * errorRatios[s];
  }
  const spread = total * sumXX - sumX * sumX;
  return spread > 1e-4 * total ** 2 ? (sumY * sumXX - sumX * sumXY) / spread : sumY / total;
}

export class Tally {
  count = 0;
  /** The earliest time at which a solution's ε_g was lost in rounding. */
  lostAt = Number.POSITIVE_INFINITY;
  largestError = 0;
  /** A row for each time. */
  readonly means: Float64Array[] = [];
  private readonly squares: Float64Array[] = [];

  constructor(
    private readonly times: number[],
    private readonly overlapsOf: (state: Overlaps) => number[],
  ) {}

  add(solution: Solution): void {
    const { states } = solution;
    const ends = states.map(({ time }) => time);
    // An error in the rate of convergence multiplies ε_g, so it is the logarithm that scatters evenly.
    const rows = states.map((state) => [Math.log(state.epsilon + Number.MIN_VALUE), 0, ...this.overlapsOf(state)]);
    this.lostAt = Math.min(this.lostAt, solution.lostAt);
    this.largestError = highest([this.largestError, ...states.map(({ epsilon }) => epsilon)]);
    this.count++;
    for (const [index, wanted] of this.times.entries()) {
      const time = Math.min(wanted, lastOf(ends));
      const step = clamp(bisectLeft(ends, time) - 1, 0, ends.length - 2);
      const share = (time - ends[step]) / (ends[step + 1] - ends[step]);
      const row = rows[step].map((value, column) => value + share * (rows[step + 1][column] - value));
      // ε_g can start from 0, and grows linearly at first.
      const [before, after] = [states[step].epsilon, states[step + 1].epsilon];
      if (after > before) row[COLUMNS.logError] = Math.log(before + share * (after - before) + Number.MIN_VALUE);
      row[COLUMNS.errorRatio] = time ? errorRatioAt(solution, step, time) : 1;

      this.means[index] ??= new Float64Array(row.length);
      this.squares[index] ??= new Float64Array(row.length);
      const [means, squares] = [this.means[index], this.squares[index]];
      for (const [column, value] of row.entries()) {
        const deviation = value - means[column];
        means[column] += deviation / this.count;
        squares[column] += deviation * (value - means[column]);
      }
    }
  }

  /** The variance of a mean. */
  variance(index: number, column: number): number {
    return this.squares[index][column] / (this.count * (this.count - 1));
  }
}

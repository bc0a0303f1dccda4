// Independent solutions at one resolution, read at the output times: their means, and the variances of those means.
import { bisectLeft } from "d3-array";
import { clamp, highest, vector } from "../../lib/arrays.js";
import { nodesAround, weightsAt } from "../../lib/interpolation.js";
import type { Overlaps } from "../model/overlaps.js";
import type { Solution } from "./solve.js";

/** The places in a row of ln ε_g and of the training error over the error on new examples. The overlaps follow. */
export const COLUMNS = { logError: 0, errorRatio: 1, overlaps: 2 };

/** The error ratio is noisy, so it is read from a line through the steps near a time: within so many, or this share of it. */
const WINDOW = { steps: 2.2, share: 0.04 };
/** Where ε_g changes by more than this factor over three steps, as it does from 0, its logarithm is not smooth. */
const SMOOTH = 4;
/** ε_g falls exponentially if it has lost this factor since this share of the time. A power law loses less. */
const FALLING = { factor: 2, since: 0.75 };

/** The nodes of a cubic. */
const CUBIC = 4;

/** The row at a time within a step, from the cubic through the rows of the states around it. */
function rowAt(rows: Float64Array[], ends: number[], step: number, time: number): Float64Array {
  const weights = weightsAt(nodesAround(ends, step, CUBIC), time);
  const near = nodesAround(rows, step, CUBIC);
  const base = rows[step];
  const row = base.slice();
  let [epsilon, least, most] = [0, Number.POSITIVE_INFINITY, 0];
  for (let node = 0; node < near.length; node++) {
    const weight = weights[node];
    for (let column = 0; column < row.length; column++) row[column] += weight * (near[node][column] - base[column]);
    const error = Math.exp(near[node][COLUMNS.logError]);
    epsilon += weight * error;
    least = Math.min(least, error);
    most = Math.max(most, error);
  }
  if (!(most < SMOOTH * least)) row[COLUMNS.logError] = Math.log(Math.max(least, epsilon));
  return row;
}

function errorRatioAt(errorRatios: Float64Array, ends: number[], step: number, time: number): number {
  const usual = Math.max(WINDOW.steps * (ends[step + 1] - ends[step]), WINDOW.share * time);
  // A line through one side alone is far noisier, so at the curve's end it reaches three times as far back.
  const reach = usual + 2 * Math.max(0, time + usual - ends[ends.length - 1]);
  let [total, sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0, 0];
  for (let s = Math.max(0, bisectLeft(ends, time - reach) - 1); s < errorRatios.length && ends[s] < time + reach; s++) {
    const x = ((ends[s] + ends[s + 1]) / 2 - time) / reach;
    const weight = (ends[s + 1] - ends[s]) * Math.max(0, 1 - Math.abs(x));
    total += weight;
    sumX += weight * x;
    sumY += weight * errorRatios[s];
    sumXX += weight * x * x;
    sumXY += weight * x * errorRatios[s];
  }
  const spread = total * sumXX - sumX * sumX;
  return spread > 1e-4 * total ** 2 ? (sumY * sumXX - sumX * sumXY) / spread : sumY / total;
}

/**
 * The sum over the steps up to `last` of the squared relative fall of ε_g. An error of a step shifts the curve in time,
 * so a fall that was faster than the one `since` an earlier step counts less, in that ratio.
 */
function squaredFallsBy(states: Solution["states"], since: number, last: number): number {
  const rate = Math.log(states[since].epsilon / states[last].epsilon) / (states[last].time - states[since].time);
  let total = 0;
  for (let step = 1; step <= last; step++) {
    const fall = 1 - states[step].epsilon / states[step - 1].epsilon;
    if (fall > 0 && rate > 0) total += fall * Math.min(fall, rate * (states[step].time - states[step - 1].time));
  }
  return total;
}

/** By Student's law, so many solutions count as these few, since they tell their own scatter only roughly. */
export const worth = (count: number): number => (count * (count - 3)) / (count - 1);

/** The fewest solutions that are worth so many. */
export const countFor = (wanted: number): number => Math.ceil((wanted + 3 + Math.sqrt((wanted + 1) ** 2 + 8)) / 2);

export class Tally {
  count = 0;
  /** The earliest time at which a solution's ε_g was lost in rounding. */
  lostAt = Number.POSITIVE_INFINITY;
  largestError = 0;
  /** At each time, `squaredFallsBy` of the first solution. */
  readonly squaredFalls: number[] = [];
  /** At each time, whether ε_g falls exponentially in the first solution. */
  readonly isFalling: boolean[] = [];
  /** A row for each time. */
  readonly means: Float64Array[] = [];
  private readonly squares: Float64Array[] = [];
  private start: ArrayLike<number> = [];

  constructor(
    private readonly times: number[],
    private readonly overlapsOf: (state: Overlaps) => number[],
  ) {}

  add({ states, errorRatios, lostAt }: Solution): void {
    const ends = vector(states.length, (step) => states[step].time);
    const ratios = Float64Array.from(errorRatios);
    // An error in the rate of convergence multiplies ε_g, so it is the logarithm that scatters evenly.
    const rows = states.map(
      (state) => new Float64Array([Math.log(state.epsilon + Number.MIN_VALUE), 0, ...this.overlapsOf(state)]),
    );
    this.lostAt = Math.min(this.lostAt, lostAt);
    this.largestError = highest([this.largestError, ...states.map(({ epsilon }) => epsilon)]);
    this.start = rows[0];
    this.count++;
    const squaredFalls: number[] = [];
    for (let index = 0; index < this.times.length; index++) {
      const time = Math.min(this.times[index], ends[ends.length - 1]);
      const step = clamp(bisectLeft(ends, time) - 1, 0, ends.length - 2);
      if (this.count === 1) {
        const since = Math.max(0, bisectLeft(ends, FALLING.since * time) - 1);
        squaredFalls[step] ??= squaredFallsBy(states, since, step + 1);
        this.squaredFalls[index] = time && squaredFalls[step];
        this.isFalling[index] = states[since].epsilon > FALLING.factor * states[step + 1].epsilon;
      }
      const row = rowAt(rows, ends, step, time);
      row[COLUMNS.errorRatio] = time ? errorRatioAt(ratios, ends, step, time) : 1;
      this.addRow(index, row);
    }
  }

  private addRow(index: number, row: Float64Array): void {
    this.means[index] ??= new Float64Array(row.length);
    this.squares[index] ??= new Float64Array(row.length);
    const [means, squares] = [this.means[index], this.squares[index]];
    for (let column = 0; column < row.length; column++) {
      const deviation = row[column] - means[column];
      means[column] += deviation / this.count;
      squares[column] += deviation * (row[column] - means[column]);
    }
  }

  /** How far a mean is from the start. For ε_g, it is a share of the larger one. */
  change(index: number, column: number): number {
    const distance = Math.abs(this.means[index][column] - this.start[column]);
    return column === COLUMNS.logError ? -Math.expm1(-distance) : distance;
  }

  /** The variance of a mean. */
  variance(index: number, column: number): number {
    return this.squares[index][column] / ((this.count - 1) * worth(this.count));
  }
}

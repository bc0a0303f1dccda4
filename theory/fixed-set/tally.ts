// Independent solutions at one resolution, read at the output times: their means, and the variances of those means.
import { bisectLeft } from "d3-array";
import { clamp, highest, lastOf, lowest, tabulate } from "../../lib/arrays.js";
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

/** The states around a step, each with its weight in the cubic through them. */
function cubicWeights(ends: number[], step: number, time: number): [index: number, weight: number][] {
  const count = Math.min(4, ends.length);
  const nodes = tabulate(count, (i) => clamp(step - 1, 0, ends.length - count) + i);
  const factor = (node: number, other: number): number =>
    other === node ? 1 : (time - ends[other]) / (ends[node] - ends[other]);
  return nodes.map((node) => [node, nodes.reduce((weight, other) => weight * factor(node, other), 1)]);
}

function errorRatioAt({ errorRatios }: Solution, ends: number[], step: number, time: number): number {
  const usual = Math.max(WINDOW.steps * (ends[step + 1] - ends[step]), WINDOW.share * time);
  // A line through one side alone is far noisier, so at the curve's end it reaches three times as far back.
  const reach = usual + 2 * Math.max(0, time + usual - lastOf(ends));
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
    const squaredFalls: number[] = [];
    for (const [index, wanted] of this.times.entries()) {
      const time = Math.min(wanted, lastOf(ends));
      const step = clamp(bisectLeft(ends, time) - 1, 0, ends.length - 2);
      if (this.count === 1) {
        const since = Math.max(0, bisectLeft(ends, FALLING.since * time) - 1);
        squaredFalls[step] ??= squaredFallsBy(states, since, step + 1);
        this.squaredFalls[index] = time && squaredFalls[step];
        this.isFalling[index] = states[since].epsilon > FALLING.factor * states[step + 1].epsilon;
      }
      const weights = cubicWeights(ends, step, time);
      const interpolated = (value: (index: number) => number): number =>
        weights.reduce((total, [index, weight]) => total + weight * (value(index) - value(step)), value(step));
      const row = rows[step].map((_, column) => interpolated((index) => rows[index][column]));
      const errors = weights.map(([index]) => states[index].epsilon);
      if (!(highest(errors) < SMOOTH * lowest(errors))) {
        const epsilon = Math.max(
          lowest(errors),
          interpolated((index) => states[index].epsilon),
        );
        row[COLUMNS.logError] = Math.log(epsilon + Number.MIN_VALUE);
      }
      row[COLUMNS.errorRatio] = time ? errorRatioAt(solution, ends, step, time) : 1;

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
    return this.squares[index][column] / ((this.count - 1) * worth(this.count));
  }
}

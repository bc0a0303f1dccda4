// Independent solutions at one resolution give the error of sampling. As many coarser ones, with longer steps and fewer
// examples, give the error that all of them share.
import { highest, vector } from "../../lib/arrays.js";
import type { ExperimentInput } from "../experiment/schema.js";
import type { Overlaps } from "../model/overlaps.js";
import { adjusted, type Cost, checkedCost, coarser } from "./cost.js";
import type { Floats, Resolution } from "./resolution.js";
import { missedShare } from "./revisits.js";
import type { Problem, Solution } from "./solve.js";
import { COLUMNS, Tally } from "./tally.js";

export interface Request {
  input: ExperimentInput;
  times: number[];
  accuracy: number;
  seed: number;
  /** The most work at the default accuracy, if less than the usual `BUDGET`. */
  seconds?: number;
  /** The numbers of a state that are wanted. */
  overlapsOf(state: Overlaps): number[];
  onProgress?(fraction: number): void;
}

export interface Values {
  epsilon: number;
  trainingError: number;
  overlaps: number[];
}

export interface Estimate extends Values {
  standardError: Values;
  /** Twice the standard error over what the accuracy allows, for the worst of ε_g and the overlaps. */
  shortfall: number;
  /** For planning: the variance of sampling, and the square of the shared error, over the square that the accuracy allows. */
  scatter: number;
  shared: number;
  /** Whether ε_g falls exponentially, and has fallen so far that its exponent is what sampling must resolve, and whether it is lost in rounding. */
  isSmall: boolean;
  isLost: boolean;
}

/** The solutions with which to begin, and those that do from a rough accuracy on. */
const LEAST_SOLUTIONS = { usual: 8, rough: 5, from: 0.1 };
/** An error that falls exponentially is small below this share of the curve's largest. */
const SMALL_ERROR = 0.005;
/** A step in which ε_g falls by the share Δ errs by about this times pace · Δ², as the exact linear solution shows. */
const FALL_ERROR = 0.1;

/** Solutions at a resolution and at its coarser check. */
export class Ensemble {
  readonly fine: Tally;
  private readonly coarse: Tally;
  readonly check: { coarse: Resolution; factor: number };
  /** Of one solution of each kind. */
  readonly cost: Cost;
  steps = 0;
  /** Where floats have been enough for every solution. */
  private floats: Floats;

  constructor(
    private readonly problem: Problem,
    readonly request: Request,
    readonly resolution: Resolution,
  ) {
    [this.fine, this.coarse] = [0, 1].map(() => new Tally(request.times, request.overlapsOf));
    this.floats = resolution.floats;
    this.check = coarser(problem, resolution);
    this.cost = checkedCost(problem, resolution, this.check);
  }

  get leastSolutions(): number {
    return this.request.accuracy < LEAST_SOLUTIONS.from ? LEAST_SOLUTIONS.usual : LEAST_SOLUTIONS.rough;
  }

  get leastCost(): Cost {
    return { ...this.cost, seconds: this.leastSolutions * this.cost.seconds };
  }

  add([fine, coarse]: Solution[]): void {
    this.steps = fine.errorRatios.length;
    const { examples, weights } = this.floats;
    this.floats = { examples: examples && fine.floats.examples, weights: weights && fine.floats.weights };
    this.fine.add(fine);
    this.coarse.add(coarse);
  }

  /** The error that the fine solutions share, by Richardson's rule, and the variance of this estimate. */
  private bias(index: number, column: number): { bias: number; variance: number } {
    const { fine, coarse } = this;
    const excess = this.check.factor - 1;
    return {
      bias: (coarse.means[index][column] - fine.means[index][column]) / excess,
      variance: (coarse.variance(index, column) + fine.variance(index, column)) / excess ** 2,
    };
  }

  /** The error that the steps leave in ln ε_g at least. The difference of the resolutions can hide it in its noise. */
  private leastBias(index: number, column: number): number {
    return column === COLUMNS.logError ? FALL_ERROR * this.resolution.pace * this.fine.squaredFalls[index] : 0;
  }

  /** The square of the shared error, less what the noise of its estimate adds to that. */
  private squaredBias(index: number, column: number): number {
    const { bias, variance } = this.bias(index, column);
    return Math.max(this.leastBias(index, column) ** 2, bias ** 2 - variance);
  }

  /** The variance of sampling, with what the scatter cannot show. The share that is `missed` has grown evenly from 0. */
  private variance(index: number, column: number, missed: number): number {
    const size = column === COLUMNS.errorRatio ? 1 : this.fine.change(index, column) / 2;
    return this.fine.variance(index, column) + (missed * size) ** 2;
  }

  /** Half of the accuracy: relative in ε_g, and in the overlaps half of that again, in units of the largest above 1. */
  private allowedErrors(index: number): number[] {
    const means = this.fine.means[index];
    const size = highest([1, ...means.subarray(COLUMNS.overlaps).map(Math.abs)]);
    const { accuracy } = this.request;
    return [
      accuracy / 2,
      Number.POSITIVE_INFINITY,
      ...vector(means.length - COLUMNS.overlaps, () => (size * accuracy) / 4),
    ];
  }

  estimates(): Estimate[] {
    const { times } = this.request;
    const noiseError = this.problem.model.noise ** 2 / 2;
    const largest = this.fine.largestError;
    const missedAt = missedShare(this.problem, this.resolution, this.fine.count);
    return this.fine.means.map(([logError, ratio, ...overlaps], index) => {
      const missed = missedAt(times[index]);
      const errors = vector(COLUMNS.overlaps + overlaps.length, (column) =>
        Math.sqrt(this.variance(index, column, missed) + this.squaredBias(index, column)),
      );
      const isLost = times[index] >= this.fine.lostAt;
      const epsilon = Math.exp(logError) - Number.MIN_VALUE;
      const epsilonError = epsilon * (isLost ? 1 : Math.sinh(errors[COLUMNS.logError]));
      const trainingError = Math.hypot(ratio * epsilonError, errors[COLUMNS.errorRatio] * (epsilon + noiseError));
      const allowed = this.allowedErrors(index);
      const shortfall = highest(allowed.map((most, column) => errors[column] / most));
      const worst = (square: (column: number) => number): number =>
        highest(allowed.map((most, column) => square(column) / most ** 2));
      return {
        ...{ epsilon, trainingError: Math.max(0, ratio) * (epsilon + noiseError), overlaps },
        standardError: { epsilon: epsilonError, trainingError, overlaps: errors.slice(COLUMNS.overlaps) },
        shortfall: isLost ? Number.POSITIVE_INFINITY : shortfall,
        scatter: worst((column) => this.variance(index, column, missed)),
        shared: worst((column) => this.squaredBias(index, column)),
        isSmall: isLost || (this.fine.isFalling[index] && epsilon < SMALL_ERROR * largest),
        isLost,
      };
    });
  }

  /** A new ensemble with `larger` times the examples, whose steps err less by the factor `finer`. */
  changed(larger: number, finer: number, thinFrom = Number.POSITIVE_INFINITY): Ensemble {
    const { problem, request, resolution, floats } = this;
    const from = { ...resolution, floats, thinFrom };
    return new Ensemble(problem, request, adjusted(problem, from, from.pace / Math.sqrt(finer), larger * from.N));
  }
}

// Scores averaged over stretches of time, and their law under the theory.
import { highest, sum, tabulate } from "../../../lib/arrays.js";
import { mean, standardDeviation } from "../../../lib/statistics.js";
import { effectiveEta } from "../../../theory/model/parts.js";
import type { Expectation } from "./expectation.js";
import { byRank, type Scale, scalesOf } from "./scales.js";
import { startFitOf } from "./start.js";
import { ERROR, type Reader, type Summary } from "./summaries.js";

/** What the runs to be judged are like. */
export interface RunsForm {
  names: readonly string[];
  /** Given if there is one curve, which is the mean of this many runs. */
  meanOf?: number;
  /** The relative error of the values of ε_g. */
  precision?: number;
}

/** One summary over some times. */
export interface Window {
  summary: Summary;
  scales: Scale[];
  /** Under the theory, the score of a run is a standard normal. It is at most `reach`. */
  score(run: Reader): number;
  reach: number;
  /** A mean score of this size is the theory's own error, or that of the data. */
  allowance: number;
}

/** The theory's mean may be off by these many of one run's standard deviations. `biasAt` has the reasons. */
const BIAS = { solvers: 0.05, steps: 0.5 };
/** A window is this many times as long as the next shorter kind. */
const WIDENING = 3;

/**
 * The theory leaves out terms of order 1/N in a step, beside a spread of order 1/√(N·batch). They also change rates
 * by about η²/N, which adds up in time as far as the spread does.
 */
function biasAt({ models, N }: Expectation, { time, logSpread }: Scale): number {
  const [{ K, M }] = models;
  const batch = highest(models.map((model) => model.batch));
  const eta = highest(models.map((model) => effectiveEta(model) * model.v ** 2));
  const accumulated = Math.min(logSpread, eta * Math.sqrt(time / N));
  return BIAS.solvers + BIAS.steps * Math.sqrt(((K + M) * batch) / N) + accumulated;
}

/** The whole, its thirds, their thirds and so on, and the first times alone. */
function stretchesOf(scales: readonly Scale[]): Scale[][] {
  const stretches = scales.slice(0, WIDENING).map((scale) => [scale]);
  for (let count = 1; 2 * count <= scales.length; count *= WIDENING) {
    const border = (stretch: number): number => Math.round((stretch * scales.length) / count);
    stretches.push(...tabulate(count, (stretch) => scales.slice(border(stretch), border(stretch + 1))));
  }
  return stretches;
}

/** The windows of one of the `known` summaries. */
export function windowsOf(
  expectation: Expectation,
  summary: Summary,
  known: readonly Summary[],
  form: RunsForm,
): Window[] {
  const { meanOf, precision = 0 } = form;
  const [start] = expectation.points;
  // An error of ε_g at the start would enter all later values. A mean curve has no mean squares.
  const exact = [summary, ...known].filter((each) => !(precision && each === ERROR) && !(meanOf && each.isSquared));
  const fit = start.time === 0 && start.epsilonStd > 0 ? startFitOf(expectation, exact) : undefined;
  // Only a linear score of a mean is the mean of the scores.
  const usable = scalesOf(expectation, summary, fit).filter(({ isLinear }) => isLinear || !meanOf);
  return stretchesOf(usable).map((scales) => {
    const average = (each: (scale: Scale) => number): number => sum(scales.map(each)) / scales.length;
    const averages = expectation.paths.map((_, path) => average((scale) => scale.paths[path]));
    const [centre, spread] = [mean(averages), standardDeviation(averages)];
    // A run that escapes late has a high rank at every time, so an average of ranks has a long tail again.
    const standardized = scales.every(({ isLinear }) => isLinear)
      ? (value: number): number => (value - centre) / spread
      : byRank(Float64Array.from(averages).sort());
    const imprecision = summary === ERROR ? precision : 0;
    return {
      ...{ summary, scales },
      score: (run) => standardized(average((scale) => scale.score(run))),
      reach: standardized(average(({ reach }) => reach)),
      allowance: average((scale) => biasAt(expectation, scale) + imprecision * scale.size) / spread,
    };
  });
}

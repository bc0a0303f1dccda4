// The law of the observables at one time: from the Gaussian picture, from sample paths, or between such laws.
import { quantileSorted } from "d3-array";
import { highest, tabulate } from "../../lib/arrays.js";
import { normalQuantile } from "../../lib/halton.js";
import { interpolateRows } from "../../lib/interpolation.js";
import { bilinear } from "../../lib/square.js";
import { mean } from "../../lib/statistics.js";
import { SHARES } from "./crossing.js";
import type { Moments } from "./gaussian.js";
import type { Observables } from "./observables.js";
import { NODES } from "./stride.js";

/** Each list but `quantiles` has an entry for each observable, and ε_g is the first. */
export interface Law {
  time: number;
  means: number[];
  spreads: number[];
  /** The standard errors of the spreads, relative to them. */
  errors: number[];
  /** Those of ε_g, at the `SHARES`. */
  quantiles: number[];
}

/** What must be added to the law of paths: a variance for each observable, and a shift of ε_g. */
export interface Missing {
  variances: number[];
  shift: number;
}

/** A spread below this is rounding, as that of a norm on the sphere is. */
const STILL = 1e-9;
/** A missing variance is found at one or two states, and so only to about this share. */
const MISSING_ERROR = 0.025;
/** Multiples of this, less their whole parts, are evenly spread. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export function gaussianLaw(observables: Observables, moments: Moments, N: number): Law {
  const { time, epsilon, epsilonStd, V } = moments;
  const means = new Float64Array(observables.names.length);
  observables.write(moments.mean, epsilon, means, 0);
  const spreads = observables.rows(moments.gradient).map((row) => Math.sqrt(Math.max(0, bilinear(row, V, row)) / N));
  const quantiles = Object.values(SHARES).map((share) => epsilon + normalQuantile(share) * epsilonStd);
  return { time, means: [...means], spreads: spreads.with(0, epsilonStd), errors: spreads.map(() => 0), quantiles };
}

/**
 * The paths' mean of some observables that have one law, their variance, and its standard error. That has the scatter of
 * all `candidates`, and that among those of one amplitude, which shows in the differences of neighbouring paths.
 */
function momentsOf(paths: readonly Float64Array[], at: number, alike: readonly number[], candidates: number) {
  const count = paths.length;
  let [total, squares, fourths, steps, last] = [0, 0, 0, 0, 0];
  for (const path of paths) {
    let own = 0;
    for (let k = 0; k < alike.length; k++) own += path[at + alike[k]];
    total += own / alike.length;
  }
  const centre = total / count;
  for (const path of paths) {
    let square = 0;
    for (let k = 0; k < alike.length; k++) square += (path[at + alike[k]] - centre) ** 2 / alike.length;
    squares += square;
    fourths += square * square;
    if (path !== paths[0]) steps += (square - last) ** 2;
    last = square;
  }
  const [overall, within] = [Math.max(0, fourths - squares ** 2 / count), steps / 2];
  const error = Math.sqrt((overall + (candidates - 1) * within) / (candidates * count * (count - 1)));
  return { mean: centre, variance: squares / (count - 1), error };
}

/**
 * The function that gives the law of the paths at their time with an `index`. `classes` lists the observables that have
 * one law. `missingFor` sees the paths' own variances and their median ε_g.
 */
export function lawsOfPaths(
  paths: readonly Float64Array[],
  classes: readonly number[][],
  candidates: number,
): (index: number, time: number, missingFor?: (variances: number[], median: number) => Missing) => Law {
  const { length } = classes.flat();
  const classOf = tabulate(length, (a) => classes.findIndex((alike) => alike.includes(a)));
  const normals = paths.map((_, s) => normalQuantile(((s + 1) * GOLDEN) % 1));
  const sorted = new Float64Array(paths.length);
  const at = (share: number): number => quantileSorted(sorted as unknown as number[], share) as number;
  const sort = (valueAt: (s: number) => number): void => {
    for (let s = 0; s < paths.length; s++) sorted[s] = valueAt(s);
    sorted.sort();
  };

  return (index, time, missingFor) => {
    const ofClasses = classes.map((alike) => momentsOf(paths, index * length, alike, candidates));
    const moments = classOf.map((kind) => ofClasses[kind]);
    sort((s) => paths[s][index * length]);
    const [median, own] = [at(0.5), moments.map(({ variance }) => variance)];
    const { variances, shift } = missingFor?.(own, median) ?? { variances: own.map(() => 0), shift: 0 };
    if (variances[0] > 0 && median > 0)
      sort((s) => paths[s][index * length] * Math.exp((shift + Math.sqrt(variances[0]) * normals[s]) / median));
    const missing = classOf.map((kind) => mean(classes[kind].map((a) => variances[a])));
    const spreads = own.map((variance, a) => Math.sqrt(Math.max(0, variance + missing[a])));
    const errorOf = (a: number): number => Math.hypot(moments[a].error, MISSING_ERROR * missing[a]);
    return {
      ...{ time, spreads, quantiles: Object.values(SHARES).map(at) },
      means: moments.map((each, a) => each.mean + (a ? 0 : shift)),
      errors: spreads.map((spread, a) => (spread > (a ? STILL : 0) ? errorOf(a) / (2 * spread ** 2) : 0)),
    };
  };
}

/** The function that interpolates `laws`: ε_g and the spreads in their logarithms, down to the `least` that is resolved. */
export function lawBetween(laws: readonly Law[], least: number): (time: number) => Law {
  const times = laws.map(({ time }) => time);
  const { length } = laws[0].means;
  const logs = laws.map(({ means, spreads, quantiles }) =>
    [...spreads, ...quantiles, means[0]].map((value) => Math.log(Math.max(0, value) + least)),
  );
  const linear = laws.map(({ means }) => means);
  return (time) => {
    const values = interpolateRows(times, logs, time, NODES).map((log) => Math.max(0, Math.exp(log) - least));
    const around = [laws.findLast((law) => law.time <= time), laws.find((law) => law.time >= time)] as Law[];
    return {
      time,
      means: interpolateRows(times, linear, time, NODES).with(0, values[values.length - 1]),
      spreads: values.slice(0, length),
      errors: tabulate(length, (a) => highest(around.map(({ errors }) => errors[a]))),
      quantiles: values.slice(length, -1).sort((a, b) => a - b),
    };
  };
}

// Sample paths from where the Gaussian picture hands over, and their law at the output times.
import { clamp, lastOf, maxAbs, tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { createRandom } from "../../lib/random.js";
import { bilinear } from "../../lib/square.js";
import { mean } from "../../lib/statistics.js";
import { LIMITS } from "../experiment/limits.js";
import { labelsByTeacher } from "../model/matching.js";
import type { Model } from "../model/model.js";
import type { Course } from "./course.js";
import { watchCrossing } from "./crossing.js";
import { type Ensemble, type EnsembleOptions, FIRST_PATHS, followPaths } from "./ensemble.js";
import { fastModesOf } from "./fast-modes.js";
import type { Moments } from "./gaussian.js";
import { historyOf } from "./history.js";
import { type Law, lawBetween, lawsOfPaths, type Missing } from "./law.js";
import type { Observables } from "./observables.js";
import { leastError } from "./resolution.js";
import type { Strides } from "./stride.js";

export interface SampleOptions extends Omit<EnsembleOptions, "isRough"> {
  /** The Gaussian laws at the output times before the paths begin. */
  earlier: readonly Moments[];
  /** The level whose crossing is timed. `side` is 1 if runs start above it. */
  level: number;
  side: number;
  /** That of the plateau of the last stage, if it has one. */
  escapeRate?: number;
}

export interface Sample extends Pick<Ensemble, "countWithin"> {
  /** Without strides, observable a of path s at the output time j is `paths[s][j * names.length + a]`. */
  paths: Float64Array[];
  /** When each path first crosses the level. */
  crossings: number[];
  /** Whether paths specialize in different ways, so that their units were matched. */
  isMatched: boolean;
  /** The law at each output time. */
  laws: Law[];
  /** The sample after more paths have been followed, so that there are `count`. */
  extended(count: number, onPath: (done: number) => void): Sample;
}

/** In the fast modes, the two first paths nearest to the median ε_g stand for all, or one above this many variables. */
const FEW_VARIABLES = 30;
/** While the missing variances are below this share of all, they are found anew only at every few strides. */
const SLIGHT = { share: 0.01, strides: 6 };
/** Within this many spreads of the fast modes, it is they that cross a level. */
const NEAR_LEVEL = 4;
/**
 * Runs are parted by their escape while the 90% quantile of ε_g is this many times the 10% one, or an overlap spreads by
 * this share of the largest. At a small N a random start does that too, so the spread must also have `grown` by this factor.
 */
const WIDE = { error: 4, overlap: 0.05, grown: 2 };

/**
 * The function that relabels each of the paths so far by its last state, as `simulate` does, unless that would treat them
 * all alike. If it did, it gives for each path the `sources` of its observables.
 */
function matcherOf(model: Model, observables: Observables, paths: Float64Array[]): () => number[][] | undefined {
  const { length } = observables.names;
  const labels: string[] = [];
  const matched: number[][] = [];
  const sourcesOf = cached(LIMITS.runs, (key: string) => observables.sources(JSON.parse(key)));
  return () => {
    for (const path of paths.slice(labels.length))
      labels.push(JSON.stringify(labelsByTeacher(model, observables.toState(path.subarray(-length)))));
    if (labels.every((own) => own === labels[0])) return undefined;
    const old = new Float64Array(paths[0].length);
    for (const path of paths.slice(matched.length)) {
      const sources = sourcesOf(labels[matched.length]);
      old.set(path);
      for (let a = 1; a < length; a++) {
        const [sign, from] = [Math.sign(sources[a]), Math.abs(sources[a])];
        for (let at = 0; at < path.length; at += length) path[at + a] = sign * old[at + from];
      }
      matched.push(sources);
    }
    return matched;
  };
}

/** A path's state at the end of one stride, its ε_g there, and the `sources` of its observables if it was relabelled. */
interface Kept {
  y: Float64Array;
  epsilon: number;
  sources?: number[];
}

/** The function that gives what is missing at the end of each stride in turn. */
function missingOf(course: Course, observables: Observables, strides: Strides, N: number) {
  const fastModes = fastModesOf(lastOf(course.legs), strides);
  let missing: Missing = { variances: observables.names.map(() => 0), shift: 0 };
  let age = SLIGHT.strides;
  return (stride: number, kept: readonly Kept[], own: number[], median: number): Missing => {
    const isSlight = missing.variances.every((variance, a) => Math.abs(variance) <= SLIGHT.share * own[a]);
    if (!stride || (isSlight && age++ < SLIGHT.strides)) return missing;
    const nearest = kept.toSorted((a, b) => Math.abs(a.epsilon - median) - Math.abs(b.epsilon - median));
    const found = nearest.slice(0, course.size > FEW_VARIABLES ? 1 : 2).flatMap(({ y, epsilon, sources }) => {
      if (epsilon <= leastError(lastOf(course.legs).model)) return [];
      const { V, gradient, shift } = fastModes(y, stride);
      const variances = observables.rows(gradient).map((row) => bilinear(row, V, row) / N);
      return { variances: sources?.map((source) => variances[Math.abs(source)]) ?? variances, shift: shift / N };
    });
    const average = (pick: (each: Missing) => number): number => (found.length ? mean(found.map(pick)) : 0);
    missing = {
      variances: own.map((_, a) => average(({ variances }) => variances[a])),
      shift: average(({ shift }) => shift),
    };
    age = 1;
    return missing;
  };
}

/**
 * The last of n paths to escape says nothing of the runs that are later still. Those are about one in n, and thin out at
 * the escape rate, so the error that a variance has during the escape fades no faster.
 */
function allowForLateRuns(laws: Law[], escapeRate = 0): Law[] {
  if (!(escapeRate > 0)) return laws;
  let doubts = laws[0]?.spreads.map(() => 0);
  let narrowest = Number.POSITIVE_INFINITY;
  for (const [j, { time, means, spreads, errors, quantiles }] of laws.entries()) {
    const fading = Math.exp(-escapeRate * (time - (laws[j - 1]?.time ?? 0)));
    const widest = maxAbs(spreads.slice(1));
    narrowest = Math.min(narrowest, widest);
    const isEscaping =
      lastOf(quantiles) > WIDE.error * quantiles[0] ||
      widest > Math.max(WIDE.overlap * maxAbs(means.slice(1)), WIDE.grown * narrowest);
    doubts = doubts.map((doubt, a) => Math.max(fading * doubt, isEscaping ? errors[a] * spreads[a] ** 2 : 0));
    for (const [a, doubt] of doubts.entries()) errors[a] &&= clamp(doubt / spreads[a] ** 2, errors[a], 1);
  }
  return laws;
}

export function sampleOf(course: Course, observables: Observables, from: Moments, options: SampleOptions): Sample {
  const { N, seed, times: outputs, strides, earlier, level, side, escapeRate } = options;
  const { length } = observables.names;
  const { model } = lastOf(course.legs);
  const beforeStrides = outputs.filter((time) => !strides || time < strides.times[0]);
  const times = [...beforeStrides, ...(strides?.times ?? [])];
  const { least, most, seconds } = options.paths;
  const storable = Math.floor(LIMITS.resultNumbers / (times.length * length));
  const budget = { least, seconds, most: clamp(storable, least, most) };

  const paths: Float64Array[] = [];
  const crossings: { time: number }[] = [];
  const kept = tabulate(times.length - beforeStrides.length, (): Kept[] => []);
  const history = historyOf(earlier, from, N, createRandom(seed, 2));
  const ensemble = followPaths(course, from, { ...options, times, paths: budget }, (start) => {
    const values = paths[paths.push(new Float64Array(times.length * length)) - 1];
    const record = (index: number, y: Float64Array, epsilon: number): void => {
      observables.write(y, epsilon, values, index * length);
      if (paths.length <= FIRST_PATHS) kept[index - beforeStrides.length]?.push({ y: y.slice(), epsilon });
    };
    const crossing = watchCrossing(level, side);
    let next = earlier.length;
    const observe = (time: number, y: Float64Array, epsilon: number): boolean => {
      if (time === times[next]) record(next++, y, epsilon);
      crossing.see(time, epsilon);
      return true;
    };
    crossings.push(crossing);
    history(start, record);
    observe(from.time, start, course.legs[from.leg].error(start));
    return observe;
  });

  const match = matcherOf(model, observables, paths);
  // What strides miss rests on the first paths alone, so it is found once for each way of labelling them.
  const missingsOf = cached(1, (_isMatched: boolean): Missing[] => []);
  let nearLevel = 0;
  const stridedLaws = (plan: Strides, lawOf: ReturnType<typeof lawsOfPaths>, sources?: number[][]): Law[] => {
    const [missingAt, missings] = [missingOf(course, observables, plan, N), missingsOf(Boolean(sources))];
    const laws = plan.times.map((time, stride) =>
      lawOf(beforeStrides.length + stride, time, (own, median) => {
        const states = kept[stride].map((state, s) => ({ ...state, sources: sources?.[s] }));
        missings[stride] ??= missingAt(stride, states, own, median);
        if ((median - level) ** 2 < NEAR_LEVEL ** 2 * missings[stride].variances[0]) nearLevel++;
        return missings[stride];
      }),
    );
    return outputs.slice(beforeStrides.length).map(lawBetween(allowForLateRuns(laws, escapeRate), leastError(model)));
  };
  const current = (): Sample => {
    const sources = match();
    const lawOf = lawsOfPaths(paths, observables.classes, ensemble.candidates);
    const early = beforeStrides.map((time, index) => lawOf(index, time));
    return {
      ...{ paths, crossings: crossings.map(({ time }) => time), isMatched: Boolean(sources) },
      laws: [...allowForLateRuns(early, escapeRate), ...(strides ? stridedLaws(strides, lawOf, sources) : [])],
      countWithin: (time) => Math.min(ensemble.countWithin(time), storable),
      extended(count, onPath) {
        ensemble.extend(count, onPath);
        return current();
      },
    };
  };
  const sample = current();
  return nearLevel > 1 ? sampleOf(course, observables, from, { ...options, strides: undefined }) : sample;
}

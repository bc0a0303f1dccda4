// A run as the theory of fluctuations sees it: one set of variables throughout, and the ODEs and the noise of each stage.
import { distinct, lastOf, linspace, matrix, rising, tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { reduceSystem, type Substitution } from "../../lib/ode/reduced.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Averages, Fields } from "../activations/activation.js";
import { SCHEDULED_KEYS } from "../experiment/rule-keys.js";
import type { Experiment } from "../experiment/schema.js";
import { type Model, teacherOverlaps } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { rateOf, type Stage } from "../model/stages.js";
import { drawnNorm, initialOverlaps, isRandomStart } from "../model/start.js";
import { generalChart } from "../online/general-chart.js";
import { movingBlocks } from "../rule/rule.js";
import type { Term } from "../rule/term.js";
import { type Layout, layoutOf, tiesOf } from "./layout.js";
import { factorInPlace, type Noise, noiseOf, normKeeper } from "./noise.js";

/** One stage. */
export interface Leg {
  from: number;
  to: number;
  model: Model;
  system: OdeSystem;
  /** The ODEs and ε_g with other averages. */
  withAverages(averages: Averages): Pick<Leg, "system" | "error">;
  noise: Noise;
  error(y: Float64Array): number;
  /** The variables that a new output layer sets at `from`, with their values. */
  resets: [place: number, value: number][];
  /** Times up to `to`, between which no rate changes much. */
  stops: number[];
}

export interface Course {
  legs: Leg[];
  size: number;
  /** The mean start. A random one adds to it each of `scatter` times a standard normal number over √N. */
  start: Float64Array;
  scatter: Float64Array[];
  decode(y: Float64Array): Overlaps;
}

/** Between two stops a rate changes by at most this share of itself, or of `FAINT` times its peak. */
const RATE_STEP = 0.08;
const FAINT = 1e-4;
/** A schedule is first looked at in this many pieces, and a jump is found to within this share of the time. */
const PIECES = 64;
const SHARPEST = 1e-9;

function stopsOf({ from, to, model }: Stage): number[] {
  const keys = SCHEDULED_KEYS.filter((key) => model.schedules?.[key]);
  const isChanged = (a: number, b: number): boolean =>
    keys.some((key) => {
      const [before, after] = [a, b].map(rateOf(model, key));
      return Math.abs(after - before) > RATE_STEP * Math.max(before, after, FAINT * model[key]);
    });
  const within = (a: number, b: number): number[] =>
    b - a > SHARPEST * to && isChanged(a, b) ? [...within(a, (a + b) / 2), ...within((a + b) / 2, b)] : [b];
  const breaks = keys.flatMap((key) => model.schedules?.[key]?.breaks ?? []);
  const edges = rising([...linspace(from, to, keys.length ? PIECES + 1 : 2), ...breaks]);
  const fine = edges.slice(1).flatMap((edge, j) => within(edges[j], edge));
  let kept = from;
  return fine.filter((time, j) => {
    const isNeeded = time === to || breaks.includes(time) || isChanged(kept, fine[j + 1] ?? time);
    if (isNeeded) kept = time;
    return isNeeded;
  });
}

/**
 * A step adds δ_i δ_k |ξ|²/N² to Q, and |ξ|² grows with the fields. By Stein's lemma that is the η² term at fields whose
 * covariance is larger by 2/N. The shift of the mean is of the same order, and near the critical η this is most of it.
 */
function atDimension(model: Model, N: number): Model {
  const { averages } = model;
  const widenedOf = cached(4, (fields: Fields): Fields => ({ ...fields, sigma: fields.sigma.slice() }));
  const fourPoint: Averages["fourPoint"] = (fields, out) => {
    const widened = widenedOf(fields);
    for (let at = 0; at < fields.sigma.length; at++) widened.sigma[at] = (1 + 2 / N) * fields.sigma[at];
    widened.tolerance = fields.tolerance;
    averages.fourPoint(widened, out);
  };
  return { ...model, averages: { ...averages, fourPoint } };
}

/** Makes a block a variable in all stages if it changes in any, since it then differs from run to run. */
function keepingVariables(stages: readonly Stage[]): (model: Model) => Model {
  const moves = distinct(
    stages.flatMap(({ model, head }) => [...movingBlocks(model), ...(head === undefined ? [] : ["v" as const])]),
  );
  const idle: Term = { isIn: () => true, moves, restsAtTeacher: () => true, general: () => ({ addRate() {} }) };
  return (model) => (movingBlocks(model).length === moves.length ? model : { ...model, ownTerms: [idle] });
}

/** For each student, the first that is the same. SGD gives those the same steps, so not even its noise parts them. */
function twinsOf(start: Overlaps, stages: readonly Stage[]): number[] {
  const { Q, R, v, bias, parts } = start;
  const heads = stages.map(({ head }) => head).filter(Array.isArray);
  const marks = Q.map((row, i) =>
    String([row, R[i], parts?.map((part) => [part.Q[i], part.R[i]]), v[i], bias?.[i], heads.map((head) => head[i])]),
  );
  return marks.map((mark) => marks.indexOf(mark));
}

/** The independent ways in which the overlaps of random weights scatter. Each part has a `fraction` of the dimensions. */
function scatterOf(model: Model, layout: Layout, start: Float64Array, norm: number | undefined): Float64Array[] {
  const { K, M, size, unit, parts } = layout;
  const Q0 = norm ?? 1;
  const teachers = Float64Array.from(teacherOverlaps(model).flat());
  factorInPlace(teachers, M);
  const ways: Float64Array[] = [];
  const newWay = (): Float64Array => ways[ways.push(new Float64Array(size)) - 1];
  for (const { fraction, Q, R } of parts) {
    for (let i = 0; i < K; i++) {
      for (let l = 0; l < M; l++) {
        const way = newWay();
        for (let n = l; n < M; n++) way[R[i][n]] = unit * Math.sqrt(Q0 / fraction) * teachers[n * M + l];
      }
      for (let k = i; k < K; k++) newWay()[Q[i][k]] = unit * Q0 * Math.sqrt((i === k ? 2 : 1) / fraction);
    }
  }
  const keepNorms = normKeeper(layout);
  if (norm !== undefined) for (const way of ways) keepNorms(start, way);
  return ways;
}

/** The start, or the mean of random ones. */
export function meanStart(experiment: Experiment, model: Model): Overlaps {
  const drawn = initialOverlaps(experiment, model);
  if (!isRandomStart(experiment.init)) return drawn;
  const { K, M } = model;
  const norm = drawnNorm(experiment.init, model) ?? 1;
  const { v, bias } = drawn;
  return { Q: matrix(K, K, (i, k) => (i === k ? norm : 0)), R: matrix(K, M, () => 0), v, ...(bias && { bias }) };
}

export function courseOf(experiment: Experiment, allStages: readonly Stage[], N: number): Course {
  const stages = allStages.filter(({ from, to }, index) => to > from || index === 0 || from < lastOf(allStages).to);
  const widen = keepingVariables(stages);
  const first = widen(stages[0].model);
  const layout = layoutOf(first);
  const state = meanStart(experiment, stages[0].model);
  const whole = generalChart(first, state);
  const ties = tiesOf(layout, twinsOf(state, stages));
  // The ties name the variables of all parts, so the system is taken as a whole.
  const tied = (system: OdeSystem): Substitution => reduceSystem({ ...system, parts: undefined }, ties);
  const { toInner, toOuter, system } = tied(whole.system);
  const start = whole.encode(state);
  const places = Array.from(toInner(start.map((_, j) => j)));

  const legs = stages.map((stage): Leg => {
    const { from, to, head } = stage;
    const finite = atDimension(stage.model, N);
    const model = widen(finite);
    const withAverages: Leg["withAverages"] = (averages) => {
      const chart = generalChart({ ...model, averages }, state);
      return { system: tied(chart.system).system, error: (y) => chart.error(chart.decode(toOuter(y), true)) };
    };
    const noise = noiseOf(model, layout, state);
    const heads = head === undefined ? [] : tabulate(model.K, (i) => (Array.isArray(head) ? head[i] : head));
    return {
      ...{ from, to, model: finite, stops: stopsOf(stage) },
      ...withAverages(model.averages),
      withAverages,
      noise: {
        dimension: noise.dimension,
        moveTo: (y, time) => noise.moveTo(toOuter(y), time),
        example: (normals) => toInner(noise.example(normals)),
      },
      resets: heads.map((weight, i) => [places.indexOf(ties.leader[layout.v[i]]), weight]),
    };
  });
  const { init } = experiment;
  return {
    legs,
    size: system.size,
    start: toInner(start),
    scatter: isRandomStart(init) ? scatterOf(first, layout, start, drawnNorm(init, first)) : [],
    decode: (y) => whole.decode(toOuter(y), true),
  };
}

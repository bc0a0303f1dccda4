import { type Matrix, matrix, maxAbs, vector } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { directionalDerivative, type Estimate } from "../../lib/derivative.js";
import type { Model } from "../model/model.js";
import { type Chart, hasKinks } from "./chart.js";

/** The longest finite-difference step, in units of the scales, and how much further it leads inward. */
const STEP = 2e-3;
const INWARD = 6;
/** How many steps a rough block takes: the fewest that show their own error, for three digits, and then for about eight. */
const ROUGH_LEVELS = [2, 5];

/** A part of the Jacobian, and an estimate of the error of its entries. */
export interface Block {
  matrix: Matrix;
  error: number;
}

/** Whether a rough block already answers the question, so that it need not be refined. */
type Suffices = (rough: Block) => boolean;

/** A mode: how it displaces a fixed point, and how to read its amplitude from a displacement. */
export interface Mode<State> {
  shift: State;
  read(shift: State): number;
}

/**
 * Differences of the flow at `y`. `block` gives `observe`(J x) for each direction x, as columns, for a linear `observe`.
 * Fixed points lie on the edge of the valid covariances, so each difference also steps inward, and the inward part is
 * subtracted. All blocks share the rates along that inward path.
 */
function differencesAt<State, Rate>(
  model: Model,
  chart: Chart<State>,
  y: Float64Array,
  keep: (rate: Float64Array) => Rate,
) {
  const [scale, trial, rate] = [y.slice(), y.slice(), y.slice()];
  chart.system.measure(y, scale, rate);
  const centre = chart.encode(chart.centre(chart.decode(y)));
  const rateAlong = (x: ArrayLike<number>, length: number) =>
    cached(Number.POSITIVE_INFINITY, (fraction: number): Rate => {
      for (let i = 0; i < y.length; i++)
        trial[i] = y[i] + fraction * STEP * (x[i] / length + INWARD * (centre[i] - y[i]));
      chart.system.flow(trial, rate);
      return keep(rate);
    });
  const inward = rateAlong(new Float64Array(y.length), 1);

  const block = (directions: ArrayLike<number>[], observe: (rate: Rate) => number[], suffices?: Suffices): Block => {
    const here = observe(inward(0));
    const lengths = directions.map((x) => maxAbs(vector(y.length, (i) => x[i] / scale[i])));
    const paths = directions.map((x, j) => rateAlong(x, lengths[j]));
    const slope = (rateAt: (fraction: number) => Rate, levels?: number): Estimate =>
      directionalDerivative(
        (fraction) => observe(rateAt(fraction)).map((value, i) => (value - here[i]) / STEP),
        hasKinks(model) ? 2 : 1,
        levels,
      );
    const estimate = (levels?: number): Block => {
      const base = slope(inward, levels);
      const columns = paths.map((path) => slope(path, levels));
      return {
        matrix: matrix(here.length, columns.length, (i, j) => lengths[j] * (columns[j].value[i] - base.value[i])),
        error: maxAbs(columns.map(({ error }, j) => lengths[j] * (error + base.error))),
      };
    };
    if (!suffices) return estimate();
    for (const levels of ROUGH_LEVELS) {
      const rough = estimate(levels);
      if (suffices(rough)) return rough;
    }
    return estimate();
  };
  return { scale, block };
}

/** The whole Jacobian at `y`, in units of `scale`. */
export function jacobianAt<State>(model: Model, chart: Chart<State>, y: Float64Array): Block & { scale: Float64Array } {
  const n = y.length;
  const { scale, block } = differencesAt(model, chart, y, (rate) => rate.slice());
  const axes = matrix(n, n, (j, i) => (i === j ? scale[i] : 0));
  return { ...block(axes, (rate) => vector(n, (i) => rate[i] / scale[i])), scale };
}

/** The function that restricts the Jacobian at a fixed point to modes which it maps among themselves. */
export function blocksAt<State>(
  model: Model,
  chart: Chart<State>,
  point: State,
): (modes: Mode<State>[], suffices?: Suffices) => Block {
  const { block } = differencesAt(model, chart, chart.encode(point), chart.decode);
  return (modes, suffices) =>
    block(
      modes.map(({ shift }) => chart.encode(shift)),
      (rate) => modes.map(({ read }) => read(rate)),
      suffices,
    );
}

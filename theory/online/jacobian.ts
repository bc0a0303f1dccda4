import { matrix, maxAbs, vector } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { probeMatrix } from "../../lib/coupled/matrix.js";
import { eachAlone, mixParts, type Parts, placeAlone } from "../../lib/coupled/parts.js";
import { directionalDerivative, type Estimate } from "../../lib/derivative.js";
import { scaledSize } from "../../lib/ode/stiffness.js";
import type { Model } from "../model/model.js";
import { holdsNorms } from "../rule/rule.js";
import type { Block, CoupledBlock, DenseBlock } from "./block.js";
import { type Chart, hasKinks, isInDomain } from "./chart.js";
import type { State as AnyState } from "./route.js";

/** The longest finite-difference step, in units of the scales, and how much further it leads inward. */
const STEP = 2e-3;
const INWARD = 6;
/**
 * A kink makes the flow singular at the edge of the valid covariances, and steps that are longer than the way there
 * extrapolate to the wrong limit. So a point that is at least `least` inside takes central differences, over a `share` of it.
 */
const ROOM = { least: 1e-7, share: 0.25 };
/** How many steps a rough block takes: the fewest that show their own error, for three digits, and then for about eight. */
const ROUGH_LEVELS = [2, 5];

/** Whether a rough block already answers the question, so that it need not be refined. */
type Suffices = (rough: DenseBlock) => boolean;

/** A mode: how it displaces a fixed point, and how to read its amplitude from a displacement. */
export interface Mode<State> {
  shift: State;
  read(shift: State): number;
}

/**
 * Differences of the flow at `y`. `block` gives `observe`(J x) for each direction x, as columns, for a linear `observe`.
 * Most fixed points lie on the edge of the valid covariances, so each difference also steps inward, and the inward part
 * is subtracted. All blocks share the rates along that inward path.
 */
function differencesAt<State extends AnyState, Rate>(
  model: Model,
  chart: Chart<State>,
  y: Float64Array,
  keep: (rate: Float64Array) => Rate,
) {
  const [scale, trial, rate] = [y.slice(), y.slice(), y.slice()];
  chart.system.measure(y, scale, rate);
  const centre = chart.encode(chart.centre(chart.decode(y)));
  const moveBy = (step: number, x: ArrayLike<number>, inward: number): Float64Array => {
    for (let i = 0; i < y.length; i++) trial[i] = y[i] + step * (x[i] + inward * (centre[i] - y[i]));
    return trial;
  };
  const rateAlong = (x: ArrayLike<number>, inward: number) =>
    cached(Number.POSITIVE_INFINITY, (step: number): Rate => {
      chart.system.flow(moveBy(step, x, inward), rate);
      return keep(rate);
    });
  const nowhere = new Float64Array(y.length);
  const inwardPath = rateAlong(nowhere, INWARD);
  const isValid = (at: Float64Array): boolean => isInDomain(model, chart.decode(at, true));
  const isInside = hasKinks(model) && isValid(moveBy(ROOM.least, nowhere, -1));
  /** The longest central step along x, or 0 if there is no room for one. */
  const centralStep = (x: number[]): number => {
    for (let way = STEP / ROOM.share; isInside && way >= ROOM.least; way /= 2)
      if (isValid(moveBy(way, x, 0)) && isValid(moveBy(-way, x, 0))) return ROOM.share * way;
    return 0;
  };

  const block = (
    directions: ArrayLike<number>[],
    observe: (rate: Rate) => number[],
    suffices?: Suffices,
  ): DenseBlock => {
    const here = observe(inwardPath(0));
    const quotient = (to: number[], from: number[], step: number): number[] =>
      vector(to.length, (i) => (to[i] - from[i]) / step);
    const oneSided = (rateAt: (step: number) => Rate, levels?: number): Estimate =>
      directionalDerivative(
        (fraction) => quotient(observe(rateAt(fraction * STEP)), here, STEP),
        hasKinks(model) ? 2 : 1,
        levels,
      );
    const central = (rateAt: (step: number) => Rate, step: number, levels?: number): Estimate => {
      const change = (fraction: number): number[] =>
        quotient(observe(rateAt(fraction * step)), observe(rateAt(-fraction * step)), 2 * step);
      return directionalDerivative(change, 0.5, levels);
    };
    const lengths = directions.map((x) => scaledSize(x, scale));
    const units = directions.map((x, j) => vector(y.length, (i) => x[i] / lengths[j]));
    const steps = units.map(centralStep);
    const isCentral = steps.every(Boolean);
    const paths = units.map((x) => rateAlong(x, isCentral ? 0 : INWARD));
    const estimate = (levels?: number): DenseBlock => {
      const base = isCentral ? { value: here.map(() => 0), error: 0 } : oneSided(inwardPath, levels);
      const columns = paths.map((path, j) => (isCentral ? central(path, steps[j], levels) : oneSided(path, levels)));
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

/** Modes in the variables of one part and the lists: the direction of each, and the weights that read its amplitude. */
interface Axis {
  shift: Float64Array;
  read: Float64Array;
}

/** The vector with the variables `alone` in every part. */
const inAllParts = ({ system }: Chart<unknown>, alone: Float64Array): Float64Array =>
  new Float64Array(system.size).map((_, j) => alone[placeAlone(system.parts, j)]);

/** The function that restricts the Jacobian at `y` to some axes, which each part of the input has for itself. */
function coupledBlocksAt<State extends AnyState>(
  model: Model,
  chart: Chart<State>,
  whole: Parts,
  y: Float64Array,
): (axes: Axis[]) => CoupledBlock {
  const { block } = differencesAt(model, chart, y, (rate) => rate.slice());
  const { count, size } = whole;
  return (axes) => {
    const isOwn = ({ shift }: Axis): boolean => shift.subarray(0, size).some(Boolean);
    const own = axes.filter(isOwn);
    // Where each amplitude's variables are in y, relative to their places in its axis.
    const amplitudes = [
      ...vector(count, (j) => j * size).flatMap((offset) => own.map((axis) => ({ axis, offset, from: 0, to: size }))),
      ...axes
        .filter((axis) => !isOwn(axis))
        .map((axis) => ({ axis, offset: (count - 1) * size, from: size, to: axis.read.length })),
    ];
    const observe = (rate: Float64Array): number[] =>
      vector(amplitudes.length, (at) => {
        const { axis, offset, from, to } = amplitudes[at];
        let total = 0;
        for (let i = from; i < to; i++) total += axis.read[i] * rate[offset + i];
        return total;
      });
    const parts = { ...whole, size: own.length };
    let error = 0;
    const coupled = probeMatrix(parts, amplitudes.length, (x) => {
      const direction = new Float64Array(y.length);
      for (const [at, { axis, offset, from, to }] of amplitudes.entries())
        if (x[at]) for (let i = from; i < to; i++) direction[offset + i] += x[at] * axis.shift[i];
      const column = block([direction], observe);
      error = Math.max(error, column.error);
      return column.matrix.map(([entry]) => entry);
    });
    const norms = holdsNorms(model)
      ? own.map(({ shift }) => chart.norms(chart.decode(inAllParts(chart, shift), true)))
      : [];
    const held = (norms[0] ?? [])
      .map((_, unit) => norms.map((each) => each[unit]))
      .filter((norm) => norm.some(Boolean));
    return { coupled, error, parts, held };
  };
}

/** The Jacobian of all the variables at `y`, in units of their scales. */
export function wholeBlock<State extends AnyState>(model: Model, chart: Chart<State>, y: Float64Array): Block {
  const { parts } = chart.system;
  if (!parts) return jacobianAt(model, chart, y);
  const scales = y.slice();
  chart.system.measure(y, scales, y.slice());
  const scale = mixParts(scales, parts.size, parts.weights[0], eachAlone(parts, y)[0]);
  const unit = (i: number, length: number): Float64Array => scale.map((_, k) => (k === i ? length : 0));
  return coupledBlocksAt(
    model,
    chart,
    parts,
    y,
  )(Array.from(scale, (size, i) => ({ shift: unit(i, size), read: unit(i, 1 / size) })));
}

/** The whole Jacobian at `y`, in units of `scale`. */
export function jacobianAt<State extends AnyState>(
  model: Model,
  chart: Chart<State>,
  y: Float64Array,
): DenseBlock & { scale: Float64Array } {
  const n = y.length;
  const { scale, block } = differencesAt(model, chart, y, (rate) => rate.slice());
  const axes = matrix(n, n, (j, i) => (i === j ? scale[i] : 0));
  return { ...block(axes, (rate) => vector(n, (i) => rate[i] / scale[i])), scale };
}

/** The function that restricts the Jacobian at a fixed point to modes which it maps among themselves. */
export function blocksAt<State extends AnyState>(
  model: Model,
  chart: Chart<State>,
  point: State,
): (modes: Mode<State>[], suffices?: Suffices) => Block {
  const { parts } = chart.system;
  if (parts) {
    const blockOf = coupledBlocksAt(model, chart, parts, chart.encode(point));
    const aloneOf = (state: State): Float64Array => eachAlone(parts, chart.encode(state))[0];
    const alone = aloneOf(point);
    const units = Array.from(alone, (_, i) =>
      chart.decode(
        inAllParts(
          chart,
          alone.map((_, k) => Number(k === i)),
        ),
        true,
      ),
    );
    return (modes) =>
      blockOf(modes.map(({ shift, read }) => ({ shift: aloneOf(shift), read: Float64Array.from(units, read) })));
  }
  const { block } = differencesAt(model, chart, chart.encode(point), chart.decode);
  return (modes, suffices) =>
    block(
      modes.map(({ shift }) => chart.encode(shift)),
      (rate) => vector(modes.length, (j) => modes[j].read(rate)),
      suffices,
    );
}

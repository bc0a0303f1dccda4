import { cholesky } from "../../lib/cholesky.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { type Overlaps, type SymmetricOverlaps, teacherFirstCovariance } from "../model/overlaps.js";
import { evenState } from "../model/parts.js";
import { isRealizable, type UniformModel } from "../model/start.js";
import { holdsNorms } from "../rule/rule.js";

/** The on-line ODEs in one choice of variables `y`, with the way between those and the order parameters. */
export interface Chart<State> {
  system: OdeSystem;
  encode(state: State): Float64Array;
  /** A brief state lacks its `parts`. */
  decode(y: Float64Array, isBrief?: boolean): State;
  /** ε_g. */
  error(state: State): number;
  /** The same from the variables, if that is faster than by their state. */
  errorAt?(y: Float64Array): number;
  /** Each unit's Q_ii. */
  norms(state: State): number[];
  /** The state with the same norms and no overlaps. The straight way there stays among valid covariances. */
  centre(state: State): State;
  /** Lets the η² term err by this share of itself from now on. See `flow-error.ts`. */
  tolerate?(share: number): void;
}

export const hasKinks = ({ student }: Model): boolean => student.kinks.length > 0;

/** A covariance may be this far from a valid one by rounding. */
const EDGE = 1e-13;

/** Whether the fields have a valid covariance. With a kink, the flow outside is not the continuation of that inside. */
export function isInDomain(model: Model, point: SymmetricOverlaps | Overlaps): boolean {
  const state = evenState(model, point);
  return "S" in state
    ? isRealizable(model as UniformModel, state, EDGE)
    : cholesky(teacherFirstCovariance(model, state), EDGE) !== undefined;
}

/** Whether the η² term parts nearly identical students as √(Q − C), as it does with a kink. */
export const partsAsRoot = (model: Model): boolean => hasKinks(model) && model.order === "full";

/** Whether the η² term may come from a quadrature, whose rules change in steps. */
export const isRough = ({ order, averages }: Model): boolean => order === "full" && Boolean(averages.isCostly);

const hasKinkAtZero = ({ student }: Model): boolean => student.kinks.includes(0);

/** A unit with a kink at 0 has no gradient at w = 0. This much added variance gives it one, and changes nothing else. */
const LEAST_VARIANCE = 1e-22;

/** What the averages add to each student's Q_ii. */
export const addedVariance = (model: Model): number => (hasKinkAtZero(model) ? LEAST_VARIANCE : 0);

/**
 * The size against which errors in a unit's overlaps count, from its Q_ii. A sphere makes even a short vector's direction
 * matter, and so does a kink that its bias leaves within reach.
 */
export function normScaleOf(model: Model): (Q: number, bias: number) => number {
  const added = addedVariance(model);
  if (holdsNorms(model)) return (Q) => Math.abs(Q) + added;
  return (Q, bias) => Math.max(Math.abs(Q) + added, added ? Math.min(bias * bias, 1) : 1);
}

/** Gives a chart's systems their centre if there is a kink, which bends the flow sharply at the edge of the valid covariances. */
export function addCentre<State>(model: Model, chart: Chart<State>, ...more: OdeSystem[]): void {
  const centre = (y: Float64Array): Float64Array => chart.encode(chart.centre(chart.decode(y)));
  if (hasKinks(model)) for (const system of [chart.system, ...more]) system.centre = centre;
}

import { maxAbs } from "../../lib/arrays.js";
import type { OdeSystem } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";

/** The on-line ODEs in one choice of variables `y`, with the way between those and the order parameters. */
export interface Chart<State> {
  system: OdeSystem;
  encode(state: State): Float64Array;
  decode(y: Float64Array): State;
  /** ε_g. */
  error(state: State): number;
  /** Each unit's Q_ii. */
  norms(state: State): number[];
  /** The state with the same norms and no overlaps. The straight way there stays among valid covariances. */
  centre(state: State): State;
}

export const hasKinks = ({ student }: Model): boolean => student.kinks.length > 0;

const hasKinkAtZero = ({ student }: Model): boolean => student.kinks.includes(0);

/** A unit with a kink at 0 has no gradient at w = 0. This much added variance gives it one, and changes nothing else. */
export const blurOf = (model: Model): number => (hasKinkAtZero(model) ? 1e-22 : 0);

/** The size against which errors in a unit's overlaps count. A kink or a sphere makes even a short vector's direction matter. */
export function normScale(model: Model, Q: number): number {
  return hasKinkAtZero(model) || model.spherical ? Math.abs(Q) + blurOf(model) : Math.max(Q, 1);
}

/** Gives a chart's systems their centre if there is a kink, which bends the flow sharply at the edge of the valid covariances. */
export function addCentre<State>(model: Model, chart: Chart<State>, ...more: OdeSystem[]): void {
  const centre = (y: Float64Array): Float64Array => chart.encode(chart.centre(chart.decode(y)));
  if (hasKinks(model)) for (const system of [chart.system, ...more]) system.centre = centre;
}

/** Counts the roughness of a numerical η² term as noise in the variables `at`, so that the solvers do not try to resolve it. */
export function addRoughness<State extends { v: number | number[] }>(
  model: Model,
  chart: Chart<State>,
  at: number[],
): void {
  const { roughness } = model.averages;
  if (!roughness || model.order !== "full") return;
  const { measure } = chart.system;
  chart.system.measure = (y, scale, noise) => {
    measure(y, scale, noise);
    const state = chart.decode(y);
    const size = roughness * (model.eta * maxAbs([state.v].flat())) ** 2 * chart.error(state);
    for (const j of at) noise[j] += size;
  };
}

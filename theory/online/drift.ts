// With a trained second layer, a homogeneous unit can trade its norm against its output weight without changing ε_g.
// The η² term slowly drives that trade, so the flow has no exact saddle. A curve then rests by the saddle of the first
// layer, at the output weights that it has for the time being.
import { sum } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import type { Model } from "../model/model.js";
import { moves } from "../rule/rule.js";
import { isScaleFree, tradesNorms } from "./plateau-state.js";
import { isShort } from "./resting-point.js";
import type { State } from "./route.js";

/** Output weights within this share of their mean belong to alike students. */
const EVEN = 0.1;

export const isDrifting = (model: Model, state: State): boolean =>
  model.order === "full" && isScaleFree(model, state) && !isShort(state);

const withFixedWeights = cached(4, (model: Model): Model => ({ ...model, etaOutput: 0 }));

/** The model whose fixed points a curve rests by. */
export const restingModel = (model: Model, state: State): Model =>
  isDrifting(model, state) ? withFixedWeights(model) : model;

export const decaysByTrade = (model: Model): boolean => model.weightDecay > 0 && tradesNorms(model);

/**
 * The model with the lists held that can creep, if there are any. Trained biases can creep along a valley of ε_g. Weight
 * decay drives the trade too, and so puts any true fixed point far from where a curve rests.
 */
export const creepingModel = cached(4, (model: Model): Model => {
  const isDecaying = decaysByTrade(model);
  return isDecaying || moves(model, "bias") ? { ...model, etaBias: 0, ...(isDecaying && { etaOutput: 0 }) } : model;
});

/** The state with nearly equal output weights made equal, so that it can rest by a site-symmetric point. */
export function withEvenWeights<Kind extends State>(state: Kind): Kind {
  if ("S" in state) return state;
  const mean = sum(state.v) / state.v.length;
  return state.v.every((weight) => Math.abs(weight / mean - 1) < EVEN)
    ? { ...state, v: state.v.map(() => mean) }
    : state;
}

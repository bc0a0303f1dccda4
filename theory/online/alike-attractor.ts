// Where the flow leads while the students stay alike. They either keep a distance E = Q − C > 0, or merge.
import { growthFromZero } from "../../lib/coupled/growth.js";
import { ComputationError } from "../../lib/errors.js";
import { findZero, type Zero } from "../../lib/newton.js";
import type { Model } from "../model/model.js";
import { effectiveEta, meanEigenvalue } from "../model/parts.js";
import { holdsNorms, moves } from "../rule/rule.js";
import type { Alike, AlikeSpace, SpaceOf } from "./alike-space.js";
import { hasKinks, normScaleOf, partsAsRoot } from "./chart.js";
import { roughModel } from "./rough-model.js";
import { attracts, isSettled, settle } from "./settle.js";

/** Students are about to merge when E is below this share of Q. They are tested again each time E has shrunk by `RETEST`. */
const MERGING = 0.02;
const RETEST = 1e3;
/** The E at which the growth of E is measured, in units of the norm's scale, and the growth that counts as none, in units of η v². */
const PROBE = { smooth: 1e-5, kinked: 1e-7 };
const NO_GROWTH = 1e-9;
/** How far the rough model's fixed point may lie from the true one, in units of the scales. */
const ROUGH_REACH = 0.3;
/** The relative error that a result may have, and the share of the first norm below which that error is absolute. */
const ACCURACY = 1e-6;
const SHORT = 1e-3;
/** An uncertain point whose norm has grown by this factor is none. */
const FAR = 1e3;
/** A norm that grows past this at the cost of its output weight is followed no further, since numerical averages get ever slower. */
const TRADED = 100;

/** Whether the norms grow against the output weights, as for a GELU that does better the more it is like ReLU. */
function isTrading(model: Model, { Q, v }: Alike, start: Alike): boolean {
  const isFree = moves(model, "v") && !model.weightDecay && model.averages.isCostly;
  return (
    Boolean(isFree) && Q > TRADED * Math.max(start.Q, 1 / meanEigenvalue(model)) && Math.abs(v) < Math.abs(start.v)
  );
}

/** Whether identical students draw nearly identical ones to them. For erf at small η they do so only marginally. */
function staysMerged<Kind extends Model, State extends Alike>(
  model: Kind,
  spaceOf: SpaceOf<Kind, State>,
  point: State,
): boolean {
  const { system, encode, decode, places } = spaceOf(model, point, true);
  const pace = effectiveEta(model) * point.v ** 2;
  const mean = meanEigenvalue(model);
  const growthAt = (E: number): number => {
    if (system.parts) return growthFromZero(system.flow, system.parts, encode(point), places.E, mean * E) / pace;
    const y = encode(holdsNorms(model) ? { ...point, C: point.Q - E } : { ...point, Q: point.C + E });
    const rate = y.slice();
    system.flow(y, rate);
    const [now, later] = [y, y.map((value, i) => value + rate[i] / pace)].map(decode).map(({ Q, C }) => Q - C);
    return later / now - 1;
  };
  // With a kink the η² term parts them as √E, which wins only at a small E.
  const E = (PROBE[partsAsRoot(model) ? "kinked" : "smooth"] * normScaleOf(model)(mean * point.Q, 0)) / mean;
  return 2 * growthAt(E) - growthAt(2 * E) <= NO_GROWTH;
}

/** The attractor with E = 0 that a state with a small E leads to, if there is one. */
function mergedAttractor<Kind extends Model, State extends Alike>(
  model: Kind,
  spaceOf: SpaceOf<Kind, State>,
  from: State,
): State | undefined {
  const start = { ...from, ...(holdsNorms(model) ? { C: from.Q } : { Q: from.C }), parts: undefined };
  const { system, encode, decode, isAllowed } = spaceOf(model, start, false);
  const zero = settle(system, encode(start), { isAllowed });
  if (typeof zero === "string" || (zero.uncertainty > ACCURACY && !hasVanished(decode(zero.y), from))) return undefined;
  return staysMerged(model, spaceOf, decode(zero.y)) ? decode(zero.y) : undefined;
}

/** The cheap rough model finds the way, and Newton's method on the true flow finishes. Near E = 0 the two differ in kind. */
function fromRoughGuess<State extends Alike>(
  rough: AlikeSpace<State>,
  space: AlikeSpace<State>,
  start: State,
  isLost: (state: State) => boolean,
): Zero | undefined {
  const stop = (y: Float64Array): boolean => {
    const state = rough.decode(y);
    return state.C > (1 - MERGING) * state.Q || isLost(state);
  };
  const guess = settle(rough.system, rough.encode(start), {
    residual: rough.deflated,
    isAllowed: rough.isAllowed,
    stop,
  });
  if (typeof guess === "string") return undefined;
  const zero = findZero(space.deflated, guess.y, { isAllowed: space.isAllowed, reach: ROUGH_REACH });
  return zero && isSettled(space.system, zero) && attracts(space.system, zero.y) ? zero : undefined;
}

/** The fixed point that attracts `start` among the states with alike students, or what the flow does instead. */
export function alikeAttractor<Kind extends Model, State extends Alike>(
  model: Kind,
  spaceOf: SpaceOf<Kind, State>,
  start: State,
): State | "runaway" | "restless" | "trading" {
  const space = spaceOf(model, start, true);
  let merged: State | undefined;
  let nextTest = MERGING * start.Q;
  const hasMerged = (state: State): boolean => {
    if (state.Q - state.C >= nextTest) return false;
    nextTest = (state.Q - state.C) / RETEST;
    merged = mergedAttractor(model, spaceOf, state);
    return merged !== undefined;
  };
  let hasTraded = false;
  const trades = (state: State): boolean => (hasTraded = isTrading(model, state, start));
  const guess =
    model.order === "full" ? fromRoughGuess(spaceOf(roughModel(model), start, true), space, start, trades) : undefined;
  // The η² term fades with the output weights, so the rough model is right about that.
  if (hasTraded) return "trading";
  const outcome =
    guess ??
    settle(space.system, space.encode(start), {
      residual: space.deflated,
      isAllowed: space.isAllowed,
      stop(y) {
        const state = space.decode(y);
        return trades(state) || hasMerged(state);
      },
    });
  if (outcome === "stopped" && hasTraded) return "trading";
  if (outcome === "stopped" || (typeof outcome !== "string" && hasMerged(space.decode(outcome.y))))
    return merged as State;
  if (typeof outcome === "string") return outcome;
  // The deflated flow takes long steps in E, and cannot settle at a small one. The plain flow can.
  const polished = outcome.uncertainty > ACCURACY && findZero(space.system, outcome.y, { isAllowed: space.isAllowed });
  const zero = polished && polished.uncertainty < outcome.uncertainty && hasKinks(model) ? polished : outcome;
  const state = space.decode(zero.y);
  const uncertainty = zero.uncertainty * Math.max(1, (SHORT * start.Q) / state.Q);
  if (uncertainty <= ACCURACY || hasVanished(state, start)) return state;
  // Where the norms creep up for ever, the flow falls to its rounding far out.
  if (state.Q > FAR * start.Q) return "runaway";
  const reason =
    model.order === "full"
      ? "At so small an η, use order: small-eta"
      : "The flow hardly changes along some direction there, as where many students trade their norms against trained output weights";
  throw new ComputationError(`Rounding leaves the plateau uncertain by ${uncertainty.toPrecision(1)}. ${reason}.`);
}

/** Whether the norm has shrunk to the rounding of what it was. */
export const hasVanished = ({ Q }: Alike, start: Alike): boolean => Q < 1e-15 * start.Q;

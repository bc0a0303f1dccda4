// The runs of one model rest by the same few fixed points, so what is costly about those is remembered. It is computed
// from the first digits of a point, so that a run's result does not depend on the runs before it.

import { leastBy } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import type { Model } from "../model/model.js";
import { mapParts, type SymmetricOverlaps } from "../model/overlaps.js";
import type { UniformModel } from "../model/start.js";
import { distance } from "./distance.js";
import { restingModel } from "./drift.js";
import { type PlateauState, symmetricPlateau } from "./plateau-state.js";
import { matrixEscapeRate, restingPoint, type Zero } from "./resting-point.js";
import { roughModel } from "./rough-model.js";
import { stabilityModel } from "./search-model.js";

const DIGITS = 12;
/** The bounds on a rough fixed point are this many times as wide, and the true one lies within `REACH` of it. */
const ROUGH_SLACK = 2;
const REACH = 0.3;
/** Beside a point of identical students, one of alike students is sought from a Q − C of this share of Q. */
const APART = 0.03;

/** Rounding, and the zeros that are only rounding, differ from run to run. */
const rounded = (value: number): number => (Math.abs(value) < 1e-14 ? 0 : Number(value.toPrecision(DIGITS)));

function remembered<Value>(compute: (model: Model, zero: Zero) => Value): (model: Model, zero: Zero) => Value {
  const known = cached(4, (model: Model) => cached(64, (key: string) => [compute(model, JSON.parse(key))]));
  return (model, zero) =>
    known(model)(JSON.stringify(zero, (_, value) => (typeof value === "number" ? rounded(value) : value)))[0];
}

const ratesAt = remembered(
  (model, zero): PlateauState =>
    "S" in zero
      ? symmetricPlateau(model as UniformModel, zero)
      : { ...zero, escapeRate: matrixEscapeRate(model, zero), specializationRate: null },
);

export const withRates = (model: Model, zero: Zero): PlateauState =>
  Object.assign({}, ratesAt(stabilityModel(restingModel(model, zero)), zero), zero) as PlateauState;

const isMerged = (state: Zero): boolean =>
  "S" in state ? state.Q <= state.C : state.Q.every((row) => row.every((value) => value === state.Q[0][0]));

const roughOf = cached(4, roughModel<Model>);
const trueZeroBy = remembered((model, guess) =>
  restingPoint(model, guess, (zero, slack = 1) => distance(model, zero, guess).whole <= slack * REACH),
);

/** The point of alike students beside one of identical ones. The rough model can lack it, and a search from afar can miss it. */
const partedZeroBy = remembered((model, merged) => {
  const start = mapParts(merged as Zero<SymmetricOverlaps>, (each) => ({ ...each, C: (1 - APART) * each.C }));
  const isNear = (zero: Zero, slack = 1): boolean => distance(model, zero, merged).whole <= slack * REACH;
  return restingPoint(
    model,
    { ...start, epsilon: merged.epsilon },
    (zero, slack) => !isMerged(zero) && isNear(zero, slack),
  );
});

/**
 * A search that, where the η² term is costly, is made in the rough model and only finished in the true one. A point of
 * identical students gives way to a nearer one of alike students.
 */
export function guided(search: typeof restingPoint): typeof restingPoint {
  return (model, state, isNear) => {
    if (model.order !== "full") return search(model, state, isNear);
    const { isCostly } = model.averages;
    const guess = isCostly
      ? search(roughOf(model), state, (zero, slack = 1) => isNear(zero, ROUGH_SLACK * slack))
      : search(model, state, isNear);
    const zero = guess && isCostly ? trueZeroBy(model, guess) : guess;
    if (!zero) return undefined;
    const mayPart = model.K > 1 && "S" in zero && isMerged(zero) && !isMerged(state);
    const zeros = [zero, mayPart && partedZeroBy(model, zero)].filter((each) => each && isNear(each)) as Zero[];
    return zeros.length ? leastBy(zeros, (each) => distance(model, each, state).whole) : undefined;
  };
}

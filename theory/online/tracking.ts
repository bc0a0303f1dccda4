// Under drift the student never arrives. Too small an η lags behind the teacher, and too large a one adds noise.
import { leastBy, maxAbs } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { refineMinimum } from "../../lib/roots.js";
import type { Model } from "../model/model.js";
import { largestNorm } from "../model/overlaps.js";
import { meanEigenvalue } from "../model/parts.js";
import { labelOf } from "./labels.js";
import { residualState } from "./residual.js";

export interface Tracking {
  /** The η with the least residual error, and that error. It is 0 if the drift is so fast that any learning does harm. */
  eta: number;
  epsilon: number;
  /** The range of η around it in which the students stay at a stable, specialized point. Null if they do not even there. */
  leastEta: number | null;
  largestEta: number | null;
}

/** The rates that are tried first, as shares of the critical one without drift. Beyond it ε_g of erf can stay finite. */
const SHARES = [1e-4, 1e-3, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.9, 1.1, 1.5, 2, 4, 8, 16];
/** Smaller ones are added until the drift is this many times as fast as the learning. Below, ε_g is linear in η. */
const LEFT_BEHIND = 1e3;
const ACCURACY = 1e-4;
/** Students with this many times the norms at the best η have lost the teacher. Following them to the end is slow. */
const LOST = 1e3;

/** The best η under drift, or null if the student comes to rest at none. */
export function bestTracking(model: Model, criticalEta: number): Tracking | null {
  const stateAt = cached(4 * SHARES.length, (eta: number) => residualState({ ...model, eta }));
  const errorAt = (eta: number): number => stateAt(eta)?.epsilon ?? Number.POSITIVE_INFINITY;
  const etas = SHARES.map((share) => share * criticalEta);
  const pace = meanEigenvalue(model) * maxAbs([model.a].flat()) ** 2;
  while (LEFT_BEHIND * pace * etas[0] > model.drift) etas.unshift(etas[0] / 10);
  const stable = etas.filter((eta) => eta < criticalEta);
  const best = leastBy(stable, errorAt);
  const nearBest = stateAt(best);
  if (!nearBest) return null;
  let at = etas.indexOf(best);
  while (at + 2 < etas.length && errorAt(etas[at + 1]) < errorAt(etas[at])) at++;
  if (at === 0) {
    const epsilon = errorAt(best) - (best * (errorAt(etas[1]) - errorAt(best))) / (etas[1] - best);
    return { eta: 0, epsilon, leastEta: null, largestEta: null };
  }
  const eta = refineMinimum(errorAt, etas.slice(at - 1, at + 2), ACCURACY * best);
  const holds = (eta: number): boolean => {
    const state = residualState({ ...model, eta }, LOST * Math.max(1, largestNorm(nearBest)));
    return state !== null && labelOf(model, { ...state, stable: true }, undefined) === "specialized";
  };
  /** Where `holds` ends on the way through `others`, or `beyond` if it does not. */
  const edge = (others: number[], beyond: number | null): number | null => {
    const first = others.findIndex((other) => !holds(other));
    if (first < 0) return beyond;
    let [inside, outside] = [others[first - 1] ?? eta, others[first]];
    while (Math.abs(outside - inside) > ACCURACY * inside) {
      const middle = (inside + outside) / 2;
      if (holds(middle)) inside = middle;
      else outside = middle;
    }
    return Number(inside.toPrecision(4));
  };
  const isHeld = holds(eta);
  return {
    eta: Number(eta.toPrecision(4)),
    epsilon: errorAt(eta),
    leastEta: isHeld ? edge(etas.filter((other) => other < eta).reverse(), 0) : null,
    largestEta: isHeld
      ? edge(
          etas.filter((other) => other > eta),
          null,
        )
      : null,
  };
}

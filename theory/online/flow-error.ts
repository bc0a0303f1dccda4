// How far the η² term may be from its true value along a curve, which saves most of its cost with many students, and how
// closely a curve is worth following where the term cannot be exact.
import { clamp, dot } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { effectiveEta } from "../model/parts.js";
import { isStationary, moves } from "../rule/rule.js";
import type { State } from "./route.js";

/**
 * The bound on the term's relative error, times M. The teachers are learnt one after another, and each escape magnifies
 * the error in time of the ones before.
 */
const FLOW_ERROR = 2e-8;
/** Random students at N = 1000 differ by more than this in some overlap. */
const DISTINCT = 0.03;

/** The least difference between the overlaps of two students, or `DISTINCT` if that is less. */
function leastDifference({ Q, R }: Overlaps): number {
  let least = DISTINCT;
  for (let i = 0; i < Q.length; i++) {
    for (let k = 0; k < i; k++) {
      let difference = Math.abs(Q[i][i] - Q[k][k]);
      for (let n = 0; n < R[i].length; n++) difference = Math.max(difference, Math.abs(R[i][n] - R[k][n]));
      for (let j = 0; j < Q.length && difference < least; j++)
        if (j !== i && j !== k) difference = Math.max(difference, Math.abs(Q[i][j] - Q[k][j]));
      least = Math.min(least, difference);
    }
  }
  return least;
}

/** The term against the gradient's: (η/b) Σ v_i² ⟨g'²⟩. */
function weightOf(model: Model, { v }: State): number {
  const slopes = { J: 0.5, H: 0.5 };
  model.averages.students.slopes(1, 1, 1, slopes);
  return (effectiveEta(model) / model.batch) * (Array.isArray(v) ? dot(v, v) : model.K * v * v) * slopes.J;
}

/**
 * A quadrature that is held to `error` over the term's weight moves a curve by less than half of its stated accuracy, as
 * measured on smooth activations. A weight counts as no less than `least`.
 */
const BY_WEIGHT = { error: 3e-7, least: 0.05 };

/**
 * The relative error that the term may have in a run of one stage. It treats alike students differently, so it must be
 * small beside what parts them. Where the settings change, that may die away and then grow again.
 */
export function flowError(model: Model, start: State): number {
  if ("S" in start || model.schedules || !isStationary(model)) return 0;
  const hasKnownWeight = model.averages.isCostly && !moves(model, "v");
  const error = hasKnownWeight
    ? BY_WEIGHT.error / Math.max(weightOf(model, start), BY_WEIGHT.least)
    : FLOW_ERROR / model.M;
  return error * (leastDifference(start) / DISTINCT);
}

/**
 * An η² term with breaks moves ε_g by about 1e-5 times its weight in the flow, and the solver moves it by up to 1e-7 times
 * the slack. So the solver's error stays the smaller one.
 */
const SLACK = { perWeight: 48, most: 24 };

/** How many times more loosely than usual a curve is followed, since its η² term is less accurate than that. */
export function slackOf(model: Model, start: State): number {
  const { averages, order, schedules } = model;
  if (!averages.roughness || order !== "full" || schedules) return 1;
  return clamp(SLACK.perWeight * weightOf(model, start), 1, SLACK.most);
}

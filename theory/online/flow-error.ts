// How far the η² term may be from its true value along a curve. With many students that saves most of its cost.
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { isStationary } from "../rule/rule.js";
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

/**
 * The relative error that the term may have in a run of one stage. It treats alike students differently, so it must be
 * small beside what parts them. Where the settings change, that may die away and then grow again.
 */
export function flowError(model: Model, start: State): number {
  if ("S" in start || model.schedules || !isStationary(model)) return 0;
  return (FLOW_ERROR / model.M) * (leastDifference(start) / DISTINCT);
}

// A trained bias can carry a unit to where g is flat, as a ReLU unit dies. The flow falls below its rounding there, at
// any overlaps, so searches would take every such state for a fixed point.

import type { Model } from "../model/model.js";
import { meanEigenvalue } from "../model/parts.js";
import { moves } from "../rule/rule.js";
import type { State } from "./route.js";

/** A unit is saturated when ⟨g'²⟩ is below this share of what it is without the bias, and at any teacher's bias. */
const FLAT = 1e-4;

export function hasSaturatedUnit(model: Model, state: Pick<State, "Q" | "bias" | "weighted">): boolean {
  const { bias } = state;
  if (bias === undefined || !moves(model, "bias")) return false;
  const { Q } = state.weighted ?? state;
  const slopes = { J: 0.5, H: 0.5 };
  const squaredSlope = (variance: number, mean: number): number => {
    model.averages.students.slopes(variance, variance, variance, slopes, mean, mean);
    return slopes.J;
  };
  return [bias].flat().some((mean, i) => {
    const variance = (state.weighted ? 1 : meanEigenvalue(model)) * (Array.isArray(Q) ? Q[i][i] : Q);
    const own = squaredSlope(variance, mean);
    return [0, model.teacherBias].flat().every((usual) => own <= FLAT * squaredSlope(variance, usual));
  });
}

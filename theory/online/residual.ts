import { maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { Model } from "../model/model.js";
import type { Overlaps, SymmetricOverlaps } from "../model/overlaps.js";
import { hasUniformTeacher } from "../model/start.js";
import { exactSolution, symmetricSolution } from "./final-modes.js";
import { followGeneral, followSymmetric, type Stride } from "./follow.js";

type State = Overlaps | SymmetricOverlaps;

/** The time followed, in units of 1/(η a²). Once the state is at rest, the stiff solver crosses it in a few steps. */
const LONG = 1e9;

/**
 * The ε_g at which a student that starts as the teacher comes to rest, or null if it does not. It follows the flow,
 * since Newton's method is unreliable this close to the edge of the valid covariances.
 */
export function residualError(model: Model): number | null {
  const end = LONG / (model.eta * maxAbs([model.a].flat()) ** 2);
  const states: (State & { epsilon: number })[] = [];
  const watch = ({ from, to, at }: Stride<State>): void => {
    for (const time of [end / 10, end]) if (from < time && time <= to) states.push(at(time));
  };
  try {
    if (hasUniformTeacher(model)) followSymmetric(model, symmetricSolution(model), { end, looseness: 1, watch });
    else followGeneral(model, exactSolution(model), { end, looseness: 1, watch });
  } catch (error) {
    if (error instanceof ComputationError) return null;
    throw error;
  }
  const [early, late] = states.map(({ Q }) => maxAbs([Q].flat(2)));
  return Math.abs(late - early) <= 1e-5 * late ? states[1].epsilon : null;
}

import { lastOf, maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { weightsAt } from "../../lib/interpolation.js";
import { findZero } from "../../lib/newton.js";
import { symmetricError } from "../model/error.js";
import type { Model } from "../model/model.js";
import { largestNorm, type SymmetricOverlaps } from "../model/overlaps.js";
import { effectiveEta, hasParts } from "../model/parts.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import type { CurvePoint } from "./curve-point.js";
import { distance } from "./distance.js";
import { exactSolution, symmetricSolution } from "./final-modes.js";
import { follow } from "./follow.js";
import { matrixEscapeRate } from "./resting-point.js";
import { searchModel, stabilityModel } from "./search-model.js";
import { isStable } from "./stability.js";
import { symmetricChart } from "./symmetric-chart.js";

/** The time followed, in units of 1/(η a²). Once the state is at rest, the stiff solver crosses it in a few steps. */
const LONG = 1e9;
/** A state that moves less than this in the last nine tenths of that time is at rest. */
const STILL = 1e-5;
/** The path is followed this much more loosely than a curve. The implicit steps end on the fixed point whatever their path was. */
const ROUGH_PATH = 1e4;
/**
 * A point is foretold by so many earlier ones, and must lie within this share of their step from there. Its error must be this
 * small beside its distance from the teacher.
 */
const NEWTON = { points: 3, reach: 0.1, accuracy: 1e-9, mostEvaluations: 30 };

/**
 * The point at which a student that starts as the teacher comes to rest, or null if it finds no stable point. It follows
 * the flow, since Newton's method from the teacher is unreliable this close to the edge of the valid covariances. A run whose norms pass
 * `mostNorm` is given up.
 */
export function residualState(model: Model, mostNorm = Number.POSITIVE_INFINITY): CurvePoint | null {
  const end = LONG / (effectiveEta(model) * maxAbs([model.a].flat()) ** 2);
  const start = hasUniformTeacher(model) && model.K > 1 ? symmetricSolution(model) : exactSolution(model);
  const followed = searchModel(model);
  const points: CurvePoint[] = [];
  try {
    follow(followed, start, {
      end,
      looseness: ROUGH_PATH,
      observe: ({ from, to, at }) => {
        if (largestNorm(at(to)) > mostNorm) throw new ComputationError("The run diverged.");
        for (const time of [end / 10, end]) if (from < time && time <= to) points.push(at(time));
      },
    });
  } catch (error) {
    if (error instanceof ComputationError) return null;
    throw error;
  }
  const [early, late] = points;
  if (distance(model, early, late).whole > STILL) return null;
  const whole = stabilityModel(model);
  return ("S" in late ? isStable(whole as UniformModel, late) : !(matrixEscapeRate(whole, late) > 0)) ? late : null;
}

interface Known {
  eta: number;
  state: SymmetricOverlaps;
}

/** The stable point that continues those at the `earlier` rates, if Newton's method finds it just where they point. */
function continued(model: UniformModel, earlier: readonly Known[]): SymmetricOverlaps | undefined {
  const { state: last } = lastOf(earlier);
  const { system, encode, decode, isAllowed } = symmetricChart(model, last, { Delta: last.Q, E: last.Q });
  const guess = encode(last).fill(0);
  const etas = earlier.map(({ eta }) => eta);
  for (const [j, weight] of weightsAt(etas, model.eta).entries())
    for (const [i, value] of encode(earlier[j].state).entries()) guess[i] += weight * value;
  const step = distance(model, last, decode(guess)).whole;
  const tolerance = NEWTON.accuracy * distance(model, last, symmetricSolution(model)).whole;
  const zero = findZero(system, guess, {
    isAllowed,
    tolerance,
    reach: NEWTON.reach * step,
    mostEvaluations: NEWTON.mostEvaluations,
  });
  if (!zero || zero.uncertainty > tolerance) return undefined;
  const state = decode(zero.y);
  return isStable(model, state) ? state : undefined;
}

/** The ε_g of `residualState` at each η. Along a fine grid, each point continues those before it. */
export function residualErrors(model: Model, etas: readonly number[]): (number | null)[] {
  let earlier: Known[] = [];
  return etas.map((eta) => {
    const at = { ...model, eta };
    const isInLine = earlier.length === NEWTON.points && !hasParts(model);
    const state = (isInLine && continued(at as UniformModel, earlier)) || residualState(at);
    const isSpecialized = state && "S" in state && state.R > state.S;
    earlier = isSpecialized
      ? [...earlier.filter((known) => known.eta !== eta), { eta, state }].slice(-NEWTON.points)
      : [];
    return state && ("epsilon" in state ? state.epsilon : symmetricError(at as UniformModel, state));
  });
}

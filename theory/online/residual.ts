import { maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { Model } from "../model/model.js";
import { largestNorm } from "../model/overlaps.js";
import { effectiveEta } from "../model/parts.js";
import { hasUniformTeacher, type UniformModel } from "../model/start.js";
import { distance } from "./distance.js";
import { exactSolution, symmetricSolution } from "./final-modes.js";
import type { CurvePoint } from "./flat-stretches.js";
import { follow } from "./follow.js";
import { matrixEscapeRate } from "./resting-point.js";
import { searchModel, stabilityModel } from "./search-model.js";
import { symmetricStability } from "./stability.js";

/** The time followed, in units of 1/(η a²). Once the state is at rest, the stiff solver crosses it in a few steps. */
const LONG = 1e9;
/** A state that moves less than this in the last nine tenths of that time is at rest. */
const STILL = 1e-5;
/** The path is followed this much more loosely than a curve. The implicit steps end on the fixed point whatever their path was. */
const ROUGH_PATH = 1e4;

/**
 * The point at which a student that starts as the teacher comes to rest, or null if it finds no stable point. It follows
 * the flow, since Newton's method is unreliable this close to the edge of the valid covariances. A run whose norms pass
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
  const escapeRate =
    "S" in late ? symmetricStability(whole as UniformModel, late).escapeRate : matrixEscapeRate(whole, late);
  return escapeRate > 0 ? null : late;
}

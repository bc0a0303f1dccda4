import { maxAbs } from "./arrays.js";
import { factorLu, solveLu } from "./lu.js";
import { Linearization } from "./ode/linearization.js";
import type { OdeSystem } from "./ode/system.js";

export interface NewtonOptions {
  /** Give up at once if the first step is longer than this, in units of the scales. */
  reach?: number;
  /** Subtracted from the Jacobian's diagonal, so that a zero that is not isolated can be found. */
  shift?: number;
  isAllowed?(y: Float64Array): boolean;
}

export interface Zero {
  y: Float64Array;
  /** The last Newton step in units of the scales: about the error that rounding leaves. */
  uncertainty: number;
}

const MOST_ITERATIONS = 60;
/** A step this short that no longer shrinks has reached the rounding noise. */
const NEAR = 1e-4;

/** A zero of the system's flow near `start`, by Newton's method, damped until the next step is shorter. */
export function findZero(system: OdeSystem, start: Float64Array, options: NewtonOptions = {}): Zero | undefined {
  const { reach = Number.POSITIVE_INFINITY, shift = 0, isAllowed } = options;
  const n = system.size;
  const jacobian = new Linearization(system, system.flow);
  const [factors, pivots] = [new Float64Array(n * n), new Int32Array(n)];
  const [y, trial, step, next] = [start.slice(), start.slice(), new Float64Array(n), new Float64Array(n)];
  const newtonStep = (slope: Float64Array, out: Float64Array): number => {
    for (let i = 0; i < n; i++) out[i] = -slope[i] / jacobian.scale[i];
    solveLu(factors, n, pivots, out);
    return maxAbs(out);
  };
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    jacobian.moveTo(y);
    if (system.centre) system.flow(y, step);
    else step.set(jacobian.slope);
    if (maxAbs(step) === 0) return { y, uncertainty: 0 };
    jacobian.dense(factors);
    for (let i = 0; i < n; i++) factors[i * n + i] -= shift;
    if (!factorLu(factors, n, pivots)) return undefined;
    const length = newtonStep(step, step);
    if (!(length <= (iteration ? 1e9 : reach))) return undefined;
    let nextLength = length;
    for (let damping = Math.min(1, 2 / length); ; damping /= 3) {
      for (let i = 0; i < n; i++) trial[i] = y[i] + damping * step[i] * jacobian.scale[i];
      if (isAllowed?.(trial) ?? true) {
        system.flow(trial, next);
        nextLength = newtonStep(next, next);
        if (nextLength < (1 - damping / 4) * length) break;
      }
      if (length < NEAR) return { y, uncertainty: length };
      if (!(damping * length > NEAR)) return undefined;
    }
    y.set(trial);
    if (nextLength < 1e-15) return { y, uncertainty: nextLength };
  }
  return undefined;
}

import { dot } from "../../../lib/arrays.js";
import { factorLdl, pivotDirection, solveLdl } from "../../../lib/ldl.js";
import { pulse } from "../../../lib/pulse.js";
import { evaluate, expand, moved, type State } from "./free-energy.js";
import type { Networks } from "./networks.js";
import type { Blocks } from "./partition.js";

/** From a rough start, and from a state on the same branch. */
const MOST_ITERATIONS = { free: 300, near: 60 };
/** After a step this short, Newton's next one would be rounding. */
const CONVERGED = 1e-8;
/** A gain within this many rounding errors of F cannot guide a line search. */
const UNRESOLVED = 100;
/** So many steps that shrink by less have reached the rounding of the gradient. At a degenerate minimum they shrink by 2/3. */
const STALLED = { steps: 4, ratio: 0.9 };
/** Rounding drives a state along a flat valley and so off its floor. A last step with this shift only puts it back. */
const LAST_SHIFT = 1e-3;
/** The shortest and the longest multiple of a step that is tried. */
const LENGTHS = { least: 1e-7, most: 1024 };
/** The first step off a saddle. The line search lengthens it. */
const KICK = 0.02;
/** The least curvature that is not taken for a flat direction. The entropy alone has 1. */
const FLAT = 1e-9;

/** A curvature within this of 0 is flat. */
export const flatness = ({ rounding }: Networks, alpha: number): number => FLAT + 10 * rounding(alpha);

/** The lowest state along a step, among its multiples by powers of 2; undefined if none is lower than the start. */
function lineSearch(networks: Networks, state: State, step: Float64Array, promise: number): State | undefined {
  const at = (length: number): State | undefined => moved(networks, state, step, length);
  for (let length = 1; length > LENGTHS.least; length /= 4) {
    let best = at(length);
    if (!best || !(best.freeEnergy < state.freeEnergy)) continue;
    // A gain above the promise of the quadratic model says that the valley goes on.
    const goesOn = length === 1 && state.freeEnergy - best.freeEnergy > 1.1 * promise;
    for (let longer = 2; goesOn && longer <= LENGTHS.most; longer *= 2) {
      const next = at(longer);
      if (!next || !(next.freeEnergy < best.freeEnergy)) break;
      best = next;
    }
    return best;
  }
  return undefined;
}

/**
 * A minimum among the states with the symmetry of `start`, by Newton's method with a shifted Hessian where that is not
 * positive. It leaves a saddle to the `side` 1 or −1. With `side` 0 it stays on one branch: where F is not convex it
 * gives up, unless the state is stationary already.
 */
export function minimize(networks: Networks, start: Blocks, alpha: number, side = 1): State | undefined {
  const [flat, unresolved] = [flatness(networks, alpha), UNRESOLVED * networks.rounding(alpha)];
  let state = evaluate(networks, start, alpha);
  let [shortest, stalls] = [Number.POSITIVE_INFINITY, 0];
  let factors: Float64Array | undefined;
  for (let iteration = 0; state && iteration < MOST_ITERATIONS[side ? "free" : "near"]; iteration++) {
    pulse();
    const { size, gradient, hessian } = expand(networks, state);
    factors ??= new Float64Array(size * size);
    const slope = Math.sqrt(dot(gradient, gradient));
    let downhill: Float64Array | undefined;
    const isLast = stalls === STALLED.steps;
    let shift = isLast ? LAST_SHIFT : flat;
    for (;;) {
      const [row] = factorLdl(hessian, size, shift, factors, 1);
      if (row === undefined) break;
      if (!Number.isFinite(shift)) return undefined;
      const direction = pivotDirection(factors, size, row);
      const square = dot(direction, direction);
      downhill = direction.map((value) => (side * KICK * value) / Math.sqrt(square));
      shift = 3 * (shift - factors[row * size + row] / square);
    }
    // Beside a valley of equal minima the curvature along it is as large as the slope, with either sign.
    const isSaddle = downhill !== undefined && shift > 10 * slope;
    if (isSaddle && !side) return slope < networks.rounding(alpha) ? state : undefined;
    const step = solveLdl(factors, size, gradient);
    for (let i = 0; i < size; i++) step[i] = -step[i];
    const [promise, length] = [-dot(gradient, step) / 2, Math.sqrt(dot(step, step))];
    if (downhill && isSaddle && length < KICK) {
      const sign = dot(gradient, downhill) > unresolved * KICK ? -1 : 1;
      const off = step.map((value, i) => value + sign * downhill[i]);
      const lower = lineSearch(networks, state, off, 0);
      if (!lower) return promise < unresolved ? state : undefined;
      state = lower;
    } else if (promise > unresolved) state = lineSearch(networks, state, step, promise);
    else {
      [shortest, stalls] = length < STALLED.ratio * shortest ? [length, 0] : [shortest, stalls + 1];
      state = moved(networks, state, step, 1);
      if (isLast || length < CONVERGED) return state;
    }
  }
  return undefined;
}

import { findRoot } from "./roots.js";

/** The secant method gains 60% more digits at each step, so one that needs more steps than this is not converging. */
const STEPS = 8;

/**
 * `findRoot` for an `f` that is nearly straight between `a` and `b`, in about half the calls. It takes secant steps
 * while they stay inside the bracket, and returns a point at which it has called `f`. `fa` and `fb` spare the first two calls.
 *
 * @example findNearRoot(Math.cos, 1.5, 1.6) // π/2
 */
export function findNearRoot(
  f: (x: number) => number,
  a: number,
  b: number,
  tolerance = 0,
  fa = f(a),
  fb = f(b),
): number {
  let previous = a;
  let fPrevious = fa;
  let x = b;
  let fx = fb;
  for (let step = 0; step < STEPS; step++) {
    const next = x - (fx * (x - previous)) / (fx - fPrevious);
    if (step > 0 && Math.abs(next - x) <= tolerance + 2 * Number.EPSILON * Math.abs(x)) return x;
    if (!((next - a) * (next - b) < 0)) break;
    previous = x;
    fPrevious = fx;
    x = next;
    fx = f(x);
    if (fx === 0) return x;
    if (fx < 0 === fa < 0) {
      a = x;
      fa = fx;
    } else {
      b = x;
      fb = fx;
    }
  }
  // An iterative `f` need not repeat its last digits, so the ends keep the values that they had.
  return findRoot((y) => (y === a ? fa : y === b ? fb : f(y)), a, b, tolerance);
}

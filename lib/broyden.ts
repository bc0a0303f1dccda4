import { dot, type Matrix, matrix, maxAbs } from "./arrays.js";
import { factorLu, solveLu } from "./lu.js";

export interface BroydenZero {
  y: number[];
  /** The estimate of the Jacobian there, from which a nearby problem can start. */
  jacobian: Matrix;
  /** The length of the last step: about the error that is left. */
  uncertainty: number;
}

const MOST_STEPS = 25;
/** For variables of order 1: the longest step, and the step of a difference that must stand above a quadrature's noise. */
const [LONGEST, NUDGE] = [0.7, 2e-3];
/** After this many steps without a new least residual the Jacobian is taken anew, by differences. */
const PATIENCE = 4;

function newtonStep(jacobian: Matrix, residual: number[]): number[] | undefined {
  const n = residual.length;
  const [factors, pivots, step] = [Float64Array.from(jacobian.flat()), new Int32Array(n), Float64Array.from(residual)];
  if (!factorLu(factors, n, pivots)) return undefined;
  solveLu(factors, n, pivots, step);
  return Array.from(step, (x) => -x / Math.max(1, maxAbs(step) / LONGEST));
}

/**
 * A zero of a costly `f` in a few variables of order 1, by Broyden's method: one call for each step. `f` gives NaN
 * outside its domain. The first `jacobian` can be as rough as −1, which starts the iteration y ← y + f(y).
 *
 * @example findBroydenZero(([x]) => [Math.cos(x) - x], [1], [[-1]], 1e-9)?.y // [0.739085…]
 */
export function findBroydenZero(
  f: (y: number[]) => number[],
  start: number[],
  first: Matrix,
  tolerance: number,
  atStart = f(start),
): BroydenZero | undefined {
  let [y, residual, jacobian] = [start, atStart, first];
  let [least, idle, damping] = [Number.POSITIVE_INFINITY, 0, 1];
  for (let count = 0; count < MOST_STEPS && residual.every(Number.isFinite); count++) {
    if (maxAbs(residual) < least) [least, idle] = [maxAbs(residual), 0];
    else if (++idle >= PATIENCE) {
      const columns = y.map((_, j) => f(y.with(j, y[j] + NUDGE)));
      jacobian = matrix(y.length, y.length, (i, j) => (columns[j][i] - residual[i]) / NUDGE);
      [least, idle] = [maxAbs(residual), 0];
    }
    const step = newtonStep(jacobian, residual)?.map((x) => damping * x);
    if (!step) return undefined;
    const next = y.map((x, i) => x + step[i]);
    if (damping === 1 && maxAbs(step) < tolerance) return { y: next, jacobian, uncertainty: maxAbs(step) };
    const reached = f(next);
    if (!reached.every(Number.isFinite)) {
      damping /= 3;
      continue;
    }
    const misses = jacobian.map((row, i) => (reached[i] - residual[i] - dot(row, step)) / dot(step, step));
    jacobian = jacobian.map((row, i) => row.map((entry, j) => entry + misses[i] * step[j]));
    [y, residual, damping] = [next, reached, 1];
  }
  return undefined;
}

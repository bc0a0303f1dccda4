// Derivatives along the ways in which runs really deviate. Near convergence the curve runs close by the edge of the
// valid overlaps, and only such steps stay inside.
import { clamp, highest, tabulate } from "../../lib/arrays.js";
import { pivotedCholesky } from "../../lib/cholesky.js";
import { factorLu, solveLu } from "../../lib/lu.js";
import { scaledSize } from "../../lib/ode/stiffness.js";
import { addScaled, rowOf, type Square, sideOf, transposed } from "../../lib/square.js";

/** A step is the deviation at N = 1e4, within these bounds in units of the scales. */
const STEP = { share: 1e-2, least: 1e-10, most: 1e-3 };
/** Each variance is raised by this share of the largest, and by `LEAST_VARIANCE`, so that the steps span all directions. */
const RIDGE = 1e-13;
const LEAST_VARIANCE = 1e-30;

/** Writes a function's values at `y`. */
export type Evaluate = (y: Float64Array, out: Float64Array) => void;

/** Vectors whose outer products sum to the covariance V, about in the order of their lengths. */
export function waysOf(V: Square): Float64Array[] {
  const n = sideOf(V);
  const columns = transposed(pivotedCholesky(V, n));
  return tabulate(n, (j) => rowOf(columns, j, n));
}

/** V with a little variance in every direction. */
export function withRidge(V: Square, scale: Float64Array): Square {
  const n = scale.length;
  const ridge = RIDGE * highest(tabulate(n, (i) => V[i * n + i] / scale[i] ** 2)) + LEAST_VARIANCE;
  const raised = V.slice();
  for (let i = 0; i < n; i++) raised[i * n + i] += ridge * scale[i] ** 2;
  return raised;
}

/** The function that replaces x by A⁻¹ x. */
export function solverOf(A: Square): (x: Float64Array) => void {
  const n = sideOf(A);
  const [factors, pivots] = [A.slice(), new Int32Array(n)];
  factorLu(factors, n, pivots);
  return (x) => solveLu(factors, n, pivots, x);
}

/** For `count` functions f of y: their gradients as rows, and ½ f''[V], by which the mean of f exceeds f at the mean. */
export function probe(
  f: Evaluate,
  count: number,
  { y, scale }: { y: Float64Array; scale: Float64Array },
  V: Square,
): { gradients(): Float64Array; curvature: Float64Array } {
  const n = y.length;
  const ways = waysOf(withRidge(V, scale));
  const [here, ahead, behind, curvature] = tabulate(4, () => new Float64Array(count));
  const [steps, differences] = [new Float64Array(n * n), new Float64Array(count * n)];
  const trial = new Float64Array(n);
  f(y, here);
  ways.forEach((way, j) => {
    const length = scaledSize(way, scale);
    const share = clamp(STEP.share * length, STEP.least, STEP.most) / length;
    addScaled(rowOf(steps, j, n), share, way);
    trial.set(y);
    f(addScaled(trial, share, way), ahead);
    trial.set(y);
    f(addScaled(trial, -share, way), behind);
    for (let i = 0; i < count; i++) {
      differences[i * n + j] = (ahead[i] - behind[i]) / 2;
      curvature[i] += (ahead[i] + behind[i] - 2 * here[i]) / (2 * share * share);
    }
  });
  const gradients = (): Float64Array => {
    const solve = solverOf(steps);
    const rows = differences.slice();
    for (let i = 0; i < count; i++) solve(rowOf(rows, i, n));
    return rows;
  };
  return { gradients, curvature };
}

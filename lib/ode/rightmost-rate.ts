import { createArnoldi } from "../arnoldi.js";
import { matrix, maxAbs } from "../arrays.js";
import { sizeOf } from "../coupled/matrix.js";
import { rightmostEigenvalue } from "../coupled/rightmost.js";
import { eigenvalues } from "../eigenvalues.js";
import { isCoupled, Linearization } from "./linearization.js";
import type { OdeSystem } from "./system.js";

const MOST_PRODUCTS = 150;
/** The estimate is taken after this many more products, and is final once it changes by less than `SETTLED` of itself. */
const STRIDE = 10;
const SETTLED = 1e-4;
/** The error of a plain difference, relative to the Jacobian's size: for a smooth flow, and at the edge of its domain. */
const RESOLUTION = { smooth: 1e-6, edge: 1e-4 };

/**
 * The largest real part of the Jacobian's eigenvalues at `y`, or 0 if differences cannot tell it from that. Arnoldi's
 * method needs about as many evaluations of the flow as there are distinct eigenvalues. A caller that needs few digits
 * gives the `tolerance` to which the estimate must settle.
 */
export function rightmostRate(system: OdeSystem, y: Float64Array, tolerance = 0): number {
  const jacobian = new Linearization(system, system.flow);
  jacobian.moveTo(y);
  const precision = RESOLUTION[system.centre ? "edge" : "smooth"];
  if (isCoupled(system)) {
    const J = jacobian.coupled(system.parts);
    return Number.isFinite(sizeOf(J)) ? rightmostEigenvalue(J, { resolution: precision * sizeOf(J) }).real : Infinity;
  }
  const nextColumn = createArnoldi(y.length, (x, out) => jacobian.times(x, out));
  const columns: number[][] = [];
  let [rate, size] = [Number.NaN, 0];
  for (let count = 1; ; count++) {
    columns.push(nextColumn());
    const rest = columns[count - 1][count];
    size = Math.max(size, maxAbs(columns[count - 1]));
    if (!Number.isFinite(size)) return Number.POSITIVE_INFINITY;
    const isLast = count === Math.min(y.length, MOST_PRODUCTS) || rest <= Number.EPSILON * size;
    if (isLast || count % STRIDE === 0) {
      const resolution = size * precision;
      const [{ real }] = eigenvalues(
        matrix(count, count, (i, j) => columns[j][i] ?? 0),
        resolution,
      );
      if (isLast || Math.abs(real - rate) < SETTLED * Math.abs(real) + tolerance) return real;
      rate = real;
    }
  }
}

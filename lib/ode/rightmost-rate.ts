import { dot, matrix, maxAbs, tabulate } from "../arrays.js";
import { eigenvalues } from "../eigenvalues.js";
import { Linearization } from "./linearization.js";
import type { OdeSystem } from "./system.js";

const MOST_PRODUCTS = 150;
/** The estimate is taken after this many more products, and is final once it changes by less than `SETTLED` of itself. */
const STRIDE = 10;
const SETTLED = 1e-4;
/** The error of a plain difference, relative to the Jacobian's size: for a smooth flow, and at the edge of its domain. */
const RESOLUTION = { smooth: 1e-6, edge: 1e-4 };

/**
 * The largest real part of the Jacobian's eigenvalues at `y`, or 0 if differences cannot tell it from that. Arnoldi's
 * method needs about as many evaluations of the flow as there are distinct eigenvalues.
 */
export function rightmostRate(system: OdeSystem, y: Float64Array): number {
  const jacobian = new Linearization(system, system.flow);
  jacobian.moveTo(y);
  const normalized = (x: Float64Array): Float64Array => {
    const length = Math.sqrt(dot(x, x));
    return x.map((value) => value / length);
  };
  // The first vector is irregular, so that it holds some of every mode.
  const basis = [normalized(y.map((_, i) => Math.sin((i + 1) ** 2)))];
  const columns: number[][] = [];
  let [rate, size] = [Number.NaN, 0];
  for (let count = 1; ; count++) {
    const next = new Float64Array(y.length);
    jacobian.times(basis[count - 1], next);
    const column = tabulate(count, () => 0);
    // One pass of Gram–Schmidt leaves too much behind once `next` nearly lies in the span.
    for (let pass = 0; pass < 2; pass++) {
      for (const [j, earlier] of basis.entries()) {
        const overlap = dot(next, earlier);
        for (let i = 0; i < next.length; i++) next[i] -= overlap * earlier[i];
        column[j] += overlap;
      }
    }
    const rest = Math.sqrt(dot(next, next));
    columns.push([...column, rest]);
    size = Math.max(size, maxAbs(columns[count - 1]));
    if (!Number.isFinite(size)) return Number.POSITIVE_INFINITY;
    const isLast = count === Math.min(y.length, MOST_PRODUCTS) || rest <= Number.EPSILON * size;
    if (isLast || count % STRIDE === 0) {
      const resolution = size * RESOLUTION[system.centre ? "edge" : "smooth"];
      const [{ real }] = eigenvalues(
        matrix(count, count, (i, j) => columns[j][i] ?? 0),
        resolution,
      );
      if (isLast || Math.abs(real - rate) < SETTLED * Math.abs(real)) return real;
      rate = real;
    }
    basis.push(normalized(next));
  }
}

import { cached } from "../../lib/cache.js";
import type { Activation } from "../activations/activation.js";

// 2048 cells of width 1/64 cover [−16, 16). Each holds a cubic in t = 64x − trunc(64x), which has g's values and slopes
// at its ends. A cell of NaN, and the one after the last, send the kernel back to g itself.
const [CELLS, CELLS_IN_UNIT] = [2048, 64];
/** The slopes are taken this far inside a cell, since it may end at a kink. */
const INSIDE = 1e-9;
const CHECKS = [0.2, 0.5, 0.8];
/** A float's rounding in g, and far less than any sample resolves in g'. */
const TOLERANCE = { value: 1e-7, slope: 1e-5 };

/** The kernel's table of an activation, for fields that are floats. */
export const floatTable = cached(16, ({ value, slope, features }: Activation): Float64Array => {
  const table = new Float32Array(4 * (CELLS + 1)).fill(Number.NaN);
  for (let cell = 0; cell < CELLS; cell++) {
    const [origin, side] = cell < CELLS / 2 ? [cell + 1 - CELLS / 2, -1] : [cell - CELLS / 2, 1];
    // With u = |t|, the cubic is g0 + d0 u + b u² + c u³.
    const x = (u: number): number => (origin + side * u) / CELLS_IN_UNIT;
    const g0 = value(x(0));
    const rise = value(x(1)) - g0;
    const d0 = (side * slope(x(INSIDE))) / CELLS_IN_UNIT;
    const d1 = (side * slope(x(1 - INSIDE))) / CELLS_IN_UNIT;
    const b = 3 * rise - 2 * d0 - d1;
    const c = d0 + d1 - 2 * rise;

    const scale = Math.max(1, Math.abs(g0));
    const matches = (u: number): boolean =>
      Math.abs(g0 + u * (d0 + u * (b + u * c)) - value(x(u))) <= scale * TOLERANCE.value &&
      Math.abs(side * CELLS_IN_UNIT * (d0 + u * (2 * b + 3 * u * c)) - slope(x(u))) <= scale * TOLERANCE.slope;
    const narrow = features.map((at) => side * (CELLS_IN_UNIT * at - origin)).filter((u) => u > 0 && u < 1);
    if (CHECKS.every(matches) && narrow.every(matches)) table.set([g0, side * d0, b, side * c], 4 * cell);
  }
  return new Float64Array(table.buffer);
});

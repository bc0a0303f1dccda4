// The normals behind the examples. An example's part in a mean depends most on its teacher's fields and on the slow part
// of its path. So those come from one of Sobol's points, scrambled so that it has the right law: z, and the sums
// of ζ over the first visit, the next two, the next four, and so on. Each ζ is then drawn given what is left of its sum.
import { vector } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { normalQuantile } from "../../lib/halton.js";
import { SOBOL, scrambledSobol } from "../../lib/sobol.js";
import type { Sector, Symmetry } from "./sectors.js";
import { makeTwins } from "./twins.js";
import type { Workspace } from "./workspace.js";

/** Draws the next rows of standard normals, with an entry for each example of a cohort. */
export type Draw = (address: number) => void;

export interface CohortNormals {
  /** The teacher's z, and the one row of the label noise. */
  teacher: Draw;
  noise: Draw;
  /** A sector's ζ, visit by visit. */
  path(sector: Sector): Draw;
}

/** The kernel draws so many of Sobol's points at once, so a cohort has a multiple of as many sets of twins. */
export const SOBOL_LANES = 4;
/** The table has the normal's quantiles at so many tails in each factor of 2, from 2⁻³² on. Lines between them err by 1e-5. */
const CELLS = 64;

const quantileTable = lazy(() => {
  const tailAt = (cell: number): number => 2 ** (Math.floor(cell / CELLS) - SOBOL.bits) * (1 + (cell % CELLS) / CELLS);
  return Float32Array.from(vector((SOBOL.bits - 1) * CELLS + 2, (cell) => -normalQuantile(tailAt(cell))));
});

/** The normals of one cohort after another. Each has `count` examples, in rows of `width` words. */
export function sobolCohorts(
  space: Workspace,
  { basis, loadings, twins }: Symmetry,
  hasNoise: boolean,
  count: number,
  width: number,
): () => CohortNormals {
  const M = loadings.length;
  const { shifts, ...sequence } = scrambledSobol(space.uniform);
  const [directions, quantiles] = [sequence.directions, quantileTable()].map(({ buffer }) =>
    space.place(new Float64Array(buffer)),
  );
  let made = 0;

  return () => {
    const index = (made++ * count) / twins;
    const fill = (address: number, rows: number, firstAxis: number): void => {
      for (let row = 0, axis = firstAxis; row < rows; row++, axis++) {
        const out = address + row * width;
        if (axis >= SOBOL.axes) space.drawNormals(out, width);
        else space.drawSobol(out, width, directions + (axis * SOBOL.bits) / 2, quantiles, shifts[axis], index);
      }
    };
    const label =
      (rows: number, firstAxis: number): Draw =>
      (address) => {
        fill(address, rows, firstAxis);
        makeTwins(space, address, rows, width, twins);
      };
    const path = ({ size, copies, first, turn }: Sector): Draw => {
      const rows = size * copies;
      let [axis, length, left, sums] = [M + Number(hasNoise) + first, 1, 0, 0];
      return (address) => {
        if (length === 1 || (!left && axis >= SOBOL.axes)) fill(address, rows, axis);
        else {
          sums ||= space.reserve(rows * width);
          if (!left) fill(sums, rows, axis);
          left ||= length;
          space.drawShare(address, sums, length, left--, rows * width);
        }
        if (!left) [axis, length] = [axis + basis.length, 2 * length];
        makeTwins(space, address, rows, width, twins, turn);
      };
    };
    return { teacher: label(M, 0), noise: label(1, M), path };
  };
}

// The adjoint equation dλ/dt = −Jᵀλ, which carries the gradient of a final cost back in time. It is as stiff as the
// flow, so a step is the three-stage Radau IIA method, which is of fifth order and damps fast modes fully.
import { tabulate } from "../arrays.js";
import { createGmres, type Product } from "../gmres.js";
import { lineOf, type Vector, Workspace } from "./workspace.js";

const ROOT = Math.sqrt(6);
const COUPLINGS = [
  [(88 - 7 * ROOT) / 360, (296 - 169 * ROOT) / 1800, (-2 + 3 * ROOT) / 225],
  [(296 + 169 * ROOT) / 1800, (88 + 7 * ROOT) / 360, (-2 - 3 * ROOT) / 225],
  [(16 - ROOT) / 36, (16 + ROOT) / 36, 1 / 9],
];

/** A step's stages, as shares of it back from its end, with their weights in an integral over it. */
export const RADAU = [(4 - ROOT) / 10, (4 + ROOT) / 10, 1].map((share, p) => ({ share, weight: COUPLINGS[2][p] }));

/** The stages are solved for by GMRES, preconditioned by 1 − γ h Jᵀ. This γ is the size of the eigenvalues of `COUPLINGS`. */
const GAMMA = 0.25;
/** The residual, relative to λ. It takes about ten products. */
const TOLERANCE = 1e-9;

/** λ at the stages of a step of length `h` back from `last`, given J (by rows) at each. The last is the step's result. */
export function adjointStep(last: Float64Array, h: number, jacobians: readonly Float64Array[]): Float64Array[] {
  const n = last.length;
  // A vector of the workspace holds all stages, each padded to a line. So does each row of a matrix.
  const line = lineOf(n);
  const width = line / 8;
  // Rounding can ask for a few more products than there are unknowns.
  const limit = 2 * RADAU.length * n;
  const space = new Workspace(RADAU.length * width, limit + 2 * n + 10);
  const { functions } = space;
  const [x, slopes, stage, pivots] = tabulate(4, () => space.vector());
  const [transposed, inverse, ...rows] = tabulate(2 + RADAU.length, () => space.vector(0, n * width));
  for (const [q, J] of jacobians.entries()) {
    for (let j = 0; j < n; j++) rows[q].values.set(J.subarray(j * n, (j + 1) * n), j * width);
  }
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) transposed.values[i * n + j] = jacobians[1][j * n + i];
  const isRegular = functions.invert(line, n, GAMMA * h, transposed.at, inverse.at, pivots.at, stage.at);
  const precondition = (from: number, to: number): void => functions.multiply(line, n, inverse.at, from, to);

  const product: Product<Vector> = (stages, out) => {
    for (const [q, J] of rows.entries()) functions.multiply(line, n, J.at, stages.at + q * line, slopes.at + q * line);
    for (const [p, coupling] of COUPLINGS.entries()) {
      for (const [q, share] of coupling.entries()) {
        functions.combine(line, 1, q ? stage.at : stages.at + p * line, -h * share, slopes.at + q * line, stage.at);
      }
      precondition(stage.at, out.at + p * line);
    }
  };
  stage.values.set(last);
  for (let p = 0; p < RADAU.length; p++) precondition(stage.at, x.at + p * line);
  const count = createGmres(space, limit)(product, x, TOLERANCE * Math.sqrt(space.inner(x, x)), x);
  if (!isRegular || count === Number.POSITIVE_INFINITY) x.values.fill(Number.NaN);
  const stages = RADAU.map((_, p) => x.values.slice(p * width, p * width + n));
  space.release();
  return stages;
}

// The adjoint equation dλ/dt = −Jᵀλ, which carries the gradient of a final cost back in time. It is as stiff as the
// flow, so a step is the three-stage Radau IIA method, which is of fifth order and damps fast modes fully.
import { createGmres, type Product } from "../gmres.js";
import { factorLu, solveLu } from "../lu.js";
import { type Vector, Workspace } from "./workspace.js";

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
  const slopes = new Float64Array(RADAU.length * n);
  const [factors, pivots, stage] = [new Float64Array(n * n), new Int32Array(n), last.slice()];
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) factors[i * n + j] = Number(i === j) - GAMMA * h * jacobians[1][j * n + i];
  }
  const product: Product<Vector> = ({ values: x }, { values: out }) => {
    slopes.fill(0);
    jacobians.forEach((J, q) => {
      for (let j = 0; j < n; j++) {
        const entry = h * x[q * n + j];
        for (let i = 0, from = j * n, to = q * n; i < n; i++) slopes[to + i] += J[from + i] * entry;
      }
    });
    COUPLINGS.forEach((coupling, p) => {
      for (let i = 0; i < n; i++) {
        stage[i] =
          x[p * n + i] - coupling[0] * slopes[i] - coupling[1] * slopes[n + i] - coupling[2] * slopes[2 * n + i];
      }
      solveLu(factors, n, pivots, stage);
      out.set(stage, p * n);
    });
  };
  const isRegular = factorLu(factors, n, pivots);
  solveLu(factors, n, pivots, stage);
  // Rounding can ask for a few more products than there are unknowns.
  const limit = 2 * slopes.length;
  const space = new Workspace(slopes.length, limit + 2);
  const x = space.vector();
  for (let p = 0; p < RADAU.length; p++) x.values.set(stage, p * n);
  const count = createGmres(space, limit)(product, x, TOLERANCE * Math.sqrt(space.inner(x, x)), x);
  const stages = x.values.slice();
  space.release();
  if (!isRegular || count === Number.POSITIVE_INFINITY) stages.fill(Number.NaN);
  return RADAU.map((_, p) => stages.subarray(p * n, (p + 1) * n));
}

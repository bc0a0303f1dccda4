// The adjoint equation dλ/dt = −Jᵀλ, which carries the gradient of a final cost back in time. It is as stiff as the
// flow, so a step is the three-stage Radau IIA method, which is of fifth order and damps fast modes fully.
import { factorLu, solveLu } from "../lu.js";

const ROOT = Math.sqrt(6);
const COUPLINGS = [
  [(88 - 7 * ROOT) / 360, (296 - 169 * ROOT) / 1800, (-2 + 3 * ROOT) / 225],
  [(296 + 169 * ROOT) / 1800, (88 + 7 * ROOT) / 360, (-2 - 3 * ROOT) / 225],
  [(16 - ROOT) / 36, (16 + ROOT) / 36, 1 / 9],
];

/** A step's stages, as shares of it back from its end, with their weights in an integral over it. */
export const RADAU = [(4 - ROOT) / 10, (4 + ROOT) / 10, 1].map((share, p) => ({ share, weight: COUPLINGS[2][p] }));

/** λ at the stages of a step of length `h` back from `last`, given J (by rows) at each. The last is the step's result. */
export function adjointStep(last: Float64Array, h: number, jacobians: readonly Float64Array[]): Float64Array[] {
  const n = last.length;
  const size = RADAU.length * n;
  const system = new Float64Array(size * size);
  const stages = new Float64Array(size);
  COUPLINGS.forEach((coupling, p) => {
    stages.set(last, p * n);
    for (let i = 0; i < n; i++) {
      const row = (p * n + i) * size;
      jacobians.forEach((J, q) => {
        for (let j = 0; j < n; j++) system[row + q * n + j] = -h * coupling[q] * J[j * n + i];
      });
      system[row + p * n + i] += 1;
    }
  });
  const pivots = new Int32Array(size);
  if (factorLu(system, size, pivots)) solveLu(system, size, pivots, stages);
  else stages.fill(Number.NaN);
  return RADAU.map((_, p) => stages.subarray(p * n, (p + 1) * n));
}

// One saddle point, solved on a coarse rule and corrected by one pass of a fine one. Their difference is its error.

import { type Matrix, matrix, maxAbs } from "../../../lib/arrays.js";
import { type BroydenZero, findBroydenZero } from "../../../lib/broyden.js";
import { type Averages, averagesNear } from "./averages.js";
import type { Equations, Overlaps } from "./equations.js";
import type { Resolution } from "./resolution.js";
import { conditionalFields, type Setting } from "./setting.js";

export type Level = "coarse" | "fine";

/** For each rule: the five unknowns, and then ln⟨−ln Z⟩, ln ε_t, ln replicon and the rotation's eigenvalue. */
export interface Node extends Record<Level, number[]> {
  c: number;
  jacobian: Matrix;
}

export const UNKNOWNS = 5;
/** The search ends at a step this short, and the next would be shorter still. */
export const TOLERANCE = 2e-5;
/** Grids serve this far from the unknowns at which they were chosen. Beyond it they are chosen anew. */
const NEAR = 0.3;
/** A first node may lie far from its guess. A later one that does may be on another curve. */
const MOST_CHOICES = { first: 16, later: 3 };
/** A replicon can vanish, as for a paramagnet, and its logarithm is what is interpolated. */
const LEAST_REPLICON = 1e-12;
const ITERATION = matrix(UNKNOWNS, UNKNOWNS, (i, j) => (i === j ? -1 : 0));

/**
 * Replica symmetry is stable while the largest eigenvalue of M → κ⟨X M X⟩ is below 1, where X = √V ∂²L/∂ω² √V. That map
 * keeps M positive, so its leading M is symmetric in the units: one number along (1, …, 1) and one across.
 * The students do not rotate among the teachers while κV⟨∂²L/∂R²⟩ is below 1 for an antisymmetric change of R.
 */
function eigenvaluesOf({ K }: Setting, { alpha, along, across }: Overlaps, { curvatures }: Averages): number[] {
  if (!curvatures) return [];
  const kappa = alpha * K;
  if (K === 1) return [Math.log(kappa * curvatures.alongSquared + LEAST_REPLICON), 0];
  const rho = along.V / across.V;
  const [a, d] = [rho * rho * curvatures.alongSquared, curvatures.acrossSquared / (K - 1)];
  const b = (rho * curvatures.betweenSquared) / Math.sqrt(K - 1);
  const rotation = curvatures.rotation / (conditionalFields(across).teacher.variance * (K - 1) * (K - 2));
  return [Math.log(kappa * ((a + d) / 2 + Math.hypot((a - d) / 2, b)) + LEAST_REPLICON), K > 2 ? kappa * rotation : 0];
}

/** The saddle point at c near the unknowns `guess`, or undefined if none is found from there. */
export function solveNode(
  setting: Setting,
  resolutions: Record<Level, Resolution>,
  { decode, residuals }: Equations,
  c: number,
  guess: number[],
  jacobian = ITERATION,
): Node | undefined {
  const isValid = ({ along, across }: Overlaps): boolean => along.V > 0 && across.V > 0;
  /** The residuals and then the other entries of a node, on the grids chosen at `reference`. */
  function passesNear(reference: number[], level: Level) {
    const averagesAt = averagesNear(setting, decode(c, reference), resolutions[level]);
    return (y: number[], withCurvatures = false): number[] => {
      const overlaps = decode(c, y);
      if (!isValid(overlaps)) return y.map(() => Number.NaN);
      const averages = averagesAt(overlaps, withCurvatures);
      const logs = [-averages.logZ, averages.trainingError].map(Math.log);
      return [...residuals(y, overlaps, averages), ...logs, ...eigenvaluesOf(setting, overlaps, averages)];
    };
  }
  const distance = (a: number[], b: number[]): number => maxAbs(a.map((x, i) => x - b[i]));

  const choices = MOST_CHOICES[jacobian === ITERATION ? "first" : "later"];
  let reference = guess;
  for (let choice = 0; choice < choices && isValid(decode(c, reference)); choice++) {
    const [from, pass] = [reference, passesNear(reference, "coarse")];
    // A search that leaves the grids' range is ended there, by a zero.
    const within = (y: number[]): number[] =>
      distance(y, from) > 3 * NEAR ? y.map(() => 0) : pass(y).slice(0, UNKNOWNS);
    const zero: BroydenZero | undefined = findBroydenZero(within, from, jacobian, TOLERANCE);
    if (!zero) return undefined;
    reference = zero.y;
    if (distance(zero.y, from) > NEAR) continue;

    const [coarse, fine] = [pass(zero.y, true), passesNear(zero.y, "fine")(zero.y, true)];
    let last = fine;
    const corrected = (y: number[]): number[] => {
      const entries = pass(y);
      last = fine.map((entry, i) => entry + ((entries[i] ?? coarse[i]) - coarse[i]));
      return last.slice(0, UNKNOWNS);
    };
    const better = findBroydenZero(corrected, zero.y, zero.jacobian, TOLERANCE, fine.slice(0, UNKNOWNS));
    if (!better || !last.every(Number.isFinite)) return undefined;
    return {
      ...{ c, jacobian: zero.jacobian },
      coarse: [...zero.y, ...coarse.slice(UNKNOWNS)],
      fine: [...better.y, ...last.slice(UNKNOWNS)],
    };
  }
  return undefined;
}

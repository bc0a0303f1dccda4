// Stationary states: how one is reached from a start, and when two are the same.

import { coarsen } from "./coarsen.js";
import type { State } from "./free-energy.js";
import { minimize } from "./minimize.js";
import type { Networks } from "./networks.js";
import type { Blocks } from "./partition.js";

type Energies = Pick<State, "freeEnergy" | "epsilon">;

/** Free energies closer than this are equal. */
export const resolution = ({ rounding }: Networks, alpha: number): number => 30 * rounding(alpha);

/** States are one if they have the same F and the same slope of F in α. That covers every symmetry, signs and rotations too. */
export function isSame(networks: Networks, a: State, b: Energies): boolean {
  const tolerance = resolution(networks, a.alpha);
  const slope = a.alpha * networks.K * Math.abs(a.epsilon - b.epsilon);
  return Math.abs(a.freeEnergy - b.freeEnergy) < tolerance && slope < Math.sqrt(tolerance);
}

/** A minimum within the symmetry of `start`, written with all the symmetry that it has. */
export function relaxed(networks: Networks, start: Blocks, alpha: number, side = 1): State | undefined {
  const state = minimize(networks, start, alpha, side);
  if (!state) return undefined;
  const coarse = coarsen(networks, state);
  return coarse === state ? state : (minimize(networks, coarse, alpha) ?? state);
}

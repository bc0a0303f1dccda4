import type { Solutions } from "./branches.js";
import { hasCubicTerm, type Kernel } from "./kernel.js";
import { GRID, type Path } from "./path.js";
import { logOf, type SiteState } from "./state.js";

/** The state at K = ∞ with R = Δ, where S and C vanish as 1/K. Its free energy is per unit: αε_g − ½ ln(1 − Δ²). */
export function infiniteState(kernel: Kernel, alpha: number, Delta: number, gap = 1 - Math.abs(Delta)): SiteState {
  const epsilon = kernel.drop(gap, Delta < 0 ? -1 : 1);
  const freeEnergy = alpha * epsilon - logOf(gap * (2 - gap), -Delta * Delta) / 2;
  return { R: Delta, S: 0, C: 0, epsilon, freeEnergy };
}

/** The stationary states at K = ∞: 1/α = (1 − Δ²) h'(Δ)/Δ. */
export function infiniteSolutions(kernel: Kernel): Solutions<SiteState> {
  const unspecialized = (alpha: number): SiteState => infiniteState(kernel, alpha, 0);
  if (kernel.plateau === 0) return { unspecialized };
  const path = (side: number): Path<SiteState> => {
    const Delta = (x: number): number => -side * Math.expm1(-x);
    const tau = (x: number): number => Math.exp(-x) * (2 - Math.exp(-x)) * kernel.meanCurvature(0, Delta(x));
    const state = (x: number, alpha: number): SiteState => infiniteState(kernel, alpha, Delta(x), Math.exp(-x));
    return { knots: GRID.map((x) => ({ x, tau: tau(x) })), tau, state };
  };
  return { unspecialized, positive: { ...path(1), rises: hasCubicTerm(kernel) }, negative: path(-1) };
}

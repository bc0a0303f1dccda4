import { follow, type Point } from "../../lib/continuation.js";
import type { Solutions } from "./branches.js";
import { hasCubicTerm, type Kernel } from "./kernel.js";
import { GRID, optionsFor, type Stationary, type Stretch, stretchesOf } from "./path.js";
import { logOf, type SiteState } from "./state.js";

/** The state at K = ∞ with R = Δ, where S and C vanish as 1/K. Its free energy is per unit: αε_g − ½ ln(1 − Δ²). */
export function infiniteState(kernel: Kernel, alpha: number, Delta: number, gap = 1 - Math.abs(Delta)): SiteState {
  const epsilon = kernel.drop(gap, Delta < 0 ? -1 : 1);
  const freeEnergy = alpha * epsilon - logOf(gap * (2 - gap), -Delta * Delta) / 2;
  return { R: Delta, S: 0, C: 0, epsilon, freeEnergy };
}

/** The stationary states with R > 0 (`side` 1) or R < 0 (−1): 1/α = (1 − Δ²) D, with D = h'(Δ)/Δ. */
function pathOf(kernel: Kernel, side: number): Stretch<SiteState>[] {
  const solve = (x: number): Point & { Delta: number; gap: number; D: number } => {
    const [Delta, gap] = [-side * Math.expm1(-x), Math.exp(-x)];
    const D = kernel.chord(Delta, gap);
    return { x, lambda: gap * (2 - gap) * D, Delta, gap, D };
  };
  const stationary: Stationary<ReturnType<typeof solve>, SiteState> = {
    solve,
    state: ({ Delta, gap }, alpha) => infiniteState(kernel, alpha, Delta, gap),
    // Of the blocks in hessian.ts, the rotations are now the softest that mix units. A change of one unit alone has
    // the curvature of the same change in all, which the folds show.
    asymmetricModes({ D }) {
      const rotation = 1 - kernel.meanCurvature(0, 0) / D;
      if (kernel.quadratic || Math.abs(rotation) < kernel.rounding) return undefined;
      return rotation < 0 ? Number.POSITIVE_INFINITY : 0;
    },
  };
  const options = optionsFor(kernel, side > 0 && hasCubicTerm(kernel));
  return stretchesOf(stationary, follow(stationary, solve(0), GRID, options), options).map((stretch) => {
    if (stretch.kind !== "barrier") return stretch;
    return { ...stretch, at: (alpha) => ({ ...stretch.at(alpha), unstableModes: Number.POSITIVE_INFINITY }) };
  });
}

/** The stationary states at K = ∞. */
export function infiniteSolutions(kernel: Kernel): Solutions<SiteState> {
  const unspecialized: Solutions<SiteState>["unspecialized"] = (alpha, stable) =>
    Object.assign(infiniteState(kernel, alpha, 0), { unstableModes: stable ? 0 : Number.POSITIVE_INFINITY });
  if (kernel.plateau === 0) return { unspecialized, positive: [] };
  const negative = () => ({ stretches: kernel.even ? [] : pathOf(kernel, -1), notes: [] });
  return { unspecialized, positive: pathOf(kernel, 1), negative, mirrored: kernel.quadratic };
}

import { negativeDirections } from "../../lib/inertia.js";
import type { Kernel } from "./kernel.js";
import type { Coordinates } from "./state.js";

/**
 * The number of directions that break site symmetry and lower F = αK ε_g − ½ ln det V, with V = Q − RRᵀ. It is
 * undefined where rounding hides their curvature: close to R = S at α_d. A flat direction does not count.
 *
 * For changes r of R and q of Q, with W = V⁻¹ and δV = q − rRᵀ − Rrᵀ,
 *
 *     δ²F = α Σ_{i<k} k''(Q_ik) q_ik² − α Σ_in k''(R_in) r_in² + ½ tr(W δV W δV) + tr(W r rᵀ).
 *
 * Renaming the units leaves this unchanged, so it splits into one small block for each representation of the
 * permutations. The blocks below are v δ²F. The site-symmetric block changes its sign at the folds, and is left to them.
 */
export function asymmetricModes(kernel: Kernel, K: number, alpha: number, point: Coordinates): number | undefined {
  const { Delta, m, C, u, v } = point;
  const S = (m - Delta) / K;
  const atR = alpha * v * kernel.curvature(S + Delta);
  const atS = alpha * v * kernel.curvature(S);
  const atC = alpha * v * kernel.curvature(C);
  // r is antisymmetric, with rows that sum to 0: the students rotate among the teachers, and V stays.
  const rotation = kernel.quadratic && Delta !== 0 ? 0 : 1 - atS;
  if (Math.max(Math.abs(rotation), Math.abs(atR - atS)) < kernel.rounding) return undefined;

  // In (q, r): both are symmetric, with no diagonal and rows that sum to 0. Pairs of students mix.
  const pairs = negativeDirections([
    [atC / 2, [1, 0]],
    [1 / (2 * v), [1, -2 * Delta]],
    [rotation, [0, 1]],
  ]);

  // In (s, c, b, a): each unit changes by its own x_i, with Σ x_i = 0. With e = (1, …, 1)/√K, and Z the part of diag(x)
  // across e, r = aZ + b xeᵀ + c exᵀ and q = s (Z − z√K (xeᵀ + exᵀ)/2). At K = 2, Z vanishes.
  const [z, root] = [1 - 2 / K, Math.sqrt(K)];
  const units = negativeDirections([
    [(atC * z * K) / 4, [1, 0, 0, 0]],
    [v / u - atS, [0, 1, 0, 0]],
    [z / (2 * v), [1, 0, 0, -2 * Delta]],
    [1 / u, [(z * root) / 2, Delta, m, 0]],
    [rotation, [0, 0, 1, 0]],
    [rotation * z, [0, 0, 0, 1]],
    [atS - atR, [0, 1 / root, 1 / root, z]],
  ]);

  return (rotation < 0 ? ((K - 1) * (K - 2)) / 2 : 0) + pairs * Math.max(0, (K * (K - 3)) / 2) + units * (K - 1);
}

import type { Thermodynamics } from "./branches.js";
import type { Kernel } from "./kernel.js";

export interface SiteState extends Thermodynamics {
  R: number;
  S: number;
  C: number;
}

/**
 * A site-symmetric state in variables that keep their digits at large K and α.
 * The entropy is ½ ln u + ½ (K − 1) ln v, with u = 1 + (K − 1) C − m² and v = 1 − C − Δ².
 */
export interface Coordinates {
  /** Δ = R − S, and 1 − Δ. */
  Delta: number;
  gap: number;
  /** m = R + (K − 1) S, and 1 − m. */
  m: number;
  mu: number;
  C: number;
  u: number;
  v: number;
}

/** ln(value), given value − 1 as well. */
export function logOf(value: number, minusOne: number): number {
  return value > 0.5 ? Math.log1p(minusOne) : Math.log(value);
}

/** The overlaps, ε_g and the free energy. The linear part of k gives k'(0)(u + (1 − m)²)/2, with nothing to cancel. */
export function siteState(kernel: Kernel, K: number, alpha: number, point: Coordinates): SiteState {
  const { Delta, gap, m, mu, C, u, v } = point;
  const S = (m < 0.5 ? m - Delta : gap - mu) / K;
  const own = Delta + S < 0 ? kernel.drop(1 + Delta + S, -1) : kernel.drop(gap - S);
  const nonlinear = own + (K - 1) * (kernel.h(C) / 2 - kernel.h(S));
  const epsilon = (kernel.linear * (u + mu * mu)) / 2 + (kernel.plateau > 0 ? Math.max(0, nonlinear) : 0);
  const entropy = (logOf(u, (K - 1) * C - m * m) + (K - 1) * logOf(v, -C - Delta * Delta)) / 2;
  return { R: Delta + S, S, C, epsilon, freeEnergy: alpha * K * epsilon - entropy };
}

import { bivariateTail, sineOf, standardized, upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";

/** The function linear · (z − h) + quadratic · (z − h)²/2 above z = h, and 0 below, of a standard normal z. */
export interface Ramp {
  h: number;
  linear: number;
  quadratic: number;
}

/** ⟨max(z − h, 0)⟩. */
export function rampMean(h: number): number {
  return normalDensity(h) - h * upperTail(h);
}

/**
 * The average product of two ramps of X and Y, which have the correlation ρ. `both` is P(X > h, Y > k). With m_jn the
 * average of (X − h)^j (Y − k)^n/(j! n!) there, Stein's lemma gives (j + 1) m_j+1,n = m_j−1,n + ρ m_j,n−1 − h m_jn.
 */
export function rampProduct(x: Ramp, y: Ramp, rho: number, both = bivariateTail(x.h, y.h, rho)): number {
  const h = x.h;
  const k = y.h;
  const given = standardized(k, h, rho);
  const density = normalDensity(h);
  const onX = density * upperTail(given);
  const onY = normalDensity(k) * upperTail(standardized(h, k, rho));
  const edge = Math.abs(rho) < 1 ? density * sineOf(rho) * rampMean(given) : density * Math.max(0, rho * h - k);
  const m10 = onX + rho * onY - h * both;
  const m01 = onY + rho * onX - k * both;
  const m11 = edge + rho * both - h * m01;
  const m02 = (both + rho * edge - k * m01) / 2;
  const m21 = (m01 + rho * m10 - h * m11) / 2;
  const m12 = (m10 + rho * m01 - k * m11) / 2;
  const m22 = (m02 + rho * m11 - h * m12) / 2;
  return x.linear * (y.linear * m11 + y.quadratic * m12) + x.quadratic * (y.linear * m21 + y.quadratic * m22);
}

import { sineOf, standardized, upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";

/** ⟨max(z − h, 0)⟩. */
export function rampMean(h: number): number {
  return normalDensity(h) - h * upperTail(h);
}

/** ⟨max(X − h, 0) max(Y − k, 0)⟩ at the correlation ρ, by Stein's lemma. `both` is P(X > h, Y > k). */
export function rampProduct(h: number, k: number, rho: number, both: number): number {
  const given = standardized(k, h, rho);
  const density = normalDensity(h);
  const onX = density * upperTail(given);
  const onY = normalDensity(k) * upperTail(standardized(h, k, rho));
  const edge = Math.abs(rho) < 1 ? density * sineOf(rho) * rampMean(given) : density * Math.max(0, rho * h - k);
  return edge + rho * both - h * (onY + rho * onX - k * both);
}

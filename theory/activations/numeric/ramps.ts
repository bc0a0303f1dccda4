import { bivariateTail, upperTail } from "../../../lib/normal-tails.js";
import { normalDensity } from "../../../lib/quadrature.js";

// A ramp is max(z − h, 0) of a standard normal z. X and Y are such variables with the correlation ρ.

/** √(1 − ρ²), kept above zero so that quotients take their limits. */
export function sineOf(rho: number): number {
  return Math.sqrt((1 - rho) * (1 + rho)) || 1e-100;
}

/** ⟨max(z − h, 0)⟩. */
export function rampMean(h: number): number {
  return normalDensity(h) - h * upperTail(h);
}

/** ⟨max(X − h, 0) max(Y − k, 0)⟩, by Stein's lemma. `both` is P(X > h, Y > k). */
export function rampProduct(h: number, k: number, rho: number, both = bivariateTail(h, k, rho)): number {
  const sine = sineOf(rho);
  const [givenX, givenY] = [(k - rho * h) / sine, (h - rho * k) / sine];
  const edge = normalDensity(h) * (sine * normalDensity(givenX) - k * upperTail(givenX));
  return (rho + h * k) * both + edge - h * normalDensity(k) * upperTail(givenY);
}

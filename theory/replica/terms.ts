import { logOf } from "../equilibrium/state.js";

/**
 * How β enters f: through B = offset + weight·H, and the product αβ = α·coupling.
 * At β = 0, α stands for αβ. At β = ∞, B stands for B/β, and f for f − α ln β.
 */
export interface Temperature {
  offset: number;
  weight: number;
  coupling: number;
}

export function temperatureOf(beta: number): Temperature {
  return Number.isFinite(beta)
    ? { offset: 1, weight: beta, coupling: beta || 1 }
    : { offset: 0, weight: 1, coupling: 1 };
}

/** The parts of f, each computed apart so that it keeps its digits as δ → 1. */
export interface Terms {
  delta: number;
  /** 1 − δ. */
  rest: number;
  /** δ − Δ². */
  excess: number;
  /** h(1) − h(δ). */
  H: number;
  A: number;
}

/** f = α (βA/B + ln B) − (δ − Δ²)/(1 − δ) − ln(1 − δ), with B = 1 + βH. */
export function freeEnergyOf({ offset, weight, coupling }: Temperature, alpha: number, terms: Terms): number {
  const { delta, rest, excess, H, A } = terms;
  const B = offset + weight * H;
  const logB = weight === 0 ? H : logOf(B, offset - 1 + weight * H);
  // B vanishes only for a linear activation at β = ∞, which has no energy.
  const energy = B === 0 ? 0 : (coupling * A) / B + logB;
  return alpha * energy - excess / rest - logOf(rest, -delta);
}

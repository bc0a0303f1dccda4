import type { Model } from "../../theory/model/model.js";

/** Rough seconds for each kind of work. They pace the progress and decide on threads, and never change a result. */
export interface Costs {
  chainStep: number;
  descentStep: number;
  drawExample: number;
  /** One example in a pass over the set. With the force it costs twice this. */
  visitExample: number;
  point: number;
}

export function costsOf({ K, M }: Model, N: number): Costs {
  return {
    chainStep: 1e-9 * (25 + 8 * (K + M) + 0.3 * (K + M) ** 2),
    descentStep: 1e-9 * (20 + K * (10 + 0.15 * N)),
    drawExample: 1e-9 * (20 + N),
    visitExample: 1e-9 * K * (4 + 0.07 * N),
    point: 1e-9 * (2000 + 40 * (K + M) ** 2),
  };
}

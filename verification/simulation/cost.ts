import type { Model } from "../../theory/model/model.js";
import { kernelsCover } from "./coverage.js";

/** Rough seconds for each kind of work. They pace the progress and decide on threads, and never change a result. */
export interface Costs {
  chainStep: number;
  descentStep: number;
  drawExample: number;
  /** One example in a pass over the set. With the force it costs twice this. */
  visitExample: number;
  point: number;
}

/** The plain simulator takes about this many times as long as the kernels. */
const PLAIN_FACTOR = { online: 10, fixedSet: 35 };

export function costsOf(model: Model, N: number): Costs {
  const { K, M } = model;
  const { online, fixedSet } = kernelsCover(model) ? { online: 1, fixedSet: 1 } : PLAIN_FACTOR;
  return {
    chainStep: 1e-9 * online * (25 + 8 * (K + M) + 0.3 * (K + M) ** 2),
    descentStep: 1e-9 * fixedSet * (20 + K * (10 + 0.15 * N)),
    drawExample: 1e-9 * fixedSet * (20 + N),
    visitExample: 1e-9 * fixedSet * K * (4 + 0.07 * N),
    point: 1e-9 * (2000 + 40 * (K + M) ** 2),
  };
}

import { lowest } from "../../lib/arrays.js";
import type { Stage } from "../model/stages.js";

const PER_FIELD = 25;

/** The N from which on SGD is the diffusion. */
export function leastDimension({ legs }: { legs: readonly Pick<Stage, "model">[] }): number {
  const { K, M, spectrum } = legs[0].model;
  return Math.ceil((PER_FIELD * (K + M)) / lowest(spectrum?.fractions ?? [1]));
}

export function smallDimensionNote(N: number, leastN: number): string[] {
  if (N >= leastN) return [];
  return [
    `N = ${N} is too small for the theory, which takes SGD as a diffusion and needs N ≥ ${leastN} here. Its numbers are only a rough guide: use simulate.`,
  ];
}

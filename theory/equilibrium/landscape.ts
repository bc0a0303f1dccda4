import { linspace } from "../../lib/arrays.js";
import { DEFAULT_POINTS, single } from "../experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { type EquilibriumResult, equilibrium } from "./equilibrium.js";
import { infiniteState } from "./infinite.js";
import { relax } from "./relax.js";
import { equilibriumKernel } from "./setting.js";
import type { SiteState } from "./state.js";

export interface Landscape extends EquilibriumResult {
  /** The lowest free energy at each Δ = R − S, in rising order. The `states` are its stationary points. */
  points: ({ Delta: number } & SiteState)[];
}

/**
 * The free energy against Δ = R − S at one α, minimized over the other two order parameters.
 *
 * @example landscape({ activation: "relu", K: 5, alpha: 17 }).points
 */
export function landscape(input: ExperimentInput): Landscape {
  const experiment = parseExperiment(input);
  const [K, alpha] = [single(experiment, "K"), single(experiment, "alpha")];
  const result = equilibrium(input);
  const kernel = equilibriumKernel(experiment);
  const { points: count = DEFAULT_POINTS } = experiment;
  // Just past a weak transition the wells are too shallow to show on the whole range, |Δ| < √(K/(K − 1)).
  const reach = Math.max(...result.states.map(({ R, S }) => Math.abs(R - S)));
  const widest = reach > 0.005 && reach < 0.1 ? 1.4 * reach : 1 / Math.sqrt(1 - 1 / K);
  // The steps shorten toward the ends, where the minima go as α grows and the entropy is steep.
  const angles = linspace(-1, 1, count + 2).slice(1, -1);
  const points = angles.map((angle) => {
    const Delta = widest * Math.sin((Math.PI / 2) * angle);
    return { Delta, ...(Number.isFinite(K) ? relax(kernel, K, alpha, Delta) : infiniteState(kernel, alpha, Delta)) };
  });
  return { ...result, experiment: { ...result.experiment, points: count }, points };
}

import { distinct, highest, lowest } from "../../lib/arrays.js";
import type { BranchName, Diagram, Stability } from "../../theory/equilibrium/branches.js";
import { curvesOn } from "../../theory/equilibrium/curves.js";
import { siteDiagram } from "../../theory/equilibrium/equilibrium.js";
import { equilibriumKernel } from "../../theory/equilibrium/setting.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import { replicaDiagram } from "../../theory/replica/saddle.js";

/** A line of a theory's minima, along that theory's own α. `Delta` is R − S. */
export interface MinimaCurve {
  /** The high-temperature theory has lines for each K, and the replica theory for each β. */
  K?: number;
  beta?: number;
  branch: BranchName;
  stability: Stability;
  points: { alpha: number; epsilon: number; Delta: number }[];
}

export type GibbsCurves = Record<"highTemperature" | "replica", MinimaCurve[]>;

/** The lines reach this factor in α beyond the samples. */
const MARGIN = 1.5;

function minimaAround<State extends { epsilon: number }>(
  diagram: Diagram<State>,
  alphas: number[],
  DeltaOf: (state: State) => number,
): MinimaCurve[] {
  return curvesOn(diagram, lowest(alphas) / MARGIN, highest(alphas) * MARGIN, true)
    .lines.filter(({ stability }) => stability !== "unstable")
    .map(({ branch, stability, points }) => ({
      ...{ branch, stability },
      points: points.map((point) => ({ alpha: point.alpha, epsilon: point.epsilon, Delta: DeltaOf(point) })),
    }));
}

/** Both theories around the settings that were sampled. */
export function gibbsCurves(
  { activation }: ExperimentInput,
  settings: readonly Record<"K" | "beta" | "alpha" | "alphaBeta", number>[],
): GibbsCurves {
  const kernel = equilibriumKernel(parseExperiment({ activation }));
  const [Ks, betas, alphas, alphaBetas] = (["K", "beta", "alpha", "alphaBeta"] as const).map((key) =>
    distinct(settings.map((setting) => setting[key])),
  );
  return {
    highTemperature: Ks.flatMap((K) =>
      minimaAround(siteDiagram(kernel, K), alphaBetas, ({ R, S }) => R - S).map((line) => ({ K, ...line })),
    ),
    replica: betas.flatMap((beta) =>
      minimaAround(replicaDiagram(kernel, beta), alphas, ({ Delta }) => Delta).map((line) => ({ beta, ...line })),
    ),
  };
}

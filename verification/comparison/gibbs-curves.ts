import { distinct, highest, lowest } from "../../lib/arrays.js";
import type { BranchName, Diagram, Stability } from "../../theory/equilibrium/branches.js";
import { curvesOn } from "../../theory/equilibrium/curves.js";
import { siteDiagram } from "../../theory/equilibrium/equilibrium.js";
import { equilibriumKernel } from "../../theory/equilibrium/setting.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import type { FiniteDiagram } from "../../theory/replica/finite/diagram.js";
import type { ReplicaSymmetry } from "../../theory/replica/replicon.js";
import { replicaDiagram } from "../../theory/replica/saddle.js";

/** A line of a theory's minima, along that theory's own α. `Delta` is R − S. */
export interface MinimaCurve {
  /** The limit β → 0 has lines for each K, the limit K → ∞ for each β, and the theory at a finite K for each pair. */
  K?: number;
  beta?: number;
  branch: BranchName;
  stability: Stability;
  points: { alpha: number; epsilon: number; Delta: number; replicaSymmetry?: ReplicaSymmetry }[];
}

export type GibbsCurves = Record<"finiteReplica" | "highTemperature" | "replica", MinimaCurve[]>;

/** The lines reach this factor in α beyond the samples. */
export const MARGIN = 1.5;

function minimaAround<State extends { epsilon: number; replicaSymmetry?: ReplicaSymmetry }>(
  diagram: Diagram<State>,
  alphas: number[],
  DeltaOf: (state: State) => number,
): MinimaCurve[] {
  return curvesOn(diagram, lowest(alphas) / MARGIN, highest(alphas) * MARGIN, true)
    .lines.filter(({ stability }) => stability !== "unstable")
    .map(({ branch, stability, points }) => ({
      ...{ branch, stability },
      points: points.map((point) => ({
        ...{ alpha: point.alpha, epsilon: point.epsilon, Delta: DeltaOf(point) },
        ...(point.replicaSymmetry && { replicaSymmetry: point.replicaSymmetry }),
      })),
    }));
}

/** The theories around the settings that were sampled. */
export function gibbsCurves(
  { activation, noise }: ExperimentInput,
  settings: readonly (Record<"K" | "beta" | "alpha" | "alphaBeta", number> & { highTemperature: object | null })[],
  finite: readonly { K: number; beta: number; diagram: FiniteDiagram }[],
): GibbsCurves {
  const kernel = () => equilibriumKernel(parseExperiment({ activation }));
  const withLimits = settings.filter(({ highTemperature }) => highTemperature);
  const [Ks, betas] = (["K", "beta"] as const).map((key) => distinct(withLimits.map((setting) => setting[key])));
  const [alphas, alphaBetas] = (["alpha", "alphaBeta"] as const).map((key) => settings.map((setting) => setting[key]));
  return {
    finiteReplica: finite.flatMap(({ K, beta, diagram }) =>
      minimaAround(diagram, alphas, ({ R, S }) => R - S).map((line) => ({ K, beta, ...line })),
    ),
    highTemperature: Ks.flatMap((K) =>
      minimaAround(siteDiagram(kernel(), K), alphaBetas, ({ R, S }) => R - S).map((line) => ({ K, ...line })),
    ),
    replica: (noise ? [] : betas).flatMap((beta) =>
      minimaAround(replicaDiagram(kernel(), beta), alphas, ({ Delta }) => Delta).map((line) => ({ beta, ...line })),
    ),
  };
}

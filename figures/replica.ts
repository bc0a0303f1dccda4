import { type Figure, figure } from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import type { ReplicaPhases, ReplicaResult } from "../theory/replica/index.js";
import { branchPanel, branchRows } from "./branch-curves.js";
import { describeEquilibrium } from "./equilibrium.js";
import { phasePanels } from "./phases.js";

/** One line that names the model, for tables and figures. */
export function describeReplica(result: Pick<ReplicaResult, "experiment"> | ReplicaPhases): string {
  const { beta } = result.experiment;
  const model = `${describeEquilibrium(result)}, K → ∞`;
  if ("transitions" in result) return model;
  return `${model}, β ${typeof beta === "number" ? `= ${formatNumber(beta)}` : "→ 0"}`;
}

/** ε_g, the training error, Δ and δ against α. */
export function replicaFigure(result: ReplicaResult): Figure {
  const curves = branchRows(result, result.curves);
  const titles = { epsilon: "ε_g", trainingError: "training error ε_t", Delta: "Δ = R − S", delta: "δ = q − p" };
  const panels = Object.entries(titles).map(([field, title], i) =>
    branchPanel(curves, field, title, result.alphaDefinition, i === 1),
  );
  return figure({ text: "Replica-symmetric equilibrium", subtitle: describeReplica(result) }, panels);
}

/** The phase diagram in (α, 1/β). */
export function replicaPhasesFigure(result: ReplicaPhases): Figure {
  const transitions = result.transitions.map((transition) => ({ ...transition, height: 1 / transition.beta }));
  const title = { text: "Replica-symmetric phase diagram", subtitle: describeReplica(result) };
  return figure(title, phasePanels(transitions, result.alphaDefinition, "1/β"));
}

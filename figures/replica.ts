import { type Encoding, type Figure, figure, type Layer, layer, type Panel } from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import type {
  FiniteReplicaPhases,
  FiniteReplicaResult,
  ReplicaPhases,
  ReplicaResult,
} from "../theory/replica/index.js";
import { branchPanel, branchRows } from "./branch-curves.js";
import { brokenShade, isBroken, SHADE } from "./broken-shade.js";
import { describeEquilibrium } from "./equilibrium.js";
import { phasePanels } from "./phases.js";

const ERRORS = { epsilon: "ε_g", trainingError: "training error ε_t" };

/** One line that names the model, for tables and figures. */
export function describeReplica(result: Pick<ReplicaResult, "experiment">): string {
  const { beta, K } = result.experiment;
  const model = `${describeEquilibrium(result)}${K === undefined ? ", K → ∞" : ""}`;
  if ("transitions" in result) return model;
  return `${model}, β ${typeof beta === "number" ? `= ${formatNumber(beta)}` : "→ 0"}`;
}

/** A panel with layers under its first line, on that line's axes. */
function beneath(panel: Panel, shade: (axes: Encoding) => Layer[]): Panel {
  const layers = panel.layer as Layer[];
  const { x, y } = layers.find(({ encoding }) => encoding?.detail)?.encoding ?? {};
  return { ...panel, layer: [...shade({ x, y }), ...layers] };
}

const subtitleOf = (result: Pick<ReplicaResult, "experiment">, hasBroken: boolean): string =>
  `${describeReplica(result)}${hasBroken ? ". Shaded: replica symmetry is broken." : ""}`;

/** ε_g, the training error and the overlaps against α: Δ and δ at K → ∞, and R, S and the replicon at a finite K. */
export function replicaFigure(result: ReplicaResult | FiniteReplicaResult): Figure {
  const curves = branchRows(result as ReplicaResult, (result as ReplicaResult).curves);
  const { K } = result.experiment;
  const finite = {
    ...("bayesError" in curves.lines[0] && { bayesError: "Bayes error" }),
    ...{ R: "R", ...(K !== 1 && { S: "S" }), q: "q", replicon: "replicon (stable below 1)" },
  };
  const titles = Object.entries({
    ...ERRORS,
    ...(K === undefined ? { Delta: "Δ = R − S", delta: "δ = q − p" } : finite),
  });
  const columns = titles.length > 4 ? 3 : 2;
  const panels = titles.map(([field, title], i) =>
    beneath(branchPanel(curves, field, title, result.alphaDefinition, i === columns - 1), (axes) =>
      brokenShade(curves.lines, axes),
    ),
  );
  const subtitle = subtitleOf(result, curves.lines.some(isBroken));
  return figure({ text: "Replica-symmetric equilibrium", subtitle }, panels, columns);
}

/** The phase diagram in (α, 1/β). */
export function replicaPhasesFigure(result: ReplicaPhases | FiniteReplicaPhases): Figure {
  const transitions = result.transitions.map((transition) => ({ ...transition, height: 1 / transition.beta }));
  const [lines, ...windows] = phasePanels(transitions, result.alphaDefinition, "1/β");
  const broken = transitions.filter(isBroken).map(({ alphaC, height }) => ({ alpha: alphaC, height }));
  const marked = beneath(lines, (axes) =>
    broken.length ? [layer(broken, { type: "circle", size: 300, ...SHADE }, axes)] : [],
  );
  const title = { text: "Replica-symmetric phase diagram", subtitle: subtitleOf(result, broken.length > 0) };
  return figure(title, [marked, ...windows]);
}

import { type Figure, figure, type Layer, layer, type Panel } from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import type { Row } from "../lib/table.js";
import type {
  FiniteReplicaPhases,
  FiniteReplicaResult,
  ReplicaPhases,
  ReplicaResult,
} from "../theory/replica/index.js";
import { branchPanel, branchRows } from "./branch-curves.js";
import { describeEquilibrium } from "./equilibrium.js";
import { phasePanels } from "./phases.js";

const BROKEN = { colour: "#d62728", opacity: 0.22, legend: "Shaded red: replica symmetry is broken." };
const ERRORS = { epsilon: "ε_g", trainingError: "training error ε_t" };

/** One line that names the model, for tables and figures. */
export function describeReplica(result: Pick<ReplicaResult, "experiment">): string {
  const { beta, K } = result.experiment;
  const model = `${describeEquilibrium(result)}${K === undefined ? ", K → ∞" : ""}`;
  if ("transitions" in result) return model;
  return `${model}, β ${typeof beta === "number" ? `= ${formatNumber(beta)}` : "→ 0"}`;
}

const isBroken = ({ replicaSymmetry }: Row): boolean => replicaSymmetry === "broken";

/** A panel with a shade under its first line, on that line's axes. */
function shaded(panel: Panel, rows: Row[], mark: "line" | "circle"): Panel {
  if (!rows.length) return panel;
  const layers = panel.layer as Layer[];
  const { x, y } = layers.find(({ encoding }) => encoding?.detail)?.encoding ?? {};
  const style = { color: BROKEN.colour, opacity: BROKEN.opacity };
  const shade =
    mark === "line"
      ? layer(rows, { type: "line", strokeWidth: 9, strokeCap: "butt", ...style }, { x, y, detail: { field: "line" } })
      : layer(rows, { type: "circle", size: 300, ...style }, { x, y });
  return { ...panel, layer: [shade, ...layers] };
}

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
  // A line that fails twice is shaded in two pieces.
  let piece = 0;
  const broken = curves.lines.flatMap((row, i, all) => {
    if (row.line !== all[i - 1]?.line || !isBroken(all[i - 1])) piece++;
    return isBroken(row) ? [{ ...row, line: piece } as Row] : [];
  });
  const panels = titles.map(([field, title], i) => {
    const rows = broken.map(({ line, alpha, [field]: value }) => ({ line, alpha, [field]: value }));
    return shaded(branchPanel(curves, field, title, result.alphaDefinition, i === columns - 1), rows, "line");
  });
  const subtitle = [describeReplica(result), ...(broken.length ? [BROKEN.legend] : [])].join(". ");
  return figure({ text: "Replica-symmetric equilibrium", subtitle }, panels, columns);
}

/** The phase diagram in (α, 1/β). */
export function replicaPhasesFigure(result: ReplicaPhases | FiniteReplicaPhases): Figure {
  const transitions = result.transitions.map((transition) => ({ ...transition, height: 1 / transition.beta }));
  const [lines, ...windows] = phasePanels(transitions, result.alphaDefinition, "1/β");
  const broken = transitions
    .filter(({ replicaSymmetry }) => replicaSymmetry === "broken")
    .map(({ alphaC, height }) => ({ alpha: alphaC, height }));
  const subtitle = [describeReplica(result), ...(broken.length ? [BROKEN.legend] : [])].join(". ");
  return figure({ text: "Replica-symmetric phase diagram", subtitle }, [shaded(lines, broken, "circle"), ...windows]);
}

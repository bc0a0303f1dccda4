import { highest } from "../lib/arrays.js";
import { type Figure, figure, layer, linearAxis, type Panel, panel } from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import type { Row } from "../lib/table.js";
import type { EquilibriumPhases, EquilibriumResult, Landscape } from "../theory/equilibrium/index.js";
import { describeModel } from "../theory/model/model.js";
import { type BranchRows, branchColour, branchPanel, branchRows } from "./branch-curves.js";
import { phasePanels } from "./phases.js";

/** One line that names the model, for tables and figures. */
export function describeEquilibrium({ experiment }: Pick<EquilibriumResult, "experiment">): string {
  const { activation, teacherActivation, scaling, K, M, T, a, noise } = experiment;
  const sizes = [typeof K === "number" && `K = ${formatNumber(K)}`, M !== undefined && M !== K && `M = ${M}`];
  return [describeModel({ activation, teacherActivation, scaling, T, a, noise }), ...sizes].filter(Boolean).join(", ");
}

/** The heights at which a wall with R > S is flatter than on both sides. Such a shoulder becomes a well at a larger α. */
function shoulders(samples: readonly { Delta: number; excess: number }[]): number[] {
  const wall = samples.filter(({ Delta }) => Delta > 0);
  const slopes = wall.slice(1).map((next, i) => (next.excess - wall[i].excess) / (next.Delta - wall[i].Delta));
  const isShoulder = (i: number): boolean => slopes[i] > 0 && slopes[i] < slopes[i - 1] && slopes[i] < slopes[i + 1];
  return wall.filter((_, i) => isShoulder(i)).map(({ excess }) => excess);
}

function landscapePanel({ experiment, states, points }: Landscape): Panel {
  const zero = states[0].freeEnergy;
  const dots = states.map(({ R, S, freeEnergy, branch, stability }) => {
    return { Delta: R - S, excess: freeEnergy - zero, branch, stability };
  });
  if (experiment.K === 2) dots.push(...dots.slice(1).map((dot) => ({ ...dot, Delta: -dot.Delta })));
  const samples = points.map(({ Delta, freeEnergy }) => ({ Delta, excess: freeEnergy - zero }));
  // At large α a well is narrower than a step, so its bottom joins the line.
  const bottoms = dots.filter(
    (dot) => dot.excess < (samples.findLast(({ Delta }) => Delta < dot.Delta) ?? samples[0]).excess,
  );
  const line = [...samples, ...bottoms];
  // The walls rise without bound, so the scale is set by the wells and shoulders, or else by the middle of the range.
  const heights = [...dots.map(({ excess }) => excess), ...shoulders(samples)];
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const middle = points.filter(({ Delta }) => Delta > 0 && Delta < 0.7).map(({ freeEnergy }) => freeEnergy - zero);
  const span = Math.max(high - low, highest(middle) / 4) || 1;
  const title = experiment.K === Number.POSITIVE_INFINITY ? "(F − F_0)/K" : "F − F_0";
  const x = linearAxis("Delta", "R − S", { nice: false, padding: 6 });
  const y = linearAxis("excess", title, { domain: [low - 0.15 * span, high + span], nice: false });
  const shapes = { domain: ["global", "metastable", "unstable"], range: ["circle", "square", "triangle"] };
  const shape = { field: "stability", title: null, scale: shapes };
  const dot = { type: "point", filled: true, size: 70, opacity: 1 } as const;
  const saddle = states.some(
    ({ branch, stability }) => !["unspecialized", "barrier"].includes(branch) && stability === "unstable",
  );
  const subtitle = saddle ? "An unstable well is a saddle: F falls if the units differ." : undefined;
  return panel(
    [
      layer(line, { type: "line", color: "#333", clip: true }, { x, y }),
      layer(dots, dot, { x, y, shape, color: branchColour(dots, {}) }),
    ],
    { title: { text: `Free energy at α = ${formatNumber(states[0].alpha)}; F_0 is at R = S`, subtitle, fontSize: 12 } },
  );
}

/** The free energy against R − S, with its stationary points. */
export function landscapeFigure(result: Landscape): Figure {
  const subtitle = `${describeEquilibrium(result)}; ${result.alphaDefinition}`;
  return figure({ text: "High-temperature free energy", subtitle }, [landscapePanel(result)]);
}

/** Puts into `R` the largest overlap of the states without site symmetry. */
function withLargestOverlaps({ lines, dots, ...rest }: BranchRows): BranchRows {
  const filled = (rows: Row[]): Row[] => rows.map((row) => ("S" in row ? row : { ...row, R: row.RMax }));
  return { ...rest, lines: filled(lines), dots: filled(dots) };
}

/** The rows that have a value in `field`. */
function having(field: string, { lines, dots, ...rest }: BranchRows): BranchRows {
  return { ...rest, lines: lines.filter((row) => field in row), dots: dots.filter((row) => field in row) };
}

/**
 * ε_g and R against α, and then S, or the number of specialized students if the whole diagram is from a search. A fourth
 * panel has the landscape at a single α, and otherwise the transition close up.
 */
export function equilibriumFigure(result: EquilibriumResult): Figure {
  const { experiment, alphaDefinition, closeUp, landscape } = result;
  const curves = withLargestOverlaps(branchRows(result, result.curves));
  const isSearched = curves.lines.every((row) => "specialized" in row);
  const overlap = curves.lines.every((row) => "S" in row) ? "R" : isSearched ? "largest R" : "R, or the largest R";
  const panels = [
    branchPanel(curves, "epsilon", "ε_g", alphaDefinition),
    branchPanel(curves, "R", overlap, alphaDefinition, true),
  ];
  if (isSearched) panels.push(branchPanel(curves, "specialized", "specialized students", alphaDefinition));
  else if (Number.isFinite(experiment.K)) panels.push(branchPanel(having("S", curves), "S", "S", alphaDefinition));
  if (landscape) {
    const states = result.states.filter((state): state is Landscape["states"][number] => "S" in state);
    panels.push(landscapePanel({ ...result, states, points: landscape }));
  }
  if (closeUp) {
    const rows = withLargestOverlaps(branchRows(result, closeUp));
    for (const row of [...rows.lines, ...rows.dots]) if ("S" in row) row.Delta = Number(row.R) - Number(row.S);
    const near = "α, close to the transition";
    panels.push(
      isSearched ? branchPanel(rows, "R", overlap, near) : branchPanel(having("Delta", rows), "Delta", "R − S", near),
    );
  }
  return figure({ text: "High-temperature equilibrium", subtitle: describeEquilibrium(result) }, panels);
}

/** The phase diagram in (α, K). */
export function equilibriumPhasesFigure(result: EquilibriumPhases): Figure {
  const transitions = result.transitions.map((transition) => ({ ...transition, height: transition.K }));
  const title = { text: "High-temperature phase diagram", subtitle: describeEquilibrium(result) };
  return figure(title, phasePanels(transitions, result.alphaDefinition, "K"));
}

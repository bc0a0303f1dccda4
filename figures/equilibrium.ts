import { highest } from "../lib/arrays.js";
import { type Figure, figure, layer, linearAxis, type Panel, panel } from "../lib/figure.js";
import { formatNumber } from "../lib/format.js";
import { type EquilibriumPhases, type EquilibriumResult, siteDiagram } from "../theory/equilibrium/equilibrium.js";
import { type Landscape, landscape } from "../theory/equilibrium/landscape.js";
import { lastPassing } from "../theory/equilibrium/path.js";
import { equilibriumKernel } from "../theory/equilibrium/setting.js";
import { valuesOf } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { describeModel } from "../theory/model/model.js";
import { branchColour, branchPanel, curvesFor, curvesOn } from "./branch-curves.js";
import { phasePanels } from "./phases.js";

/** One line that names the model, for tables and figures. */
export function describeEquilibrium({ experiment }: Pick<EquilibriumResult, "experiment">): string {
  const { activation, scaling, K } = experiment;
  const model = describeModel({ activation, scaling });
  return typeof K === "number" ? `${model}, K = ${formatNumber(K)}` : model;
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
    (dot) => dot.excess < samples[lastPassing(samples, ({ Delta }) => Delta < dot.Delta)].excess,
  );
  const line = [...samples, ...bottoms];
  // The walls rise without bound, so the scale is set by the wells, or failing those by the middle of the range.
  const heights = dots.map(({ excess }) => excess);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const middle = points.filter(({ Delta }) => Delta > 0 && Delta < 0.7).map(({ freeEnergy }) => freeEnergy - zero);
  const span = Math.max(high - low, highest(middle) / 4) || 1;
  const title = experiment.K === Number.POSITIVE_INFINITY ? "(F − F_0)/K" : "F − F_0";
  const x = linearAxis("Delta", "R − S", { nice: false, padding: 6 });
  const y = linearAxis("excess", title, { domain: [low - 0.15 * span, high + span], nice: false });
  const shapes = { domain: ["global", "metastable", "unstable"], range: ["circle", "square", "triangle"] };
  const shape = { field: "stability", title: null, scale: shapes };
  const dot = { type: "point", filled: true, size: 70, opacity: 1 } as const;
  return panel(
    [
      layer(line, { type: "line", color: "#333", clip: true }, { x, y }),
      layer(dots, dot, { x, y, shape, color: branchColour(dots, {}) }),
    ],
    { title: { text: `Free energy at α = ${formatNumber(states[0].alpha)}; F_0 is at R = S`, fontSize: 12 } },
  );
}

/** The free energy against R − S, with its stationary points. */
export function landscapeFigure(result: Landscape): Figure {
  const subtitle = `${describeEquilibrium(result)}; ${result.alphaDefinition}`;
  return figure({ text: "High-temperature free energy", subtitle }, [landscapePanel(result)]);
}

/** ε_g, R and S against α. A fourth panel has the landscape at a single α, and otherwise the transition close up. */
export function equilibriumFigure(result: EquilibriumResult): Figure {
  const { states, transition, alphaDefinition } = result;
  const experiment = parseExperiment(result.experiment);
  const diagram = siteDiagram(equilibriumKernel(experiment), experiment.K as number);
  const curves = curvesFor(diagram, states, experiment.alpha !== undefined);
  const panels = [
    branchPanel(curves, "epsilon", "ε_g", alphaDefinition),
    branchPanel(curves, "R", "R", alphaDefinition, true),
  ];
  if (Number.isFinite(experiment.K)) panels.push(branchPanel(curves, "S", "S", alphaDefinition));
  if (valuesOf(experiment, "alpha").length === 1) panels.push(landscapePanel(landscape(result.experiment)));
  else if (transition?.alphaD) {
    const { alphaS, alphaD } = transition;
    const width = alphaD - alphaS;
    if (width > 1e-5 * alphaS && width < 0.1 * alphaS) {
      const window = curvesOn(diagram, alphaS - width / 2, alphaD + width / 2);
      for (const row of window.lines) row.Delta = Number(row.R) - Number(row.S);
      panels.push(branchPanel(window, "Delta", "R − S", "α, close to the transition"));
    }
  }
  return figure({ text: "High-temperature equilibrium", subtitle: describeEquilibrium(result) }, panels);
}

/** The phase diagram in (α, K). */
export function equilibriumPhasesFigure(result: EquilibriumPhases): Figure {
  const transitions = result.transitions.map((transition) => ({ ...transition, height: transition.K }));
  const title = { text: "High-temperature phase diagram", subtitle: describeEquilibrium(result) };
  return figure(title, phasePanels(transitions, result.alphaDefinition, "K"));
}

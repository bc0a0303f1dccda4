import type { Row } from "../lib/table.js";
import type {
  EquilibriumPhases,
  EquilibriumResult,
  EquilibriumStates,
  Landscape,
} from "../theory/equilibrium/equilibrium.js";
import { single, valuesOf } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import type { Command } from "./command.js";
import {
  landscapeText,
  PHASE_COLUMNS,
  PHASE_REASONS,
  phaseRows,
  phasesText,
  phaseTables,
  solvedText,
} from "./phases.js";

/** One row for each state. */
export function equilibriumRows({ states }: Pick<EquilibriumResult, "states">): Row[] {
  return states.map((state) => ({ ...state }));
}

/** One row for each R − S. */
export function landscapeRows({ points }: Landscape): Row[] {
  return points.map((point) => ({ ...point }));
}

export const equilibriumCommand: Command<EquilibriumStates | EquilibriumPhases | Landscape, { landscape?: boolean }> = {
  name: "equilibrium",
  summary: "high-temperature equilibrium against α = βP/(KN)",
  examples: [
    "equilibrium -K 5 --plot branches.png",
    "equilibrium --activation relu -K 5 --alpha 17 --landscape --plot landscape.png",
    "equilibrium -K 2:30 --plot phases.png",
    "equilibrium -K inf",
  ],
  keys: ["activation", "K", "alpha", "points"],
  fixes: ["teacherActivation", "M", "T", "a", "noise"],
  lists: ["alpha"],
  gathers: () => ["K"],
  flags: [{ usage: "--landscape", help: "the free energy against R − S, at one α" }],
  reasons: { ...PHASE_REASONS, beta: "this is the limit β → 0, and α = βP/(KN)" },
  async load() {
    const { equilibrium, equilibriumPhases, equilibriumStates, landscape, siteDiagram } = await import(
      "../theory/equilibrium/equilibrium.js"
    );
    const { equilibriumKernel } = await import("../theory/equilibrium/setting.js");
    return {
      compute(input, options) {
        if (options.landscape) return landscape(input);
        if (options.inGrid) return equilibriumStates(input);
        return Array.isArray(parseExperiment(input).K) ? equilibriumPhases(input) : equilibrium(input);
      },
      needs(input) {
        const experiment = parseExperiment(input);
        const [K, kernel] = [single(experiment, "K"), equilibriumKernel(experiment)];
        // One unit is refused there, before anything is solved.
        if (K < 2) siteDiagram(kernel, K);
        return { rows: 1 + 3 * valuesOf(experiment, "alpha").length };
      },
    };
  },
  rows(result) {
    if ("transitions" in result) return phaseRows(result);
    return "points" in result ? landscapeRows(result) : equilibriumRows(result);
  },
  async text(result) {
    const { describeEquilibrium } = await import("../figures/equilibrium.js");
    const heading = `High-temperature equilibrium: ${describeEquilibrium(result)}; ${result.alphaDefinition}`;
    if ("transitions" in result) return phasesText(heading, result);
    return "points" in result ? landscapeText(heading, result) : solvedText(heading, result);
  },
  async figure(result) {
    const { equilibriumFigure, equilibriumPhasesFigure, landscapeFigure } = await import("../figures/equilibrium.js");
    if ("transitions" in result) return equilibriumPhasesFigure(result);
    return "points" in result ? landscapeFigure(result) : equilibriumFigure(result as EquilibriumResult);
  },
  tables: (result, input) => phaseTables(result as EquilibriumStates, input),
  columns: { shows: ["alphaC", "alphaS", "alphaD", "epsilon", "R", "S"], ...PHASE_COLUMNS },
};

import { paragraphs, type Row } from "../lib/table.js";
import type {
  EquilibriumPhases,
  EquilibriumResult,
  EquilibriumState,
  EquilibriumStates,
  Landscape,
} from "../theory/equilibrium/equilibrium.js";
import { valuesOf } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import type { Command } from "./command.js";
import {
  cellsOf,
  landscapeText,
  PHASE_COLUMNS,
  PHASE_REASONS,
  phaseRows,
  phasesText,
  phaseTables,
  solvedText,
} from "./phases.js";

/** For reading: the groups stand beside the branch, and one column holds R or else the largest overlap. */
function legible<Result extends { states: EquilibriumState[] }>(result: Result): Result {
  if (!result.states.some((state) => "blocks" in state)) return result;
  const hasSites = result.states.some((state) => "S" in state);
  const states = result.states.map((state) => {
    const { K, alpha, branch, stability, groups, R, RMax, S, C, epsilon, freeEnergy, unstableModes } = cellsOf(state);
    const overlaps = hasSites ? { R: S === undefined ? RMax : R, S, C } : { RMax };
    return { ...(K && { K }), alpha, branch, stability, groups, ...overlaps, epsilon, freeEnergy, unstableModes };
  });
  return { ...result, states };
}

const GROUPS_LEGEND =
  "Groups are students:teachers: 2×(1:1) 3:3 is two pairs, beside three alike units of each. Without site symmetry, R is the largest overlap.";

/** One row for each state. */
export function equilibriumRows({ states }: Pick<EquilibriumResult, "states">): Row[] {
  return states.map(cellsOf);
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
    "equilibrium -K 1000 -M 5 --alpha 70",
    "equilibrium -K 3 -a 1,0.6,0.3 --plot graded.png",
    "equilibrium -K inf",
  ],
  keys: ["activation", "teacherActivation", "K", "M", "T", "a", "noise", "alpha", "points", "symmetry"],
  // A result echoes these only where they differ from the usual teacher, which is no reason for a note.
  unused: () => ({ teacherActivation: false, M: false, T: false, a: false }),
  lists: ["alpha"],
  gathers: () => ["K"],
  flags: [{ usage: "--landscape", help: "the free energy against R − S, at one α" }],
  reasons: { ...PHASE_REASONS, beta: "this is the limit β → 0, and α = βP/(KN)" },
  async load() {
    const { equilibrium, equilibriumPhases, equilibriumStates, landscape } = await import(
      "../theory/equilibrium/equilibrium.js"
    );
    const { checkSetting } = await import("../theory/equilibrium/solve.js");
    return {
      compute(input, options) {
        if (options.landscape) return landscape(input);
        if (options.inGrid) return equilibriumStates(input, options);
        return Array.isArray(parseExperiment(input).K)
          ? equilibriumPhases(input, options)
          : equilibrium(input, options);
      },
      needs(input) {
        const experiment = parseExperiment(input);
        const { searches } = checkSetting(experiment);
        return {
          rows: 1 + (searches ? 10 : 3) * valuesOf(experiment, "alpha").length,
          ...(searches && { seconds: 0.3 }),
        };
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
    if ("points" in result) return landscapeText(heading, result);
    const text = "transitions" in result ? phasesText(heading, legible(result)) : solvedText(heading, legible(result));
    return paragraphs(text, /\d:\d/.test(text) && GROUPS_LEGEND);
  },
  async figure(result) {
    const { equilibriumFigure, equilibriumPhasesFigure, landscapeFigure } = await import("../figures/equilibrium.js");
    if ("transitions" in result) return equilibriumPhasesFigure(result);
    return "points" in result ? landscapeFigure(result) : equilibriumFigure(result as EquilibriumResult);
  },
  tables: (result, input) => phaseTables(result as EquilibriumStates, input),
  columns: {
    shows: ["alphaC", "alphaS", "alphaD", "epsilon", "R", "S"],
    ...PHASE_COLUMNS,
    apart: ["branch", "groups"],
  },
};

import type { Row } from "../lib/table.js";
import { single, valuesOf } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import type { ReplicaPhases, ReplicaResult, ReplicaStates } from "../theory/replica/replica.js";
import type { Command } from "./command.js";
import { PHASE_COLUMNS, PHASE_REASONS, phaseRows, phasesText, phaseTables, solvedText } from "./phases.js";

/** One row for each state. */
export function replicaRows({ states }: ReplicaStates): Row[] {
  return states.map((state) => ({ ...state }));
}

const LARGE_K = "this theory is the limit K → ∞; for a finite K, see equilibrium";

export const replicaCommand: Command<ReplicaStates | ReplicaPhases> = {
  name: "replica",
  summary: "replica-symmetric equilibrium at K → ∞ against α = P/(KN)",
  examples: [
    "replica --beta 1 --alpha 80",
    "replica --activation relu --beta 100 --plot replica.png",
    "replica --beta 0.01:1e4:x2 --plot phases.png",
    "replica --beta 0+  # the limit β → 0; inf is β → ∞",
  ],
  keys: ["activation", "beta", "alpha", "points"],
  fixes: ["teacherActivation", "T", "a", "noise"],
  lists: ["alpha"],
  gathers: () => ["beta"],
  unused: (_, { K }) => ({ K: K !== undefined && parseExperiment({ K }).K !== Number.POSITIVE_INFINITY && LARGE_K }),
  reasons: { ...PHASE_REASONS, K: LARGE_K, M: LARGE_K },
  async load() {
    const { replica, replicaPhases, replicaStates } = await import("../theory/replica/replica.js");
    const { equilibriumKernel } = await import("../theory/equilibrium/setting.js");
    return {
      compute(input, { inGrid }) {
        if (inGrid) return replicaStates(input);
        return Array.isArray(parseExperiment(input).beta) ? replicaPhases(input) : replica(input);
      },
      needs(input) {
        const experiment = parseExperiment(input);
        single(experiment, "beta");
        equilibriumKernel(experiment);
        return { rows: 1 + 3 * valuesOf(experiment, "alpha").length };
      },
    };
  },
  rows: (result) => ("transitions" in result ? phaseRows(result) : replicaRows(result)),
  async text(result) {
    const { describeReplica } = await import("../figures/replica.js");
    const heading = `Replica-symmetric equilibrium: ${describeReplica(result)}; ${result.alphaDefinition}`;
    return "transitions" in result ? phasesText(heading, result) : solvedText(heading, result);
  },
  async figure(result) {
    const { replicaFigure, replicaPhasesFigure } = await import("../figures/replica.js");
    return "transitions" in result ? replicaPhasesFigure(result) : replicaFigure(result as ReplicaResult);
  },
  tables: (result, input) => phaseTables(result as ReplicaStates, input),
  columns: { shows: ["alphaC", "alphaS", "epsilon", "Delta"], ...PHASE_COLUMNS },
};

import type { Row } from "../lib/table.js";
import { single, valuesOf } from "../theory/experiment/access.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import type { FiniteReplicaPhases, FiniteReplicaStates } from "../theory/replica/finite/replica.js";
import type { ReplicaPhases, ReplicaResult, ReplicaStates } from "../theory/replica/infinite.js";
import type { Command } from "./command.js";
import { PHASE_COLUMNS, PHASE_REASONS, phaseRows, phasesText, phaseTables, solvedText } from "./phases.js";

type Finite = FiniteReplicaStates | FiniteReplicaPhases;
type Infinite = ReplicaStates | ReplicaPhases;

/** One row for each state. At a finite K the error of R is the column `RError`, and so on. */
export function replicaRows({ states }: Pick<ReplicaStates | FiniteReplicaStates, "states">): Row[] {
  return phaseRows({ states, transitions: [] });
}

const isFiniteResult = (result: Finite | Infinite): result is Finite => result.experiment.K !== undefined;

/** The CPU time of a diagram at a finite K, roughly, by which a sweep orders its points. */
const secondsAt = (K: number, beta: number): number => 0.3 * K * K * (1 + beta / 20);

export const replicaCommand: Command<Finite | Infinite> = {
  name: "replica",
  summary: "replica-symmetric equilibrium against α = P/(KN), at a finite K or at K → ∞",
  examples: [
    "replica -K 2 --beta 8 --alpha 8",
    "replica -K 2 --noise 0.5 --beta 4 --plot bayes.png  # the Bayes point β = 1/noise²",
    "replica --beta 1 --alpha 80  # without K, the limit K → ∞",
    "replica --activation relu --beta 100 --plot replica.png",
    "replica --beta 0.01:1e4:x2 --plot phases.png",
    "replica --beta 0+  # the limit β → 0; inf is β → ∞",
  ],
  keys: ["activation", "K", "noise", "beta", "alpha", "points"],
  fixes: ["teacherActivation", "M", "T", "a"],
  lists: ["alpha"],
  gathers: () => ["beta"],
  // K = ∞ is used, although it is not echoed.
  unused: () => ({ K: false }),
  reasons: PHASE_REASONS,
  async load() {
    const { hasFiniteK, replica, replicaPhases, replicaStates } = await import("../theory/replica/replica.js");
    const { finiteSetting } = await import("../theory/replica/finite/model.js");
    const { equilibriumKernel } = await import("../theory/equilibrium/setting.js");
    return {
      compute(input, { inGrid, onProgress }) {
        if (inGrid) return replicaStates(input);
        return (Array.isArray(parseExperiment(input).beta) ? replicaPhases : replica)(input, { onProgress });
      },
      needs(input) {
        const experiment = parseExperiment(input);
        const [beta, rows] = [single(experiment, "beta"), 1 + 3 * valuesOf(experiment, "alpha").length];
        if (hasFiniteK(experiment))
          return { rows, columns: 26, seconds: secondsAt(finiteSetting(experiment, beta).K, beta) };
        equilibriumKernel(experiment);
        return { rows };
      },
    };
  },
  rows: (result) => ("transitions" in result ? phaseRows(result) : replicaRows(result)),
  async text(result) {
    const { describeReplica } = await import("../figures/replica.js");
    const heading = `Replica-symmetric equilibrium: ${describeReplica(result)}; ${result.alphaDefinition}`;
    if (isFiniteResult(result)) return (await import("./replica-text.js")).finiteReplicaText(heading, result);
    return "transitions" in result ? phasesText(heading, result) : solvedText(heading, result);
  },
  async figure(result) {
    const { replicaFigure, replicaPhasesFigure } = await import("../figures/replica.js");
    return "transitions" in result ? replicaPhasesFigure(result) : replicaFigure(result as ReplicaResult);
  },
  tables: (result, input) => phaseTables(result as ReplicaStates, input),
  columns: { shows: ["alphaC", "alphaS", "epsilon", "Delta", "R"], ...PHASE_COLUMNS },
};

import { siteDiagram } from "../../../theory/equilibrium/equilibrium.js";
import { phaseRows, equilibrium as solveEquilibrium } from "../../../theory/equilibrium/index.js";
import { equilibriumKernel, type Solved } from "../../../theory/equilibrium/setting.js";
import { type Result, single, valuesOf } from "../../../theory/experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../../../theory/experiment/schema.js";
import { replica as solveReplica } from "../../../theory/replica/index.js";
import type { Sweepable } from "../sweepable.js";

/** The states at each α if α is given, and otherwise the transitions. The theory needs the key `required`. */
function phases(
  solve: (input: ExperimentInput) => Result & Solved<object> & { alphaDefinition: string },
  required: "K" | "beta",
): Sweepable {
  return {
    check(input) {
      const experiment = parseExperiment(input);
      const [value, kernel] = [single(experiment, required), equilibriumKernel(experiment)];
      // One unit is refused there, before anything is solved.
      if (required === "K" && value < 2) siteDiagram(kernel, value);
      return { rows: 1 + 3 * valuesOf(experiment, "alpha").length };
    },
    async run(input) {
      const result = solve(input);
      result.notes.unshift(`Here ${result.alphaDefinition}.`);
      const transitions = result.transition ? [result.transition, ...result.laterTransitions] : [];
      return { result, rows: phaseRows({ transitions, states: "alpha" in input ? result.states : [], notes: [] }) };
    },
  };
}

export const equilibrium = phases(solveEquilibrium, "K");
export const replica = phases(solveReplica, "beta");

import { resolveActivation } from "../../../theory/activations/index.js";
import { activationRows, compareActivations } from "../../../theory/survey/survey.js";
import type { Sweepable } from "../sweepable.js";

/** The usual activations, or only the experiment's own if it names one. The mixtures are left out. */
export const activations: Sweepable = {
  check({ activation = "erf" }) {
    resolveActivation(activation);
    return { rows: 7, columns: 12, seconds: 0.1 };
  },
  async run(input) {
    const activations = input.activation === undefined ? undefined : [input.activation];
    const result = compareActivations(input, { activations, mixtures: 0 });
    result.notes.unshift(`Here ${result.alphaDefinition}.`);
    return { result, rows: activationRows(result).map(({ lambda, ...row }) => row) };
  },
};

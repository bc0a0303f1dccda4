import { InputError } from "../lib/errors.js";
import { type ExperimentCommand, TRAJECTORY_KEYS } from "./cli/command.js";

export const comparisonCommands: ExperimentCommand[] = [
  {
    name: "compare",
    summary: "set simulations beside the theory",
    examples: [
      "compare -K 2 --eta 1 -N 100:1600:x4 --time 50 --plot compare.svg  # on-line SGD",
      "compare --activation relu -K 2 --eta 0.5 -N 200 --alpha 1:16:x4 --time 50  # SGD on a fixed set",
      "compare --activation relu -K 2 -N 30 --alpha 10:40:x2 --beta 0.5:1:x2  # Gibbs sampling",
    ],
    keys: [...TRAJECTORY_KEYS, "runs", "alpha", "beta"],
    parallel: true,
    configure: (command) => command.option("--heat-map", "make --plot and --csv give R as a heat map over time"),
    async run(input, options, { heatMap }) {
      if (heatMap && input.alpha !== undefined && input.beta !== undefined) {
        throw new InputError("heat-map: shows a learning curve, which Gibbs sampling does not have.");
      }
      const [{ compare, comparisonFigure, comparisonRows, heatMapRows, overlapHeatMap }, { comparisonText }] =
        await Promise.all([import("../entry/verification.js"), import("./comparison-text.js")]);
      const result = await compare(input, options);
      return {
        result,
        text: () => comparisonText(result),
        rows: () => (heatMap && result.mode !== "gibbs" ? heatMapRows(result) : comparisonRows(result)),
        figure: () => (heatMap && result.mode !== "gibbs" ? overlapHeatMap(result) : comparisonFigure(result)),
      };
    },
  },
];

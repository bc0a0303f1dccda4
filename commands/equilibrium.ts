import { parseExperiment } from "../theory/experiment/schema.js";
import type { ExperimentCommand } from "./cli/command.js";
import { landscapeText, phasesText, solvedText } from "./equilibrium-text.js";

const equilibrium: ExperimentCommand = {
  name: "equilibrium",
  summary: "high-temperature equilibrium against α = βP/(KN)",
  examples: [
    "equilibrium -K 5 --plot branches.png",
    "equilibrium --activation relu -K 5 --alpha 17 --landscape --plot landscape.png",
    "equilibrium -K 2:30 --plot phases.png",
    "equilibrium -K inf",
  ],
  keys: ["activation", "K", "alpha", "points"],
  configure: (command) => void command.option("--landscape", "the free energy against R − S, at one α"),
  async run(input, _options, flags) {
    const theory = await import("../entry/index.js");
    const heading = (result: { experiment: typeof input; alphaDefinition: string }): string =>
      `High-temperature equilibrium: ${theory.describeEquilibrium(result)}; ${result.alphaDefinition}`;
    if (flags.landscape) {
      const result = theory.landscape(input);
      const text = (): string => landscapeText(heading(result), result);
      return { result, text, rows: () => theory.landscapeRows(result), figure: () => theory.landscapeFigure(result) };
    }
    if (Array.isArray(parseExperiment(input).K)) {
      const result = theory.equilibriumPhases(input);
      const text = (): string => phasesText(heading(result), result);
      return {
        result,
        text,
        rows: () => theory.phaseRows(result),
        figure: () => theory.equilibriumPhasesFigure(result),
      };
    }
    const result = theory.equilibrium(input);
    const text = (): string => solvedText(heading(result), result);
    return { result, text, rows: () => theory.equilibriumRows(result), figure: () => theory.equilibriumFigure(result) };
  },
};

const replica: ExperimentCommand = {
  name: "replica",
  summary: "replica-symmetric equilibrium at K → ∞ against α = P/(KN)",
  examples: [
    "replica --beta 1 --alpha 80",
    "replica --activation relu --beta 100 --plot replica.png",
    "replica --beta 0.01:1e4:x2 --plot phases.png",
    "replica --beta 0+  # the limit β → 0; inf is β → ∞",
  ],
  keys: ["activation", "beta", "alpha", "points"],
  async run(input) {
    const theory = await import("../entry/index.js");
    const heading = (result: Parameters<typeof theory.describeReplica>[0]): string =>
      `Replica-symmetric equilibrium: ${theory.describeReplica(result)}; ${result.alphaDefinition}`;
    if (Array.isArray(parseExperiment(input).beta)) {
      const { phaseRows } = await import("../entry/index.js");
      const result = theory.replicaPhases(input);
      const text = (): string => phasesText(heading(result), result);
      return { result, text, rows: () => phaseRows(result), figure: () => theory.replicaPhasesFigure(result) };
    }
    const result = theory.replica(input);
    const text = (): string => solvedText(heading(result), result);
    return { result, text, rows: () => theory.replicaRows(result), figure: () => theory.replicaFigure(result) };
  },
};

export const equilibriumCommands: ExperimentCommand[] = [equilibrium, replica];

import { type Row, thin, toText } from "../lib/table.js";
import { type ExperimentCommand, TRAJECTORY_KEYS } from "./cli/command.js";

const TABLE_ROWS = 21;

export const simulationCommands: ExperimentCommand[] = [
  {
    name: "simulate",
    summary: "simulate SGD or Gibbs sampling at finite N",
    examples: [
      "simulate -K 2 --eta 1 -N 1000 --time 300 --plot online.svg  # on-line SGD",
      "simulate --activation relu -K 2 --scaling sqrt --spherical --eta 0.7 -N 100 --alpha 1:8:1 --time 500  # SGD on a fixed set",
      "simulate --activation relu -K 2 -N 100 --alpha 20 --beta 0.5  # Gibbs sampling",
    ],
    keys: [...TRAJECTORY_KEYS.filter((key) => key !== "order"), "runs", "alpha", "beta"],
    parallel: true,
    async run(input, options) {
      const { describeModel } = await import("../theory/model/model.js");
      const { describeSimulation, simulate, simulationFigure, simulationRows } = await import(
        "../entry/verification.js"
      );
      const result = await simulate(input, options);
      const text = (): string => {
        const several = Array.isArray(result.experiment.alpha);
        const brief = ({ alpha, trainingErrorStd, ...row }: Row): Row => (several ? { alpha, ...row } : row);
        const states = result.states.map(({ state, runs, settled, ...means }) => ({ state, runs, settled, ...means }));
        const tables = several ? [states] : [thin(simulationRows(result), TABLE_ROWS), states];
        const heading = `${describeSimulation(result)}: ${describeModel(result.experiment)}`;
        return [heading, ...tables.map((rows) => toText(rows.map(brief), 4))].join("\n\n");
      };
      return { result, text, rows: () => simulationRows(result), figure: () => simulationFigure(result) };
    },
  },
];

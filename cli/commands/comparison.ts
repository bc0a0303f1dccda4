import type { ExperimentCommand } from "../command.js";

export const comparisonCommands: ExperimentCommand[] = [];

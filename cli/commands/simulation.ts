import type { ExperimentCommand } from "../command.js";

export const simulationCommands: ExperimentCommand[] = [];

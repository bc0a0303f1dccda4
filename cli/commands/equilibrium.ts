import type { ExperimentCommand } from "../command.js";

export const equilibriumCommands: ExperimentCommand[] = [];

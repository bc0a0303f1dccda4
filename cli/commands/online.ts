import type { ExperimentCommand } from "../command.js";

export const onlineCommands: ExperimentCommand[] = [];

import type { ExperimentCommand } from "../command.js";

export const surveyCommands: ExperimentCommand[] = [];

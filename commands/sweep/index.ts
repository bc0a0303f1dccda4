export { type SweepAxes, sweepFigure } from "./figure.js";
export type { SweepInput, SweepOptions } from "./options.js";
export { type SweepPoint, type SweepResult, sweepRows } from "./result.js";
export type { SlurmOptions } from "./slurm.js";
export { readSweep, sweep } from "./sweep.js";

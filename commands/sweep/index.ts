export { type SweepAxes, sweepFigure } from "./figure.js";
export { type SweepPoint, type SweepResult, sweepRows } from "./result.js";
export type { SlurmOptions } from "./slurm.js";
export { readSweep, type SweepInput, type SweepOptions, sweep } from "./sweep.js";

// The simulator without threads or Node's modules, for a page or a Web Worker.

export { planSimulation, type SimulationMode } from "../simulation/plan.js";
export { type RunPoint, type RunRecord, runPoints } from "../simulation/run.js";
export type { SimulationPoint } from "./means.js";
export type { RunPlateau } from "./plateau.js";
export { simulationRows } from "./rows.js";
export {
  type FinalState,
  matchRuns,
  type SimulationResult,
  type SimulationRun,
  type SimulationState,
  summarizeRuns,
} from "./summary.js";

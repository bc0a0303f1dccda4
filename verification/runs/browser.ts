// The simulator without threads or Node's modules, for a page or a Web Worker.

export { planSimulation, type SimulationMode } from "../simulation/plan.js";
export { type RunPoint, type RunRecord, runPoints } from "../simulation/run.js";
export { matchRuns, simulationRows } from "./rows.js";
export type { ConvergedState, RunPlateau } from "./states.js";
export {
  type SimulationPoint,
  type SimulationResult,
  type SimulationRun,
  type SimulationState,
  summarizeRuns,
} from "./summary.js";

export { activationRows } from "../commands/activations.js";
export { dynamicsRows } from "../commands/dynamics.js";
export { equilibriumRows, landscapeRows } from "../commands/equilibrium.js";
export { fixedPointsRows } from "../commands/fixed-points.js";
export { fluctuationsRows } from "../commands/fluctuations.js";
export {
  compareActivations,
  dynamics,
  equilibrium,
  equilibriumPhases,
  fixedPoints,
  fluctuations,
  landscape,
  learningRates,
  plateau,
  replica,
  replicaPhases,
  schedule,
} from "../commands/functions.js";
export { phaseRows } from "../commands/phases.js";
export { plateauRows } from "../commands/plateau.js";
export { learningRatesRows } from "../commands/rates.js";
export { replicaRows } from "../commands/replica.js";
export { scheduleRows } from "../commands/schedule.js";
export * from "../commands/theory-figures.js";
export type { PlateauPoint, PlateauScan } from "../figures/plateau-scan.js";
export type { Matrix } from "../lib/arrays.js";
export { ComputationError, InputError, MemoryError } from "../lib/errors.js";
export type { Figure } from "../lib/figure.js";
export { type Row, toCsv } from "../lib/table.js";
export { version } from "../lib/version.js";
export type * from "../theory/equilibrium/index.js";
export { continued } from "../theory/experiment/continued.js";
export type { ExperimentInput } from "../theory/experiment/schema.js";
export type { FixedSetOptions, FixedSetPoint, FixedSetResult } from "../theory/fixed-set/fixed-set.js";
export type { Escape, FluctuationsResult } from "../theory/fluctuations/fluctuations.js";
export type { SpreadPoint } from "../theory/fluctuations/predict.js";
export { type GaussianAverages, gaussianAverages } from "../theory/model/gaussian-averages.js";
export { type GivenState, generalizationError } from "../theory/model/given-state.js";
export type { Overlaps } from "../theory/model/overlaps.js";
export type * from "../theory/online/index.js";
export { type OnlineFlow, onlineFlow } from "../theory/online/online-flow.js";
export type * from "../theory/replica/index.js";
export { replicaFreeEnergy } from "../theory/replica/index.js";
export type { OwnTerm } from "../theory/rule/own-term.js";
export type { ScheduleResult } from "../theory/schedule/schedule.js";
export type * from "../theory/survey/index.js";

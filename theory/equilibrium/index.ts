export type { BranchName, Stability } from "./branches.js";
export {
  type EquilibriumPhases,
  type EquilibriumResult,
  type EquilibriumState,
  equilibrium,
  equilibriumPhases,
  equilibriumRows,
} from "./equilibrium.js";
export { type Landscape, landscape, landscapeRows } from "./landscape.js";
export { phaseRows } from "./phase-table.js";
export type { Transition } from "./transitions.js";

export type { BranchName, Stability } from "./branches.js";
export {
  type EquilibriumPhases,
  type EquilibriumResult,
  type EquilibriumState,
  equilibrium,
  equilibriumPhases,
  type Landscape,
  landscape,
} from "./equilibrium.js";
export type { Transition } from "./transitions.js";

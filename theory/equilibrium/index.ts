export type { BranchName, Stability } from "./branches.js";
export {
  type EquilibriumPhases,
  type EquilibriumResult,
  type EquilibriumState,
  equilibrium,
  equilibriumPhases,
} from "./equilibrium.js";
export { type Landscape, landscape } from "./landscape.js";
export type { Transition } from "./transitions.js";

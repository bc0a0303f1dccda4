export type { BranchName, Stability } from "./branches.js";
export {
  type EquilibriumPhases,
  type EquilibriumResult,
  type EquilibriumState,
  equilibrium,
  equilibriumPhases,
  type Landscape,
  landscape,
  type MatrixState,
  type SiteEquilibrium,
  type SiteEquilibriumState,
} from "./equilibrium.js";
export type { OverlapBlocks } from "./search/describe.js";
export type { Transition } from "./transitions.js";

export { type DynamicsOptions, type DynamicsResult, dynamics, type MatrixPoint, type SymmetricPoint } from "./dynamics.js";
export { type PlateauPoint, type PlateauResult, type PlateauScan, plateau } from "./plateau.js";

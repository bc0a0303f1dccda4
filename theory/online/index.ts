export {
  type DynamicsOptions,
  type DynamicsResult,
  dynamics,
  type MatrixPoint,
  type SymmetricPoint,
} from "./dynamics.js";
export { type FixedPoint, type FixedPointsResult, fixedPoints } from "./fixed-points.js";
export { type PlateauResult, plateau } from "./plateau.js";
export { learningRates, type RatePoint, type RatesResult } from "./rates.js";
export { PLATEAU_BAND } from "./stay.js";

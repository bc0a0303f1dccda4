export {
  type DynamicsOptions,
  type DynamicsResult,
  dynamics,
  type MatrixPoint,
  type SymmetricPoint,
} from "./dynamics.js";
export { dynamicsFigure } from "./dynamics-figure.js";
export { type FixedPoint, type FixedPointsResult, fixedPoints } from "./fixed-points.js";
export { fixedPointsFigure } from "./fixed-points-figure.js";
export { type PlateauPoint, type PlateauResult, type PlateauScan, plateau } from "./plateau.js";
export { plateauFigure } from "./plateau-figure.js";
export { learningRates, type RatePoint, type RatesResult } from "./rates.js";
export { learningRatesFigure } from "./rates-figure.js";
export { dynamicsRows, fixedPointsRows, learningRatesRows, plateauRows } from "./rows.js";
export { PLATEAU_BAND } from "./stay.js";

export type { Exhibit, ExhibitPanel, ExhibitSeries } from "./exhibit.js";
export type { OutlookRow } from "./outlook.js";
export { type ReproductionInput, type ReproductionOptions, reproduce } from "./reproduce.js";
export { type ReproductionResult, reproductionFigure, reproductionRows } from "./result.js";
export type { ReproducedNumber } from "./verdict.js";

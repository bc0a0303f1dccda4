// The comparison without threads or Node's modules, for a page that runs the simulations itself.
export { type ComparisonPlan, planComparison } from "./curve-plan.js";
export { type CurveComparison, summarizeComparison } from "./curves.js";
export type { Estimate } from "./estimates.js";
export type { GibbsComparison, GibbsSample } from "./gibbs.js";
export { heatMapRows } from "./heat-map-rows.js";
export type { ComparedPoint, ComparedSimulation, ComparedState } from "./measure.js";
export type { DataComparison } from "./own/own-runs.js";
export { comparisonRows } from "./rows.js";
export type { BandPoint } from "./verdict/expectation.js";
export type { ComparisonVerdict } from "./verdict/verdict.js";

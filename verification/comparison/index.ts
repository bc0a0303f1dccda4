export * from "./browser.js";
export { type ComparisonOptions, type ComparisonResult, compare } from "./compare.js";

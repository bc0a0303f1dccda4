export * from "./browser.js";
export { type ComparisonResult, compare } from "./compare.js";

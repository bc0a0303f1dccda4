export * from "./browser.js";
export { simulate } from "./simulate.js";

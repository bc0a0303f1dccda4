export { writeFigure } from "../lib/figure-file.js";
export * from "./comparison/index.js";
export * from "./derivations/index.js";
export * from "./reproduction/index.js";
export type { RunOptions } from "./run-options.js";
export * from "./simulation/index.js";
export * from "./sweep/index.js";

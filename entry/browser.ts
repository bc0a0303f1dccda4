// What a page or a Web Worker needs beside the theory. Nothing here uses threads or Node's modules.

export * from "../commands/run-figures.js";
export { checkFigure } from "../figures/check.js";
export { fitFigure } from "../lib/figure-fit.js";
export { toSvg } from "../lib/svg.js";
export * from "../verification/comparison/browser.js";
export * from "../verification/derivations/index.js";
export * from "../verification/runs/browser.js";

// What a page or a Web Worker needs beside the theory. Nothing here uses threads or Node's modules.
export { fitFigure } from "../lib/figure-fit.js";
export { toSvg } from "../lib/svg.js";
export * from "./comparison/browser.js";
export * from "./derivations/index.js";
export * from "./simulation/browser.js";

export { choice, controls, decades, slider, steps, textBox } from "./controls.js";
export { exhibit } from "./exhibit.js";
export { solution } from "./solution.js";
export { readout, table, tex } from "./text.js";

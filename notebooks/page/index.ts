export { choice, decades, slider, steps, textBox } from "./controls.js";
export { exhibit } from "./exhibit.js";
export { controls, inPageWords, setting } from "./settings.js";
export { readout, table, tex } from "./text.js";

import { compileBaseline } from "../baseline.js";
import { besideBaseline } from "../beside-baseline.js";
import type { Suite } from "../timing.js";

const RANGES: [number, number][] = [
  [2, 2],
  [3, 3],
  [4, 5],
  [6, 6],
  [7, 10],
  [11, 15],
  [16, 24],
];

/** `dynamics` beside vectorized C under CVODE. */
const suite: Suite = async (draws) =>
  besideBaseline(compileBaseline("ode", ["sundials_cvode", "sundials_nvecserial"]), RANGES, 9, draws);

export default suite;

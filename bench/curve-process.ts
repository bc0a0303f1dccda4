// Times one curve in a fresh process: its experiment comes on standard input, and a `CurveTimes` goes out.
import { readFileSync } from "node:fs";
import { dynamics, type ExperimentInput } from "../entry/index.js";
import { highest, lastOf } from "../lib/arrays.js";
import { fastest } from "./timing.js";

export interface CurveTimes {
  /** The seconds of the process's first call, and of its fastest. */
  first: number;
  warm: number;
  evaluations: number;
  epsilon: number;
  /** The largest error of ε_g, as a share of the stated bound, by a run at a hundredth of the tolerance. */
  error: number;
}

const experiment: ExperimentInput = JSON.parse(readFileSync(0, "utf8"));
const begin = performance.now();
const { points, statistics } = dynamics(experiment);
const first = (performance.now() - begin) / 1000;
const warm = await fastest(() => dynamics(experiment), 0.5);
const errors = dynamics(experiment, { looseness: 0.01 }).points.map(
  ({ epsilon }, i) => Math.abs(points[i].epsilon - epsilon) / (1e-6 * epsilon + 1e-11),
);
const { epsilon } = lastOf(points);
const times: CurveTimes = { first, warm, evaluations: statistics.evaluations, epsilon, error: highest(errors) };
console.log(JSON.stringify(times));

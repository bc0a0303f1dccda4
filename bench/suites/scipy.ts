import { execFileSync } from "node:child_process";
import { baselineFile } from "../baseline.js";
import { besideBaseline } from "../beside-baseline.js";
import type { Suite } from "../timing.js";

const RANGES: [number, number][] = [
  [2, 5],
  [6, 12],
];

const scipy = (K: number, seed: number): string =>
  execFileSync(process.env.PYTHON ?? "python3", [baselineFile("ode.py"), `${K}`, `${seed}`], {
    env: { ...process.env, OPENBLAS_NUM_THREADS: "1" },
    encoding: "utf8",
  });

/** `dynamics` beside NumPy under SciPy's solvers. */
const suite: Suite = async (draws) => besideBaseline(scipy, RANGES, 5, draws);

export default suite;

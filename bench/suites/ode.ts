import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { dynamics, type ExperimentInput } from "../../entry/index.js";
import { lastOf } from "../../lib/arrays.js";
import type { Row } from "../../lib/table.js";
import { fastest, type Suite } from "../timing.js";

interface Baseline {
  seconds: number;
  method: string;
  epsilon: number;
  experiment: ExperimentInput;
}

/** `dynamics` beside SciPy on the baseline's own experiments, each at its best of several runs. */
const suite: Suite = async (baselines) => {
  const rows: Row[] = [];
  const env = { ...process.env, OPENBLAS_NUM_THREADS: "1" };
  for (const K of [2, 4, 8, 16]) {
    for (const seed of [0, 1]) {
      const run = (): Baseline =>
        JSON.parse(execFileSync("python3", [join(baselines, "ode.py"), `${K}`, `${seed}`], { env, encoding: "utf8" }));
      const { seconds, method, epsilon, experiment } = [run(), run()].sort((a, b) => a.seconds - b.seconds)[0];
      const { points, statistics } = dynamics(experiment);
      const ours = await fastest(() => dynamics(experiment));
      const difference = Math.abs(lastOf(points).epsilon - epsilon);
      rows.push({
        K,
        seed,
        method,
        "ode.py ms": 1000 * seconds,
        "dynamics ms": 1000 * ours,
        ratio: seconds / ours,
        evaluations: statistics.evaluations,
        "final ε_g differs by": difference,
      });
    }
  }
  return rows;
};

export default suite;

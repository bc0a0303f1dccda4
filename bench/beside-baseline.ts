import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { highest, lowest, tabulate } from "../lib/arrays.js";
import { quantile } from "../lib/statistics.js";
import type { Row } from "../lib/table.js";
import type { CurveTimes } from "./curve-process.js";
import type { Draws } from "./draws.js";

/** Prints the JSON of `ode.c` or `ode.py`: an experiment, its last ε_g, and the seconds that it took. */
type Baseline = (K: number, seed: number) => string;

const CURVE_PROCESS = fileURLToPath(new URL("./curve-process.js", import.meta.url));

const median = (values: number[]): number => quantile(values, 0.5);

function compared(
  baseline: Baseline,
  K: number,
  seed: number,
): CurveTimes & { K: number; seconds: number; gap: number } {
  const { experiment, seconds, epsilon } = JSON.parse(baseline(K, seed));
  const input = JSON.stringify(experiment);
  const ours: CurveTimes = JSON.parse(execFileSync(process.execPath, [CURVE_PROCESS], { input, encoding: "utf8" }));
  return { ...ours, K, seconds, gap: Math.abs(ours.epsilon - epsilon) };
}

/** Our speed over a baseline's on its own experiments: a row for each range of K, from `count` draws of K and the start. */
export function besideBaseline(baseline: Baseline, ranges: [number, number][], count: number, draws: Draws): Row[] {
  return ranges.map(([least, most]) => {
    const cases = tabulate(count, () => compared(baseline, draws.whole(least, most), draws.seed()));
    const all = (key: keyof (typeof cases)[0]): number[] => cases.map((each) => each[key]);
    const warm = cases.map(({ seconds, warm }) => seconds / warm);
    const first = cases.map(({ seconds, first }) => seconds / first);
    return {
      K: all("K").join(" "),
      "warm ms": 1000 * median(all("warm")),
      "ratio: median": median(warm),
      worst: lowest(warm),
      "first ms": 1000 * median(all("first")),
      "first: median": median(first),
      "first: worst": lowest(first),
      evaluations: median(all("evaluations")),
      "error/bound": highest(all("error")),
      "last ε_g differs by": highest(all("gap")),
    };
  });
}

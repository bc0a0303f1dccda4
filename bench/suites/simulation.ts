import { lowest, tabulate } from "../../lib/arrays.js";
import { quantile } from "../../lib/statistics.js";
import type { Row } from "../../lib/table.js";
import { simulate } from "../../verification/runs/index.js";
import { compileBaseline } from "../baseline.js";
import { fastest, type Suite } from "../timing.js";

type Range = [least: number, most: number];

const FAMILIES: { N: Range; K: Range; alpha?: Range; steps: number }[] = [
  { N: [500, 2000], K: [2, 6], steps: 2e5 },
  { N: [500, 2000], K: [7, 16], steps: 5e4 },
  { N: [5000, 20_000], K: [2, 6], steps: 1e5 },
  { N: [60, 200], K: [2, 5], alpha: [3, 15], steps: 5e5 },
  { N: [400, 800], K: [2, 5], alpha: [3, 15], steps: 3e5 },
];
const CASES = 5;

/** One run on one thread, with the default output points, beside the same run of `sgd.c`. */
const suite: Suite = async (draws) => {
  const baseline = compileBaseline("sgd");
  const rows: Row[] = [];
  for (const family of FAMILIES) {
    const [ratios, microseconds]: number[][] = [[], []];
    while (ratios.length < CASES) {
      const [activation, N, K] = [draws.oneOf(["erf", "relu"]), draws.whole(...family.N), draws.whole(...family.K)];
      const alpha = family.alpha ? [draws.whole(...family.alpha)] : [];
      const [eta, time] = [alpha.length ? 0.7 : 0.8 / K, Math.ceil(family.steps / N)];
      const theirs = lowest(tabulate(2, () => Number.parseFloat(baseline(activation, N, K, eta, time, ...alpha))));
      const set = family.alpha && { alpha: alpha[0], scaling: "sqrt", spherical: true };
      const init = { R: 0.2, S: 0, Q: 1, C: 0 };
      const experiment = { activation, N, K, eta, time, runs: 1, seed: draws.seed(), init, ...set };
      const ours = await fastest(() => simulate(experiment, { threads: 1 }), 0.3);
      ratios.push(theirs / ours);
      microseconds.push((1e6 * ours) / (time * N));
    }
    rows.push({
      N: family.N.join("–"),
      K: family.K.join("–"),
      α: family.alpha?.join("–") ?? "on-line",
      "µs a step": quantile(microseconds, 0.5),
      "ratio: median": quantile(ratios, 0.5),
      worst: lowest(ratios),
    });
  }
  return rows;
};

export default suite;

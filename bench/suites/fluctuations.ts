import { fluctuations, plateau } from "../../entry/index.js";
import { simulate } from "../../entry/verification.js";
import type { Suite } from "../timing.js";

const symmetric = { R: 0, S: 0, Q: 0.5, C: 0 };
const N = 1e6;

const JOBS = {
  "band: erf, K = 4": { K: 4, eta: 0.5, init: { ...symmetric, R: 0.25 }, time: 300 },
  "escape: erf, K = 2": { K: 2, eta: 1.2, init: symmetric, time: 250 },
  "escape: erf, K = 3": { K: 3, eta: 0.7, init: symmetric, time: 500 },
  "escape: ReLU, K = 3": { activation: "relu", K: 3, eta: 0.3, init: symmetric, time: 200 },
};
/** A run's time is measured over this much of it, since each step costs the same. */
const SAMPLE = { time: 2, runs: 4 };
const RUNS = 200;

async function seconds(work: () => unknown): Promise<number> {
  const begin = performance.now();
  await work();
  return (performance.now() - begin) / 1000;
}

/** Predictions at N = 1e6, each made once, beside 200 simulated runs on one thread. */
const suite: Suite = async () => {
  const rows = [];
  for (const [job, input] of Object.entries(JOBS)) {
    const s = await seconds(() => fluctuations({ ...input, N }));
    const sample = await seconds(() => simulate({ ...input, N, ...SAMPLE, points: 2 }, { threads: 1 }));
    const runs = (sample * RUNS * input.time) / (SAMPLE.runs * SAMPLE.time);
    rows.push({ job, s, "200 runs, s": runs, "times as fast": runs / s });
  }
  for (const K of [5, 20])
    rows.push({ job: `stay: erf, K = ${K}`, s: await seconds(() => plateau({ K, eta: 2.5 / K, N })) });
  return rows;
};

export default suite;

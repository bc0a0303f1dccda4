import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tabulate } from "../../lib/arrays.js";
import type { Row } from "../../lib/table.js";
import { simulate } from "../../verification/runs/index.js";
import { fastest, type Suite } from "../timing.js";

type Case = [activation: string, N: number, K: number, eta: number, time: number, alpha?: number];

const CASES: Case[] = [
  ["erf", 1000, 4, 0.5, 200],
  ["erf", 10_000, 4, 0.5, 10],
  ["relu", 1000, 4, 0.2, 200],
  ["erf", 1000, 16, 0.1, 50],
  ["relu", 100, 2, 0.7, 250, 8],
  ["relu", 100, 2, 0.7, 5000, 5],
  ["erf", 100, 5, 1, 5000, 10],
  ["relu", 600, 5, 1.8, 150, 17],
  ["relu", 600, 5, 1.8, 1000, 5],
  ["erf", 600, 2, 1, 1000, 5],
];

/** One run on one thread, with the default output points, beside the same run of `sgd.c`. */
const suite: Suite = async (baselines) => {
  const folder = mkdtempSync(join(tmpdir(), "committee-bench-"));
  const program = join(folder, "sgd");
  const target = process.arch === "x64" ? "-march=x86-64-v3" : "-mcpu=native";
  const rows: Row[] = [];
  try {
    execFileSync("cc", ["-O3", target, "-ffast-math", join(baselines, "sgd.c"), "-lm", "-o", program]);
    for (const each of CASES) {
      const [activation, N, K, eta, time, alpha] = each;
      const timeBaseline = (): number => Number.parseFloat(execFileSync(program, each.map(String)).toString());
      const baseline = Math.min(...tabulate(3, timeBaseline));
      const set = alpha ? { alpha, scaling: "sqrt", spherical: true } : {};
      const experiment = { activation, N, K, eta, time, runs: 1, init: { R: 0.2, S: 0, Q: 1, C: 0 }, ...set };
      const seconds = await fastest(() => simulate(experiment, { threads: 1 }), 0.5);
      const [ours, theirs] = [seconds, baseline].map((total) => (1e6 * total) / (time * N));
      rows.push({ activation, N, K, alpha, time, "µs a step": ours, "sgd.c": theirs, "times as fast": theirs / ours });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return rows;
};

export default suite;

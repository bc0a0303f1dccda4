import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Row } from "../../lib/table.js";
import type { Suite } from "../timing.js";

const MAIN = fileURLToPath(new URL("../../bin/committee.js", import.meta.url));
const REPORT_MEMORY = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

/** Each command at a usual size, and then at ten times that in one of its sizes. */
const COMMANDS = [
  "plateau -K 5",
  "plateau -K 5 --plot a.png",
  "plateau -K 2:500",
  "plateau -K 2:5000",
  "dynamics -K 5 --eta 0.3 --time 2000",
  "dynamics -K 5 --eta 0.3 --time 2000 --points 20000 --csv",
  "dynamics -K 20 --eta 0.07 --time 20000",
  "dynamics -K 50 --eta 1 --order small-eta --time 20000",
  "dynamics -K 3 --activation tanh --eta 0.3 --time 500",
  "fixed-points -K 3 --eta 0.5",
  "rates -K 5 --noise 0.1",
  "equilibrium -K 7",
  "equilibrium -K 7 --points 2000",
  "replica --beta 3",
  "replica -K 2 --beta 8 --alpha 8",
  "replica -K 5 --beta 100",
  "plateau -K 5 --eta 0.3 -N 10000",
  "dynamics -K 2 --eta 0.7 --alpha 10 --scaling sqrt --spherical --init.R 0.2 --init.S 0 --init.Q 1 --init.C 0 --time 250",
  "activations",
  "simulate -K 3 --eta 0.5 -N 1000 --time 500",
  "simulate -K 3 --eta 0.5 -N 10000 --time 500",
  "simulate -K 3 --eta 0.5 -N 300 --alpha 10 --time 500",
  "simulate -K 3 --eta 0.5 -N 3000 --alpha 10 --time 50",
  "compare -K 3 --eta 0.5 -N 1000 --time 500",
  "sweep plateau -K 2:101 --eta 0.001:0.01:0.001 --no-save",
  "sweep plateau -K 2:1001 --eta 0.0001:0.001:0.0001 --no-save",
  "check Q_pl=1/(2K-1) --topic online",
  "check",
];

function measure(args: string[], cwd: string): Row {
  let [best, megabytes, spent] = [Number.POSITIVE_INFINITY, 0, 0];
  for (let tries = 0; tries < 7 && spent < 3000; tries++) {
    const begin = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
      cwd,
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status !== 0) throw new Error(stderr);
    const elapsed = performance.now() - begin;
    [best, megabytes, spent] = [
      Math.min(best, elapsed),
      Number(stderr.trim().split("\n").at(-1)) / 1024,
      spent + elapsed,
    ];
  }
  return { ms: Math.round(best), "peak MB": Math.round(megabytes) };
}

/** Whole commands from a cold start, on all cores. */
const suite: Suite = async () => {
  const folder = mkdtempSync(join(tmpdir(), "committee-bench-"));
  const bare = { command: "(bare Node)", ...measure(["-e", ""], folder) };
  const rows = COMMANDS.map((command) => ({ command, ...measure([MAIN, ...command.split(" ")], folder) }));
  rmSync(folder, { recursive: true });
  return [bare, ...rows];
};

export default suite;

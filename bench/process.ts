// Whole commands, each in a process of its own.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../bin/committee.js", import.meta.url));
const REPORT_MEMORY = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

export interface Cost {
  seconds: number;
  megabytes: number;
}

/** The cost of one run of Node, in an empty folder. It must end with one of the exit `statuses`. */
export function costOf(args: string[], statuses = [0]): Cost {
  const cwd = mkdtempSync(join(tmpdir(), "committee-bench-"));
  const begin = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const seconds = (performance.now() - begin) / 1000;
  rmSync(cwd, { recursive: true });
  if (!statuses.includes(status ?? -1)) throw new Error(`${args.join(" ")}: exit status ${status}\n${stderr}`);
  return { seconds, megabytes: Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024) };
}

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../bin/committee.js", import.meta.url));

const PROGRESS = /^([█░]+ \d+%|Working, |Took ).*\n/gm;

/** Runs the built command, as a user would. Progress is left out, since it depends on the machine's speed. */
export function committee(args, options = {}) {
  const run = spawnSync(process.execPath, [MAIN, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  return { status: run.status, stdout: run.stdout, stderr: run.stderr?.replace(PROGRESS, "") };
}

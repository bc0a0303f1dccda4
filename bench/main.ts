// npm run bench [-- SUITE…]. Each suite is a file of ./suites. Sizes and seeds are drawn afresh, unless SEED is set.
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { toText } from "../lib/table.js";
import { createDraws } from "./draws.js";
import type { Suite } from "./timing.js";

const files = readdirSync(new URL("./suites", import.meta.url));
const suites = files.filter((name) => name.endsWith(".js")).map((name) => name.slice(0, -3));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;

if (!chosen.every((name) => suites.includes(name))) {
  console.error(`The suites are ${suites.join(", ")}.`);
  process.exitCode = 2;
} else if (chosen.length === 1) {
  const { default: suite } = (await import(`./suites/${chosen[0]}.js`)) as { default: Suite };
  const seed = Number(process.env.SEED ?? randomInt(1e6));
  console.log(`\n${chosen[0]} (${cpus()[0]?.model}, Node ${process.versions.node}, SEED=${seed})`);
  console.log(toText(await suite(createDraws(seed)), 3));
} else {
  // A process for each suite, so that one suite's compiled code does not shape the next one's timing.
  for (const name of chosen) {
    if (spawnSync(process.execPath, [process.argv[1], name], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
}

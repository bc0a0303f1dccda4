import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import t from "tap";
import { toJson } from "../../lib/format.js";
import { MAIN } from "../cli/testing.js";
import { readSweep, sweep, sweepRows } from "./index.js";
import { makePlan } from "./plan.js";
import { createStore } from "./store.js";
import { resultFiles, savedLines, sweepFolder } from "./testing.js";

const INPUT = { K: "2:9", eta: [0.1, 0.2] };
const expected = await sweep("plateau", INPUT, { save: false });

t.test("after a kill, the same command computes the rest and prints the uninterrupted result", async (t) => {
  const cwd = t.testdir();
  const input = { K: 2, eta: 1, N: 1000, time: 200, runs: 1, points: 3, seed: "1:24" };
  const flags = Object.entries(input).map(([key, value]) => `--${key}=${value}`);
  const args = [MAIN, "sweep", "simulate", ...flags, "--json", "--threads=2"];
  const parent = join(cwd, "committee-sweeps");
  const count = () => (existsSync(parent) && readdirSync(parent).length ? savedLines(sweepFolder(parent)).length : 0);
  for (const signal of ["SIGKILL", "SIGINT"]) {
    const before = count();
    const child = spawn(process.execPath, args, { cwd, stdio: "ignore" });
    const closed = once(child, "close");
    while (count() === before && child.exitCode === null) await sleep(5);
    child.kill(signal);
    t.same(await closed, [null, signal]);
  }
  const kept = count();
  t.ok(kept > 1 && kept < 24, "some points were saved");
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  t.match(stderr, `Found ${kept} of 24 points saved in committee-sweeps/simulate-`);
  t.equal(count(), 24, "no point was computed twice");
  t.equal(stdout, `${toJson(await sweep("simulate", input, { save: false, threads: 1 }))}\n`);
});

t.test("a write that fails midway stops the sweep, which then resumes", async (t) => {
  const save = t.testdir();
  await createStore(save, makePlan("plateau", INPUT).plan);
  const command = [process.execPath, MAIN, "sweep", "plateau", "-K2:9", "--eta=0.1,0.2", "--save", save];
  const run = spawnSync("sh", ["-c", 'ulimit -f 3; exec "$@"', "sh", ...command], { encoding: "utf8" });
  t.match(run, { status: 1, stdout: /^$/, stderr: /Error: Cannot save in .*the same command resumes/ });
  t.ok(savedLines(sweepFolder(save)).length > 0);
  t.strictSame(await sweep("plateau", INPUT, { save }), expected);
});

t.test("torn, damaged and foreign lines are computed again", async (t) => {
  const root = t.testdir();
  const [save, other] = ["own", "other"].map((name) => join(root, name));
  await sweep("plateau", INPUT, { save });
  await sweep("plateau", { ...INPUT, noise: 0.1 }, { save: other });
  const folder = sweepFolder(save);
  const [path] = resultFiles(folder);
  const text = readFileSync(path, "utf8");
  copyFileSync(resultFiles(sweepFolder(other))[0], join(folder, "results-z.jsonl"));
  writeFileSync(path, text.replace('"epsilon":0.0', '"epsilon":0.9').replace("0.2", "\0\0\0").slice(0, -40));
  t.equal((await readSweep(folder)).points.filter(({ status }) => status === "pending").length, 3);
  t.strictSame(await sweep("plateau", INPUT, { save }), expected);
  t.strictSame(await readSweep(folder), expected);
});

t.test("two copies at once both give the result", async (t) => {
  const save = t.testdir();
  t.strictSame(await Promise.all([0, 1].map(() => sweep("plateau", INPUT, { save }))), [expected, expected]);
  t.strictSame(await readSweep(sweepFolder(save)), expected);
});

t.test("another experiment, command or version has another folder", async (t) => {
  const save = t.testdir({ "notes.txt": "mine" });
  const { plan } = makePlan("plateau", INPUT);
  const others = [{ version: "0.0.1" }, { command: "rates" }, { fixed: { noise: 1e-9 } }, { axes: plan.axes.slice(1) }];
  for (const change of [{}, {}, ...others]) await createStore(save, { ...plan, ...change });
  t.equal(readdirSync(save).length, 6);
});

t.test("a folder that holds something else is left alone", async (t) => {
  const save = t.testdir();
  const { folder } = await createStore(save, makePlan("plateau", INPUT).plan);
  const manifest = join(folder, "sweep.json");
  const original = readFileSync(manifest, "utf8");
  for (const text of [original.replace("0.2", "0.3"), original.replace(":1,", ":2,"), "null", "a list"]) {
    writeFileSync(manifest, text);
    await t.rejects(sweep("plateau", INPUT, { save }), { name: "InputError" });
    t.same([readdirSync(folder), readFileSync(manifest, "utf8")], [["sweep.json"], text]);
  }
  await t.rejects(sweep("plateau", INPUT, { save: manifest }), { name: "InputError", message: /not a directory/ });
  rmSync(manifest);
  writeFileSync(join(folder, "thesis.tex"), "");
  await t.rejects(sweep("plateau", INPUT, { save }), { message: /holds something other/ });
});

t.test("a cut manifest is named, and the same sweep mends it and keeps its results", async (t) => {
  const save = t.testdir();
  await sweep("plateau", INPUT, { save });
  const folder = sweepFolder(save);
  const manifest = join(folder, "sweep.json");
  writeFileSync(manifest, readFileSync(manifest).subarray(0, 70));
  await t.rejects(readSweep(folder), { name: "InputError", message: /sweep.json: is cut short/ });
  t.strictSame(await sweep("plateau", INPUT, { save }), expected);
  t.strictSame([await readSweep(folder), resultFiles(folder).length], [expected, 1]);
});

t.test("a sweep saved in version 1 of the format still opens", async (t) => {
  const result = await readSweep(fileURLToPath(new URL("../../../commands/sweep/saved-v1", import.meta.url)));
  t.has(result, { command: "plateau", version: "0.1.0", swept: ["eta"], experiment: { K: 2, activation: "relu" } });
  t.match(sweepRows(result), [
    { eta: 0.1, status: "done", epsilon: 0.07657513274240423 },
    { eta: 50, status: "failed", reason: /plateau/ },
    { eta: 0.2, status: "pending" },
  ]);
});

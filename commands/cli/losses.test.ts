// Nothing is lost to a full disk, a slip of the hand, a closed pipe or a cap on the address space.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { committee, MAIN } from "./testing.js";

const EXPERIMENT = '{"K": 2, "eta": 1, "time": 10}';
const onLinux = { skip: process.platform !== "linux" };
const bash = (line) => ["-c", `set -o pipefail; committee() { "$0" "${MAIN}" "$@"; }; ${line}`, process.execPath];
const shell = (line, cwd) => spawnSync("bash", bash(line), { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
const read = (...path) => readFileSync(join(...path), "utf8");

t.test("a write that is cut short fails, and leaves the old file", async (t) => {
  const cwd = t.testdir({ "e.json": EXPERIMENT, "old.json": "old" });
  const plot = shell("ulimit -f 2; committee dynamics e.json --plot old.json", cwd);
  t.match(plot, { status: 1, stderr: /^Error: Cannot write old.json: file too large/m });
  t.same([readdirSync(cwd), read(cwd, "old.json")], [["e.json", "old.json"], "old"]);
  const redirected = shell("ulimit -f 2; committee dynamics e.json --csv > data.csv", cwd);
  t.match(redirected, { status: 1, stderr: /^Error: Cannot write the output: file too large/ });
});

t.test("a file is replaced behind its link, with its permissions", async (t) => {
  const cwd = t.testdir({ "real.json": "old" });
  t.equal(shell("chmod 600 real.json; ln -s real.json a.json; committee plateau -K 2 --plot a.json", cwd).status, 0);
  t.same([lstatSync(join(cwd, "a.json")).isSymbolicLink(), statSync(join(cwd, "a.json")).mode & 0o777], [true, 0o600]);
  t.match(read(cwd, "real.json"), /vega-lite/);
});

t.test("an output never replaces an input, or another output", async (t) => {
  const cwd = t.testdir({ "e.json": EXPERIMENT, "sheet.txt": "1 + 1 = 2" });
  symlinkSync("e.json", join(cwd, "soft.json"));
  linkSync(join(cwd, "e.json"), join(cwd, "hard.json"));
  for (const line of [
    "dynamics soft.json --plot ./e.json",
    "sweep plateau -K 2:3 --spherical e.json --plot hard.json",
    "dynamics /dev/stdin --plot e.json < e.json",
    "dynamics e.json --json >> e.json",
    "check sheet.txt --out sheet.txt",
    "check sheet.txt --out a.html --plot a.html",
  ]) {
    t.match(shell(`committee ${line}`, cwd), { status: 2, stderr: /^Error: Will not write .* the same file as/ }, line);
  }
  t.same([read(cwd, "e.json"), read(cwd, "sheet.txt"), readdirSync(cwd).length], [EXPERIMENT, "1 + 1 = 2", 4]);
});

t.test("a figure never replaces a saved sweep's file, or a write-protected one", async (t) => {
  const cwd = t.testdir({ "sweep.json": "old", "kept.json": "old" });
  t.equal(shell("committee sweep plateau -K 2:3 --save s --plot sweep.json", cwd).status, 0, "a namesake is replaced");
  const manifest = join("s", readdirSync(join(cwd, "s"))[0], "sweep.json");
  const before = read(cwd, manifest);
  symlinkSync(manifest, join(cwd, "link.json"));
  for (const line of [`sweep plateau -K 2:3 --save s --plot ${manifest}`, "plateau -K 2 --plot link.json"]) {
    t.match(shell(`committee ${line}`, cwd), { status: 2, stderr: /^Error: .* part of a saved sweep/ }, line);
  }
  const kept = shell("chmod a-w kept.json; committee plateau -K 2 --plot kept.json", cwd);
  t.match(kept, { status: 2, stderr: /^Error: Cannot write kept.json: it is write-protected/ });
  t.same([read(cwd, manifest), read(cwd, "kept.json")], [before, "old"]);
});

t.test("notes follow the data in a shared pipe, and its closing is no fault", async (t) => {
  const cwd = t.testdir();
  const line = "committee dynamics -K 4 --eta 1 --time 9 --points 900 --json --plot a.json 2>&1 | (sleep 1; cat)";
  const [json, ...notes] = shell(line, cwd).stdout.trim().split("\n");
  t.same([JSON.parse(json).points.length, notes.at(-1)], [900, "Wrote a.json"]);
  t.equal(shell("committee sweep plateau -K 2:9 --plot b.json 2>&1 | head -1", cwd).status, 0);
  t.match(read(cwd, "b.json"), /vega-lite/);
});

t.test("under a cap on the address space, piped input arrives and threads run", onLinux, async (t) => {
  const input = "{K: 2, eta: 1, N: 1000, time: 0.1, runs: 1}";
  const { stdout } = committee(["simulate", "-K2", "--eta=1", "--time=0.1", "--runs=1", "--csv"]);
  for (const line of [
    `echo '${input}' | committee simulate /dev/stdin`,
    `committee simulate /dev/fd/3 3< <(echo '${input}')`,
  ]) {
    t.equal(shell(`ulimit -v 3000000; ${line} --csv`).stdout, stdout, line);
  }
  const cwd = t.testdir({
    "work.mjs": "export default ({ task }) => 2 * task;",
    "main.mjs": `import { mapInWorkers } from "${new URL("../../lib/workers.js", import.meta.url)}";
      console.log(String(await mapInWorkers(new URL("work.mjs", import.meta.url), [1, 2, 3, 4], 4)));`,
  });
  t.equal(shell('ulimit -v 2500000; MALLOC_ARENA_MAX=2 "$0" main.mjs', cwd).stdout, "2,4,6,8\n");
});

t.test("under a cap on the address space, kernels take only the addresses that they use", onLinux, async (t) => {
  const cwd = t.testdir({
    "peak.cjs": 'process.on("exit", () => console.log(require("fs").readFileSync("/proc/self/status", "utf8")))',
  });
  const line = `ulimit -v 30000000; "$0" -r ./peak.cjs "${MAIN}" simulate -K 2 --eta 1 --alpha 2 -N 20 --time 1 --runs 1`;
  t.ok(Number(/VmPeak:\s*(\d+) kB/.exec(shell(line, cwd).stdout)[1]) < 2e6);
});

t.test("under a cap on the address space, a kill leaves no child", onLinux, async (t) => {
  const cwd = t.testdir();
  const line = `ulimit -v 3000000; exec "$0" "${MAIN}" sweep simulate -K 2 --eta 1,2,3 --time 1e6 --threads 1`;
  const parent = spawn("bash", bash(line), { cwd });
  // The first note comes from the child, and its pipe stays open for as long as the child lives.
  await once(parent.stderr, "data");
  const children = read(`/proc/${parent.pid}/task/${parent.pid}/children`).trim().split(" ");
  parent.kill("SIGKILL");
  const isClosed = await Promise.race([once(parent, "close"), sleep(20_000, false, { ref: false })]);
  if (!t.ok(isClosed)) process.kill(Number(children[0]), "SIGKILL");
});

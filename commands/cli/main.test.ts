import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { dynamics, dynamicsRows, plateau, toCsv, version } from "../../entry/index.js";
import { committee, MAIN } from "./testing.js";

t.test("--json prints what the library returns, also from a file saved on Windows", async (t) => {
  const cwd = t.testdir({ "case.yaml": "\uFEFFActivation: ReLU\r\nK: 2\r\n" });
  const { stdout } = committee(["plateau", "case.yaml", "-K", "3", "--json"], { cwd });
  t.same(JSON.parse(stdout), JSON.parse(JSON.stringify(plateau({ activation: "ReLU", K: 3 }))));
  writeFileSync(join(cwd, "saved.json"), `\uFEFF${stdout}`, "utf16le");
  t.equal(committee(["plateau", "saved.json", "--json"], { cwd }).stdout, stdout);
  writeFileSync(join(cwd, "old.yaml"), "# réglage\nK: 2", "latin1");
  t.match(committee(["plateau", "old.yaml"], { cwd }), { status: 2, stderr: /old.yaml: it is not UTF-8 text/ });
  t.equal(version, JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8")).version);
});

t.test("every command has the output flags and an example", async (t) => {
  const names = [...committee(["--help"]).stdout.matchAll(/^ {2}([a-z-]+) \[options\]/gm)].map((match) => match[1]);
  t.ok(names.length >= 12);
  for (const name of names)
    t.match(committee([name, "--help"]).stdout, new RegExp(`--json.*--csv.*--plot.*committee ${name}`, "s"), name);
});

t.test("errors set the exit status, and print one line", async (t) => {
  const cwd = t.testdir();
  const cases = [
    [["plateau", "-K", "2.5"], 2, /^Error: K: /],
    [["activations", "/dev/null"], 2, /^Error: \/dev\/null: is empty/],
    [["plateau", "missing.yaml"], 2, /^Error: Cannot read missing.yaml/],
    [["simulate", "-K", "2", "--eta", "1", "--time", "1e7", "--plot", "no/such/a.png"], 2, /^Error: Cannot write no/],
    [["plateau", "-K", "2", "--plot", "a.eps"], 2, /must end in/],
    [
      ["dynamics", "--activation", "relu", "-K", "2", "--eta", "5", "--time", "99", "--plot", "a.svg"],
      1,
      /^Error: The run diverged at t/,
    ],
  ];
  for (const [args, status, message] of cases) {
    const run = committee(args, { cwd });
    t.match(run, { status, stdout: /^$/, stderr: message }, args.join(" "));
    t.equal(run.stderr.trim().split("\n").length, 1);
  }
  t.strictSame(readdirSync(cwd), []);
});

t.test("a closed pipe ends quietly, and the figure is still written", async (t) => {
  const cwd = t.testdir();
  const line =
    'set -o pipefail; "$0" "$1" dynamics -K 4 --eta 0.5 --time 9 --points 3000 --csv --plot a.json | head -1';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", line, process.execPath, MAIN], { cwd, encoding: "utf8" });
  t.match(
    { status, stdout, stderr },
    { status: 0, stdout: /^time,epsilon,R_1_1.*\n$/, stderr: /^(Note: .*\n)*Wrote a.json\n$/ },
  );
  t.match(JSON.parse(readFileSync(join(cwd, "a.json"), "utf8")).$schema, /vega-lite/);
});

t.test("the theory's entry point loads no plotting or symbolic code", async (t) => {
  const hook =
    "export const resolve = (name, context, next) => /^(vega|mathjs|katex|piscina|@resvg|node:)/.test(name) ? Promise.reject(new Error(name)) : next(name, context);";
  const load = (path) => {
    const code = `(await import("node:module")).register("data:text/javascript,${encodeURIComponent(hook)}"); await import("${new URL(path, import.meta.url)}");`;
    return spawnSync(process.execPath, ["--input-type=module", "-e", code], {}).status;
  };
  t.equal(load("../../entry/index.js"), 0);
  t.equal(load("../../lib/svg.js"), 1, "the hook does catch Vega");
});

t.test(
  "under a cap on the address space, limits are refused and kernels still run",
  { skip: process.platform !== "linux" },
  async (t) => {
    const capped = (args) =>
      spawnSync("bash", ["-c", `ulimit -v 3000000; "$0" "$1" ${args}`, process.execPath, MAIN], {
        encoding: "utf8",
      });
    t.match(capped("dynamics -K 100000 -M 3 --eta 1 --time 1"), { status: 2, stderr: /^Error: K: / });
    const args = "simulate -K 2 --eta 1 -N 1e6 --time 0.1 --runs 1 --csv";
    t.equal(capped(args).stdout, committee(args.split(" ")).stdout);
  },
);

t.test("a long table, which is printed in batches, is the library's", async (t) => {
  const { stdout } = committee(["dynamics", "-K", "2", "--eta", "1", "--time", "9", "--points", "130", "--csv"]);
  t.equal(stdout, toCsv(dynamicsRows(dynamics({ K: 2, eta: 1, time: 9, points: 130 }))));
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { dynamics, fixedPoints, plateau, plateauFigure } from "../entry/index.js";
import { sweep, sweepRows } from "../entry/verification.js";
import { readGrid } from "../theory/experiment/grid.js";
import { committee } from "./cli/testing.js";
import { findCommand } from "./registry.js";
import { answer, readRequest } from "./request.js";
import { scan } from "./sweep/scan.js";

const init = { R: 0.1, S: 0, Q: 1, C: 0 };
const listed = (name, input) => readRequest(findCommand(name), input).listed;

t.test("a list makes a grid, unless the command takes it whole or it has no effect", async (t) => {
  t.same(listed("rates", { K: "2:5", eta: [0.1, 0.2] }), ["K"]);
  t.same(listed("fixed-points", { K: 2, activation: "erf,relu", spherical: "true,false" }), [
    "activation",
    "spherical",
  ]);
  t.same(listed("dynamics", { K: [2], N: [10, 20], init: { ...init, R: [0.1, 0.2] }, beta: "1:8" }), ["init.R"]);
  t.same(listed("dynamics", { N: [10, 20], noise: [0.1, 0.2], order: "small-eta,full" }), ["N", "noise", "order"]);
  t.same(listed("equilibrium", { K: "2:5", alpha: "1:8" }), []);
  t.same(listed("simulate", { alpha: "1:8" }), []);
  t.same(listed("compare", { K: [2, 3], N: [10, 20], alpha: [1, 2], beta: [1, 2] }), []);
  t.same(listed("compare", { K: [2, 3], N: [10, 20] }), ["K"]);
  t.same(listed("dynamics", { activation: "x+0,5x" }), [], "a decimal comma is not a list");
});

t.test("a command with a list prints each setting's rows, draws one panel of curves, and saves nothing", async (t) => {
  const cwd = t.testdir();
  const line = "dynamics -K 2 --eta 0.3,0.6,1.2 --time 9 --points 3 --csv --plot a.json";
  const { stdout, status } = committee(line.split(" "), { cwd });
  const expected = [0.3, 0.6, 1.2].flatMap((eta) =>
    dynamics({ K: 2, eta, time: 9, points: 3 }).points.map(({ time, epsilon }) => `${eta},${time},${epsilon}`),
  );
  const cells = stdout
    .trim()
    .split("\n")
    .map((row) => row.split(",", 3).join());
  t.same([status, ...cells], [0, "eta,time,epsilon", ...expected]);
  const [{ encoding }] = JSON.parse(readFileSync(join(cwd, "a.json"), "utf8")).concat[0].layer;
  t.same([encoding.x.title, encoding.y.title, encoding.color.scale.domain], ["t", "ε_g", ["0.3", "0.6", "1.2"]]);
  t.same(readdirSync(cwd), ["a.json"]);
  const refused = committee("equilibrium -K 3 --alpha 9 --activation erf,relu --landscape".split(" "));
  t.match(refused, { status: 2, stderr: /^Error: --landscape: is for one setting/ });
});

t.test("the activations of --of, typed or saved, are those of a grid", async (t) => {
  const cwd = t.testdir({
    "saved.json": committee("activations --of tanh relu --mixtures 0 --json".split(" ")).stdout,
  });
  for (const line of ["activations --of tanh relu", "activations saved.json", "sweep activations saved.json"]) {
    const { points } = JSON.parse(committee(`${line} -K 3:4 --json`.split(" "), { cwd }).stdout);
    const cells = points.flatMap(({ values, rows }) => rows.map(({ activation }) => `${activation} ${values.K}`));
    t.same(cells.sort(), ["relu 3", "relu 4", "tanh 3", "tanh 4"], line);
  }
  t.match(committee("activations --of tanh --activation erf,relu".split(" ")), { status: 2, stderr: /beside --of/ });
});

t.test("plateau gives a point for each setting of any keys", async (t) => {
  const scan = plateau({ K: 3, N: "10,20", activation: ["erf", Math.tanh] });
  const alone = plateau({ K: 3, N: 20 });
  t.has(scan.points[1], {
    K: 3,
    M: 3,
    eta: null,
    N: 20,
    epsilon: alone.epsilon,
    lengthPerDecade: alone.lengthPerDecade,
  });
  t.same(
    scan.points.map(({ activation }) => activation),
    ["erf", "erf", "tanh", "tanh"],
  );
  t.equal(plateauFigure(scan).concat.length, 5);
  t.equal(plateau({ K: 3, eta: Float64Array.of(0.1, 0.2) }).points.length, 2);
});

t.test("a scan's heading names only what stays fixed, and its experiment has the default teacher", async (t) => {
  const heading = (input) => findCommand("plateau").text(plateau(input)).split("\n")[0];
  t.equal(
    heading({ K: 2, activation: "erf,relu", T: { diagonal: 2, offDiagonal: [0, 0.3] } }),
    "Plateau: K = 2, T_nn = 2, small η, unit scaling",
  );
  const weights = [1, 2].map((a) => [a, a]);
  t.equal(heading({ K: 2, a: weights, scaling: "unit,sqrt" }), "Plateau: erf, K = 2, small η");
  t.same(plateau({ K: "2:3" }).experiment.T, plateau({ K: 2 }).experiment.T);
});

t.test("a grid's heading names the teacher, and says when rates are per unit η", async (t) => {
  const heading = (line) => committee(line.split(" ")).stdout.split("\n")[0];
  t.equal(
    heading("sweep plateau -K 2 -T [1,2] --activation erf,relu --no-save"),
    "Sweep of plateau at 2 points: K = 2, unequal T, small η, unit scaling, rates per unit η",
  );
  t.equal(
    heading("dynamics -K 2 -a 2 --eta 0.1,0.2 --time 1"),
    "Sweep of dynamics at 2 points: erf, K = 2, a = 2, unit scaling, endTime = 1, N = 1000",
  );
});

t.test("no note, table, scan or sweep computes what only a figure needs", async (t) => {
  for (const [name, member, compute] of [
    ["plateau", "curve", plateau],
    ["fixed-points", "streamlines", fixedPoints],
  ]) {
    const command = findCommand(name);
    const input = { K: 2, eta: 0.5, alpha: 1 };
    t.type(Object.getOwnPropertyDescriptor(compute(input), member).get, "function", `${member} still waits`);
    let reads = 0;
    const watched = (setting) =>
      new Proxy(compute(setting), {
        get(result, key) {
          if (key === member) reads++;
          return result[key];
        },
      });
    t.capture(command, "load", async () => ({ compute: watched, needs: () => ({}) }));
    const result = await answer(command, readRequest(command, input), {});
    await Promise.all([command.text(result), command.rows(result, {})]);
    await sweep(name, { K: [2, 3] }, { save: false, threads: 1 });
    if (name === "plateau") scan(name, readGrid({ K: [2, 3] }, []), watched, command.tables);
    t.equal(reads, 0, name);
    t.ok({ ...result }[member] && reads === 1, "a copy would be seen");
  }
});

t.test("a swept key never overwrites a result of the same name", async (t) => {
  const orders = await sweep(
    "activations",
    { K: 3, eta: 0.1, activation: "erf", order: "full,small-eta" },
    { save: false },
  );
  t.has(sweepRows(orders), [
    { givenOrder: "full", order: "first" },
    { givenOrder: "small-eta", order: "first" },
  ]);
  const counts = await sweep("simulate", { K: 2, eta: 1, N: 10, time: 2, runs: [2, 3] }, { save: false, threads: 1 });
  counts.points[1].summary[0].runs = 1;
  t.has(
    sweepRows(counts, { summary: true }).find(({ givenRuns }) => givenRuns === 3),
    { runs: 1 },
  );
});

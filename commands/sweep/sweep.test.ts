import { readdirSync } from "node:fs";
import t from "tap";
import { dynamics, dynamicsRows, equilibrium, learningRates, plateau, replica } from "../../entry/index.js";
import { compare, comparisonRows, simulate, simulationRows } from "../../entry/verification.js";
import { jsonPieces, toJson } from "../../lib/format.js";
import { fittingWorkers } from "../../verification/simulation/memory.js";
import { computePoints } from "./compute.js";
import { sweep, sweepRows } from "./index.js";
import { assess } from "./needs.js";
import { sweepOutput } from "./output.js";
import { makePlan } from "./plan.js";

const run = (command, input) => sweep(command, input, { save: false, threads: 1 });
const plain = (value) => JSON.parse(toJson(value));
const short = { K: 2, N: 50, time: 2, points: 3, runs: 2 };

t.test("each point is what the command gives alone", async (t) => {
  const second = async (command, input) => (await run(command, input)).points[1];
  t.equal((await second("plateau", { K: [2, 5] })).rows[0].epsilon, plateau({ K: 5 }).epsilon);
  t.equal((await second("rates", { K: [2, 3] })).rows[0].criticalEta, learningRates({ K: 3 }).criticalEta);
  t.same((await second("equilibrium", { K: [2, 5] })).rows, [equilibrium({ K: 5 }).transition]);
  t.same((await second("replica", { beta: [1, 2], alpha: 80 })).rows, replica({ beta: 2, alpha: 80 }).states);
  t.match((await second("activations", { K: 5, activation: "relu,erf" })).rows, [equilibrium({ K: 5 }).transition]);
  t.ok((await second("fixedPoints", { K: 2, eta: [1, 2] })).rows.some(({ label }) => label === "plateau"));
  const [both, one] = [[0.5, 1], 1].map((eta) => ({ ...short, eta }));
  t.same((await second("dynamics", both)).rows, plain(dynamicsRows(dynamics(one))));
  t.same((await second("simulate", both)).rows, plain(simulationRows(await simulate(one))));
  t.same((await second("compare", both)).rows, plain(comparisonRows(await compare(one))));
});

t.test("the table starts with the swept keys, and keeps a swept end time apart from the time", async (t) => {
  const result = await run("dynamics", { ...short, eta: 1, time: [2, 4], init: { R: [0.1, 0.2], S: 0, Q: 1, C: 0 } });
  const rows = sweepRows(result);
  t.same(Object.keys(rows[0]).slice(0, 4), ["init.R", "endTime", "time", "epsilon"]);
  t.has(rows[4], { "init.R": 0.1, endTime: 4, time: 2 });
  t.same([rows.length, sweepRows(result, { summary: true }).length], [12, 4]);
});

t.test("a point that cannot be computed is a row that says why", async (t) => {
  const result = await run("simulate", { ...short, activation: "relu", time: 20, eta: [0.5, 50, 0.6] });
  const rows = sweepRows(result).filter(({ time }) => !time);
  t.match(rows, [{ status: "done" }, { eta: 50, status: "failed", reason: /diverged/ }, { status: "done" }]);
  t.equal(rows[1].epsilon, null);
  t.match(result.notes.at(-1), /1 of 3 points could not be computed/);
});

t.test("the result's experiment has the shared defaults, and repeats the sweep", async (t) => {
  const result = await run("plateau", { K: "2:4", scaling: "unit,mean" });
  t.has(result.experiment, { K: [2, 3, 4], activation: "erf", order: "small-eta" });
  t.notOk("M" in result.experiment);
  t.same((await run("plateau", result.experiment)).points, result.points);
});

t.test("a bad last point stops the sweep before anything is made", async (t) => {
  const save = t.testdir();
  const start = { R: [0.1, 5], S: 0, Q: 1, C: 0 };
  await t.rejects(sweep("dynamics", { ...short, eta: 1, init: start }, { save }), { message: /^At init.R = 5: init:/ });
  await t.rejects(sweep("simulate", { ...short, eta: 1, N: 1e4, alpha: [1, 1e3] }, { save }), {
    message: /GB of memory/,
  });
  await t.rejects(sweep("dynamics", { ...short, eta: "1:99:1", points: 1e5 }, { save }), { message: /table.*limit/ });
  t.same(readdirSync(save), []);
});

t.test("workers give the same outcomes as one thread, and pass on a refusal", async (t) => {
  const outcomes = async (command, input, threads) => {
    const { plan } = makePlan(command, input);
    const long = (await assess(plan, [0, 1, 2])).map((needs) => ({ ...needs, seconds: 60 }));
    return (await computePoints({ plan }, long, { threads })).sort((a, b) => a.point - b.point);
  };
  const input = { ...short, eta: 1, alpha: [1, 2, 3] };
  t.strictSame(await outcomes("simulate", input, 2), await outcomes("simulate", input, 1));
  await t.rejects(outcomes("rates", { K: 2, M: [2, 3, 4] }, 2), { name: "InputError", message: /^At M = \d: M:/ });
});

t.test("the workers fit in memory", async (t) => {
  t.same([fittingWorkers(3e9, 8e9), fittingWorkers(3e9, 3.1e9), fittingWorkers(0, 8e9)], [2, 1, 64]);
  t.throws(() => fittingWorkers(3e9, 2e9), { message: /needs 3 GB of memory, and 2 GB is available/ });
});

t.test("a long curve stays packed until its rows are read, and is the same fresh, saved and printed", async (t) => {
  const [input, save] = [{ K: 2, eta: [0.5, 1], time: 10, points: 1000 }, t.testdir()];
  const fresh = await sweep("dynamics", input, { save, threads: 1 });
  t.type(Object.getOwnPropertyDescriptor(fresh.points[1], "rows").get, "function");
  const printed = [...jsonPieces(sweepOutput(fresh, {}).streamed())].join("");
  const table = JSON.stringify(sweepRows(fresh));
  const saved = await sweep("dynamics", input, { save, threads: 1 });
  t.ok(printed === JSON.stringify(saved) && printed === JSON.stringify(fresh));
  t.ok(table === JSON.stringify(sweepRows(saved)));
  t.same(fresh.points[1].rows[999], dynamicsRows(dynamics({ ...input, eta: 1 }))[999]);
});

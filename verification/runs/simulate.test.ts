import t from "tap";
import {
  planSimulation,
  runPoints,
  simulate,
  simulationFigure,
  simulationRows,
  summarizeRuns,
} from "../../entry/verification.js";
import { maxAbs } from "../../lib/arrays.js";
import { threadCount } from "./dispatch.js";

const BASE = { K: 2, eta: 1, N: 20, time: 5, runs: 3 };
const MODES = [BASE, { ...BASE, alpha: [1, 3] }, { K: 2, N: 20, alpha: 2, beta: 1, time: 20 }];

t.test("the echoed experiment repeats the result, and a run's seed repeats that run", async (t) => {
  for (const input of MODES) {
    const result = await simulate(input);
    t.strictSame(await simulate(JSON.parse(JSON.stringify(result.experiment))), result);
    const { seed, alpha } = result.runs.at(-1);
    t.strictSame((await simulate({ ...result.experiment, seed, alpha, runs: 1 })).runs[0], result.runs.at(-1));
    t.equal(simulationRows(result).length, result.points.length);
    t.notMatch(JSON.stringify(simulationFigure(result).concat.map(({ layer }) => layer[0].data)), /null/);
  }
});

t.test("neighbouring seeds share no runs", async (t) => {
  const seeds = [0, 1, 2].flatMap((seed) => planSimulation({ ...BASE, seed }).jobs.map((job) => job.seed));
  t.equal(new Set(seeds).size, 9);
});

t.test("threads change nothing, and progress rises to 1 with or without them", async (t) => {
  const input = { K: 2, eta: 1, N: 1000, time: 3600, runs: 3 };
  t.equal(threadCount(planSimulation(input), 2, 1e10), 2);
  const results = [];
  for (const threads of [1, 2]) {
    const seen = [];
    results.push(await simulate(input, { threads, onProgress: (fraction) => seen.push(fraction) }));
    t.ok(seen.length > 1 && seen.every((fraction, i) => fraction >= (seen[i - 1] ?? 0)) && seen.at(-1) === 1);
  }
  t.equal(JSON.stringify(results[1]), JSON.stringify(results[0]));
});

t.test("a divergence in a worker is reported as in this thread", async (t) => {
  const input = { activation: "linear", K: 2, eta: 3, time: 1e4, runs: 4 };
  const [here, there] = await Promise.all(
    [1, 2].map((threads) => simulate(input, { threads }).catch((error) => error)),
  );
  t.same([there.name, there.message], ["ComputationError", here.message]);
});

t.test("threads are used only where they pay and fit", async (t) => {
  t.equal(threadCount(planSimulation(BASE), 8, 1e10), 1);
  t.equal(threadCount(planSimulation({ ...BASE, time: 1e7, activation: Math.tanh }), 8, 1e10), 1);
  const large = planSimulation({ K: 5, eta: 1, alpha: 50, time: 100 });
  t.same(
    [1e11, 3e9, 1.2e9].map((memory) => threadCount(large, 8, memory)),
    [8, 2, 1],
  );
  t.throws(() => threadCount(large, 8, 5e8), /needs 1 GB of memory, and 0.5 GB is available/);
});

t.test("runs drawn side by side are those of simulate", async (t) => {
  const plan = planSimulation(BASE);
  const streams = plan.jobs.map((_, run) => runPoints(plan, run));
  const records = plan.jobs.map(({ seed }) => ({ seed, points: [] }));
  for (const _ of plan.times)
    for (const [run, stream] of streams.entries()) records[run].points.push(stream.next().value);
  t.strictSame(summarizeRuns(plan, records), await simulate(BASE));
});

t.test("a reported time is that of a whole step", async (t) => {
  const { points, notes } = await simulate({ K: 1, eta: 1, N: 10, times: [0.3, 0.32, 1.26] });
  t.strictSame(
    points.map(({ time }) => time),
    [0.3, 1.3],
  );
  t.match(notes, [/0.32 became 0.3/, /only 2 different steps/]);
  const even = await simulate({ K: 1, eta: 1, N: 7, time: 100 });
  t.ok(maxAbs(even.points.map(({ time }) => 7 * time - Math.round(7 * time))) < 1e-10);
});

t.test("bad input is refused with its key", async (t) => {
  const refusals = [
    [{ N: 3 }, /^N: must be at least/],
    [{ N: 1e9, time: 1e6 }, /^time, N, runs: .* limit/],
    [{ N: 1e5, alpha: 100 }, /^alpha, N: .* needs 8000 GB/],
    [{ alpha: 1e-3 }, /^alpha: .* less than one example/],
    [{ alpha: 1, beta: "inf" }, /^beta: /],
    [{ beta: 1, eta: undefined }, /^alpha: is required/],
    [{ eta: undefined }, /^eta: is required/],
    [{ time: 0.001 }, /^time: .* less than one step/],
    [{ weightDecay: 20 }, /^weightDecay: /],
    [{ runs: 1e6, points: 100 }, /^runs, points: /],
  ];
  for (const [input, message] of refusals)
    await t.rejects(simulate({ ...BASE, ...input }), { name: "InputError", message });
});

import t from "tap";
import { dynamics } from "../../entry/index.js";
import {
  compare,
  comparisonFigure,
  comparisonRows,
  overlapHeatMap,
  planComparison,
  summarizeComparison,
} from "../../entry/verification.js";
import { toSvg } from "../../lib/svg.js";
import { near } from "../../lib/testing.js";
import { runPoints, simulate } from "../runs/index.js";

const run = (input) => compare(input, { threads: 1, verdict: false });
const verdicts = async (input) => (await run(input)).simulations.map(({ noiseDecidesEscape }) => noiseDecidesEscape);
const RELU = { activation: "relu", K: 2, eta: 0.5, N: 500, time: 100, runs: 8 };
const start = (R) => ({ R, S: 0, Q: 1, C: 0 });

t.test("one random start serves the theory and every N, at the times of whole steps", async (t) => {
  const result = await run({ K: 3, M: 2, eta: 1, N: [30, 7], times: [0, 0.1, 1.05], runs: 2 });
  const { init } = result.experiment;
  t.match(result.notes[0], /random, drawn at N = 7 from seed 0. The theory and every run share it/);
  for (const { firstRun } of result.simulations)
    near(t, firstRun[0].R.toSorted(), init.R.toSorted(), { absolute: 1e-12 });
  const rows = comparisonRows(result).filter(({ N, quantity }) => N === 7 && quantity === "epsilon");
  const { points } = dynamics({ K: 3, M: 2, eta: 1, init, times: [0, 1 / 7, 1] });
  near(
    t,
    rows.map(({ time, theory }) => [time, theory]),
    points.map(({ time, epsilon }) => [time, epsilon]),
    { relative: 1e-6 },
  );
  t.same((await run(result.experiment)).simulations, result.simulations);
  const { N, seed, points: compared } = result.simulations[1];
  const alone = await simulate({ ...result.experiment, N, seed });
  near(t, compared[2].mean.epsilon, alone.points[2].epsilon, { relative: 1e-14 });
});

t.test("runs that specialize to other permutations are matched before they are averaged", async (t) => {
  for (const K of [2, 3]) {
    const { simulations } = await run({ ...RELU, K, N: 100, time: 200, init: start(0) });
    const { low, high } = simulations[0].points.at(-1);
    near(t, [low.R, high.S], [1, 0], { absolute: 0.02 });
  }
  const { simulations, theory } = await run({ ...RELU, K: 3, N: 100, time: 200, seed: 4 });
  for (const edge of ["low", "high"])
    near(t, simulations[0].points.at(-1)[edge].R, theory.points.at(-1).R, { absolute: 0.15 });
});

t.test("noise decides the escape only when the start's asymmetry is below it", async (t) => {
  t.same(await verdicts({ ...RELU, init: start(0.04), N: [100, 5000], time: 60 }), [true, false]);
  t.same(await verdicts({ ...RELU, init: start(1e-6), time: 25 }), [true], "before any run has left");
  t.same(await verdicts({ ...RELU, init: start(1e-6), time: undefined, times: [100] }), [true], "from one output time");
  t.same(await verdicts({ ...RELU, init: start(0.5) }), [false]);
  t.same(await verdicts({ ...RELU, activation: "linear", eta: 0.3, noise: 0.3 }), [false], "without a plateau");
  t.same(await verdicts({ ...RELU, a: [1, 0.8], init: start(0) }), [true], "on a graded teacher's plateau");
  const trained = { ...RELU, etaOutput: 0.1, spherical: true, init: start(0.03), N: [100, 5000], time: 80 };
  t.same(await verdicts(trained), [true, false], "with a trained second layer");
});

t.test("noise can decide when the last two students part, after the start has decided the first escape", async (t) => {
  const { simulations, theory } = await run({ K: 3, eta: 0.5, time: 400, points: 41, N: 200 });
  const [{ noiseDecidesEscape, plateauLength, points }] = simulations;
  near(t, plateauLength.value, theory.plateau.length, { relative: 0.2 });
  const { low, high } = points.find(({ time }) => time === 300);
  t.ok(high.epsilon > 10 * low.epsilon, "the runs finish far apart");
  t.equal(noiseDecidesEscape, true);
  t.same(await verdicts({ ...RELU, K: 3, eta: 0.3, init: start(0.1), N: 2000, runs: 4 }), [false]);
});

t.test("at large N the runs stay on the plateau as long as the theory does", async (t) => {
  const { theory, simulations } = await run({ ...RELU, init: start(0.05), N: 20_000, time: 60, points: 2, runs: 5 });
  near(t, simulations[0].plateauLength.value, theory.plateau.length, { relative: 0.1 });
});

t.test("a length is left out, with the reason, if the runs cannot give it", async (t) => {
  for (const keys of [{ points: 11, N: 100 }, { time: 30 }]) {
    const { simulations, notes } = await run({ ...RELU, init: start(0), ...keys });
    t.equal(simulations[0].plateauLength, null);
    t.match(notes.at(-1), /length is not measured at N = [15]00/);
  }
});

t.test("a comparison can be drawn at every stage, and ends as compare's", async (t) => {
  const input = { K: 2, eta: 1, etaOutput: 0.1, N: [50, 200], time: 20, points: 41, runs: 2 };
  const plan = planComparison(input);
  const runs = plan.simulations.map((simulation) =>
    [0, 1].map((index) => ({ points: [...runPoints(simulation, index)] })),
  );
  t.same(summarizeComparison(plan, runs), await compare(input));
  const partial = summarizeComparison(plan, [
    [runs[0][0], { points: runs[0][1].points.slice(0, 5) }],
    [{ points: [] }],
  ]);
  t.same(
    [4, 5].map((index) => partial.simulations[0].points[index].runs),
    [2, 1],
  );
  t.match(partial, { exponent: null, simulations: [{ runs: 1 }, { runs: 0, deviation: null }] });
  for (const result of [summarizeComparison(plan, []), partial]) {
    for (const draw of [comparisonFigure, overlapHeatMap]) t.notMatch(await toSvg(draw(result)), /NaN|undefined/);
  }
});

t.test("bad lists are refused by name", async (t) => {
  await t.rejects(run({ K: [2, 3], eta: 1, time: 1 }), /K: takes one value/);
  await t.rejects(run({ K: 2, eta: 1, time: 1, N: "10:1000" }), /N: 991 simulations/);
  await t.rejects(run({ K: 2, eta: 1, time: 1, N: [3, 100] }), /N: must be at least/);
});

t.test(
  "the default points fit the limit on a result, however wide the student and however many the settings",
  async (t) => {
    const wide = { K: 300, M: 2, eta: 0.01, order: "small-eta", time: 0.1, init: { R: 0.01, S: 0.01, Q: 1, C: 0 } };
    for (const keys of [{ runs: 1 }, { runs: 2 }, { N: [1000, 2000, 3000, 4000, 5000, 6000, 7000] }])
      t.ok(planComparison({ ...wide, ...keys }).simulations[0].times.length > 2);
    t.throws(() => planComparison({ ...wide, runs: 1, points: 100 }), /the result would hold/);
  },
);

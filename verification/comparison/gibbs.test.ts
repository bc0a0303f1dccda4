import t from "tap";
import { equilibrium, replica } from "../../entry/index.js";
import { compare, comparisonFigure, comparisonRows } from "../../entry/verification.js";
import { toSvg } from "../../lib/svg.js";
import { LONG, near } from "../../lib/testing.js";

const sample = async (input) => (await compare({ time: 100, ...input }, { threads: 1 })).samples;

t.test("at a fixed αβ the gap to the high-temperature theory closes as β falls", LONG, async (t) => {
  const [[cold], [hot]] = [
    await sample({ K: 2, N: 30, alpha: 0.5, beta: 32 }),
    await sample({ K: 2, N: 30, alpha: 64, beta: 0.25 }),
  ];
  t.ok(cold.highTemperature.gap.value > 0.7, `${cold.highTemperature.gap.value}`);
  near(t, hot.highTemperature.gap.value, 0, { absolute: 0.08 });
  t.equal(hot.highTemperature.epsilon, equilibrium({ K: 2, alpha: 16, symmetry: "site" }).states.at(-1).epsilon);
  t.equal(cold.replica.epsilon, replica({ beta: 32, alpha: 0.5 }).states.at(-1).epsilon);
  for (const { finiteReplica } of [cold, hot]) near(t, finiteReplica.gap.value, 0, { absolute: 0.15 });
});

t.test("at low temperature the limit K → ∞ is the nearer one", async (t) => {
  const [{ highTemperature, replica }] = await sample({ activation: "relu", K: 7, N: 40, alpha: 2, beta: 8 });
  t.ok(highTemperature.gap.value > 0.7, `${highTemperature.gap.value}`);
  near(t, replica.gap.value, 0, { absolute: 0.3 });
});

t.test("one unit with an even activation is set beside the theory at its K alone", async (t) => {
  const input = { activation: "abs(x)", N: 40, alpha: 6, beta: 2 };
  const [{ finiteReplica, highTemperature, replica }] = await sample({
    ...input,
    K: 1,
    init: { R: [[0.7]], Q: [[1]] },
  });
  t.same([finiteReplica.branch, highTemperature, replica], ["specialized", null, null]);
  near(t, finiteReplica.gap.value, 0, { absolute: 0.15 });
  await t.rejects(sample({ ...input, K: 7 }), /^K: must be at most 6/);
});

t.test("samples with label noise agree with the replica theory at their K, within their errors", async (t) => {
  const [{ finiteReplica, replica, trainingError }] = await sample({
    K: 2,
    N: 60,
    alpha: 3,
    beta: 2,
    noise: 0.3,
    runs: 12,
  });
  near(t, finiteReplica.gap.value, 0, { absolute: 3 * finiteReplica.gap.error });
  t.ok(finiteReplica.gap.error < 0.04);
  near(t, trainingError.value, finiteReplica.trainingError, { absolute: 3 * trainingError.error });
  t.equal(replica, null);
});

t.test("the gap to the limit K → ∞ closes as K grows", async (t) => {
  const gaps = (await sample({ K: [2, 8], N: 32, alpha: 2, beta: 1 })).map(({ replica }) => replica.gap.value);
  t.ok(gaps[0] > 0.6 && Math.abs(gaps[1]) < 0.4 * gaps[0], `${gaps}`);
});

t.test("the gap closes as N grows", async (t) => {
  const samples = await sample({ activation: "linear", K: 2, N: [4, 32], alpha: 80, beta: 0.5, runs: 6 });
  const [small, large] = samples.map(({ highTemperature }) => Math.abs(highTemperature.gap.value));
  t.ok(small > 0.12 && large < 0.07, `${[small, large]}`);
});

t.test("runs on a metastable branch are compared with that branch", async (t) => {
  const { samples, notes } = await compare({ K: 7, N: 56, alpha: 28, beta: 2, time: 20, runs: 1 });
  t.match(samples, [{ highTemperature: { branch: "unspecialized", stability: "metastable" }, replica: { Delta: 0 } }]);
  t.match(notes.join(), /metastable/);
});

t.test("lists give every combination, a figure, and an experiment that repeats them", async (t) => {
  const result = await compare({
    K: [1, 7],
    N: [14, 16],
    alpha: [1, 2],
    beta: [1, 2],
    time: 4,
    runs: 2,
    scaling: "unit",
  });
  t.equal(comparisonRows(result).length, 16);
  t.match(result.notes.join(), /scaling is not used/);
  t.match(result.notes.join(), /K = 7, β = 1: the replica theory at this K is left out/);
  t.same((await compare(result.experiment)).samples, result.samples);
  t.equal((await toSvg(comparisonFigure(result))).match(/>Gap to the/g).length, 3);
});

t.test("a model that the equilibrium theories lack is refused", async (t) => {
  const input = { K: 2, N: 10, alpha: 2, beta: 1 };
  await t.rejects(compare({ ...input, M: 3 }), /M: the replica theory/);
  await t.rejects(compare({ ...input, init: { R: 0, S: 0, Q: 2, C: 0 } }), /init.Q: /);
  await t.rejects(compare({ ...input, init: { R: 0, S: 0, Q: 1, C: 0, v: 1 } }), /init.v: /);
});

t.test("runs between the branches get a note", async (t) => {
  const init = { R: 0.3, S: 0, Q: 1, C: 0 };
  const { notes } = await compare({ K: 2, N: 10, alpha: 20, beta: 10, init, times: [0] });
  t.match(notes.join(), /far from every minimum/);
});

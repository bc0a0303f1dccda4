// The simulator shares no formula with the ODEs but that of ε_g, so each of these tests checks both.
import t from "tap";
import { near } from "../../lib/testing.js";
import { compare } from "./index.js";
import { comparisonRows } from "./rows.js";

const OPTIONS = {
  erf: {},
  relu: { activation: "relu", eta: 0.5 },
  "shifted-erf with b ≠ 0": { activation: "shifted-erf", K: 3, M: 2, eta: 0.3 },
  linear: { activation: "linear", eta: 0.3 },
  "a formula, and another teacher": { activation: "tanh(x)", teacherActivation: "erf", eta: 0.5, time: 4 },
  "correlated teachers": { T: { offDiagonal: 0.5 } },
  "graded teachers": { T: [0.5, 2], a: [1.5, 0.5] },
  "K > M": { K: 3, M: 2, scaling: "sqrt" },
  "K < M": { K: 2, M: 3, scaling: "mean", eta: 3 },
  "K = 1": { K: 1 },
  "label noise": { noise: 0.5 },
  "weight decay": { weightDecay: 0.1 },
  "a trained second layer": { etaOutput: 0.5 },
  spherical: { spherical: true },
  "a site-symmetric start": { K: 3, eta: 0.7, init: { R: 0.3, S: 0, Q: 0.5, C: 0.1 } },
  "all at once": {
    ...{ activation: "relu", K: 3, M: 2, a: [1, 0.6], T: { offDiagonal: 0.3 }, eta: 0.4 },
    ...{ noise: 0.3, weightDecay: 0.05, etaOutput: 0.3, spherical: true },
  },
};

const BASE = { K: 2, eta: 1, N: [100, 1000, 10_000], time: 8, points: 17, runs: 16 };

for (const [name, option] of Object.entries(OPTIONS)) {
  t.test(`${name}: runs approach the ODEs as N^(−1/2)`, async (t) => {
    const { exponent, epsilonExponent, simulations } = await compare(
      { ...BASE, ...option },
      { threads: 1, verdict: false },
    );
    near(t, [exponent.value, epsilonExponent.value], [-0.5, -0.5], { absolute: 0.1 });
    t.ok(simulations[2].deviation.value < 0.02);
  });
}

t.test("small-eta: the gap closes as N grows and η falls, and not with N alone", async (t) => {
  const deviation = async (eta, N) => {
    const input = { ...BASE, order: "small-eta", init: { R: 0.3, S: 0, Q: 0.5, C: 0 }, eta, N, time: 4 / eta, runs: 8 };
    return (await compare(input, { threads: 1, verdict: false })).simulations[0].deviation.value;
  };
  const [coarse, larger, slower] = [await deviation(0.4, 500), await deviation(0.4, 5000), await deviation(0.04, 5000)];
  t.ok(larger > 0.8 * coarse);
  near(t, slower / coarse, 0.1, { absolute: 0.03 });
});

t.test("runs on a fixed set approach its theory as N grows, at each α", async (t) => {
  const result = await compare(
    { ...BASE, N: [40, 640], alpha: [0.5, 2], time: 6, runs: 6, accuracy: 0.04 },
    { threads: 1, verdict: false },
  );
  near(
    t,
    result.fixedSet.map(({ exponent }) => exponent.value),
    [-0.5, -0.5],
    { absolute: 0.15 },
  );
  const ends = comparisonRows(result).filter(
    ({ N, time, quantity }) => N === 640 && time === 6 && quantity === "trainingError",
  );
  near(
    t,
    ends.map(({ mean }) => mean),
    ends.map(({ theory }) => theory),
    { relative: 0.15 },
  );
  t.equal(result.theory.points, result.fixedSet[1].points);
});

t.test("runs that the fixed-set theory does not cover are set beside the ODEs, and a note says why", async (t) => {
  const result = await compare(
    { ...BASE, N: 80, alpha: [0.5, 24], batch: 2, time: 20, points: 4, runs: 4 },
    { threads: 1 },
  );
  const [small, large] = result.simulations.map(({ deviation }) => deviation.value);
  t.ok(small > 2 * large, `${[small, large]}`);
  t.same([result.mode, result.exponent, result.fixedSet], ["fixed-set", null, []]);
  t.match(result.notes.join(), /limit α → ∞.*batch: is not covered/);
});

import t from "tap";
import { matrix } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { near } from "../../lib/testing.js";
import { confirm } from "./confirm.js";
import { dynamics } from "./dynamics.js";

const diagonal = (values) => matrix(values.length, values.length, (i, k) => (i === k ? values[i] : 0));
const zeros = (K, M) => matrix(K, M, () => 0);

function agree(t, points, others, name) {
  const [errors, otherErrors] = [points, others].map((each) => each.map(({ epsilon }) => epsilon));
  near(t, errors, otherErrors, { relative: 1e-6, absolute: 1e-11 }, `ε_g of ${name}`);
  const [overlaps, otherOverlaps] = [points, others].map((each) => each.flatMap(({ Q, R }) => [Q, R].flat(2)));
  const size = Math.max(1, ...otherOverlaps);
  near(t, overlaps, otherOverlaps, { absolute: 1e-6 * size }, `the overlaps of ${name}`);
}

// One solution at the usual tolerance misses the bound in each of these.
const MAGNIFYING = {
  "a close pass by a second saddle": { K: 3, eta: 2 / 3, seed: 1140, time: 600 },
  "two short escapes": { K: 5, eta: 0.4, seed: 5231, time: 1000 },
  "an escape that a drift still hides": {
    ...{ K: 5, eta: 0.0132, scaling: "sqrt", noise: 0.0856, T: [1, 2, 3, 4, 5], a: [1, 1, 0.5, 0.5, 0.5] },
    ...{ N: 1e8, seed: 284, time: 1e5 },
  },
  "an escape that moving biases hide in mid-curve": {
    ...{ activation: "relu", K: 3, order: "small-eta", scaling: "sqrt", spherical: true, eta: 0.073, etaBias: 0.051 },
    ...{ teacherBias: 0.72, init: { R: 0.001, S: 0.001, Q: 1, C: 1, bias: [0.58, -0.59, 0.83] }, time: 24_500 },
  },
  "two escapes of moderate length": {
    ...{ activation: "relu", K: 3, T: [1, 2, 3], eta: 0.375, time: 634 },
    init: {
      Q: [
        [0.6926, 0.7693, 0.4724],
        [0.7693, 1.1317, -0.0976],
        [0.4724, -0.0976, 1.801],
      ],
      R: matrix(3, 3, (i) => [0.1626, 0.1756, 0.0075][i]),
    },
  },
  "short students": {
    K: 2,
    eta: 12.8,
    scaling: "sqrt",
    init: {
      Q: diagonal([5e-9, 5e-9]),
      R: [
        [5e-18, 4e-17],
        [7e-17, 3e-17],
      ],
    },
    time: 12,
  },
};

t.test("an escape does not magnify the errors beyond their bounds", async (t) => {
  for (const [name, input] of Object.entries(MAGNIFYING)) {
    const [usual, fine] = [1, 0.05].map((looseness) => dynamics({ ...input, points: 60 }, { looseness }));
    agree(t, usual.points, fine.points, name);
    t.notOk(usual.uncertain);
  }
});

t.test(
  "an escape of output weights that all but vanished is doubted, though the students once were long",
  async (t) => {
    const rule = { activation: "linear", K: 2, eta: 0.07, scaling: "sqrt", weightDecay: 6e-4, etaOutput: 0.012 };
    const { uncertain } = dynamics({ ...rule, time: 7000, init: { Q: diagonal([1e4, 1e4]), R: zeros(2, 2) } });
    t.ok(uncertain.from > 4000 && uncertain.epsilon > 1e-6);
  },
);

t.test("an escape that rounding decides is reported, and the curve is right until then", async (t) => {
  const input = { K: 3, eta: 0.5, time: 2500, points: 51 };
  const run = (second) =>
    dynamics({ ...input, init: { Q: diagonal([0.5, 0.5, 0.5]), R: diagonal([1e-6, second, 0]) } });
  const [{ points, uncertain, notes }, without] = [run(1e-30), run(0)];
  // In truth the second asymmetry stays below 1e-6 until after t = 1500, so the curve is the one without it.
  const count = points.findIndex(({ time }) => time > uncertain.from);
  agree(t, points.slice(0, count), without.points.slice(0, count), "the determined part");
  t.ok(uncertain.from > without.plateaus[1].entry && uncertain.overlaps > 1e-3);
  t.match(notes[0], /^From t = \S+ on, the curve is not determined/);
  t.notOk(without.uncertain);
});

t.test("where dependent students would part by errors alone, a curve is uncertain or says so", async (t) => {
  const run = (input, bias) =>
    dynamics({ activation: "relu", order: "small-eta", ...input, init: { R: 0.001, S: 0.001, Q: 1, C: 1, bias } });
  const { uncertain } = run({ K: 3, eta: 0.29, teacherBias: 0.27, time: 300 }, [-0.29, 0.51, -0.32]);
  t.ok(uncertain.from > 10 && uncertain.overlaps > 1e-6);
  const onSphere = { activation: "erf", K: 4, M: 3, eta: 0.27, teacherBias: 0.89, spherical: true, time: 5000 };
  t.throws(() => run(onSphere, [-1, -0.71, -0.51, -0.62]), /stopped at .* linearly dependent/);
});

t.test("a finer solution that stalls is passed over, unless none finishes", async (t) => {
  const at = (epsilon) => ({ probes: [{ time: 1, Q: [[1]], R: [[0]], v: [1], epsilon }] });
  const refine = (results) => (share) => {
    if (!results[share]) throw new ComputationError("stalled");
    return at(results[share]);
  };
  t.same(confirm(at(1), refine({ 0.01: 1 + 1e-9 }), 1), { solution: at(1 + 1e-9), uncertain: undefined });
  t.same(confirm(at(1), refine({ 0.1: 2 }), 1), { solution: at(2), uncertain: { from: 0, epsilon: 0.5, overlaps: 0 } });
  t.throws(() => confirm(at(1), refine({}), 1), /stalled/);
});

t.test(
  "a short escape costs no second solution, nor does a long one from a nearly symmetric random start",
  async (t) => {
    for (const input of [{ seed: 1 }, { seed: 1, N: 1e7 }, { init: { Q: diagonal([0.5, 0.5]), R: zeros(2, 2) } }]) {
      const [usual, sketch] = [1, 1.01].map((looseness) =>
        dynamics({ K: 2, eta: 1, time: 600, ...input }, { looseness }),
      );
      t.ok(usual.statistics.evaluations < 1.5 * sketch.statistics.evaluations);
    }
  },
);

import t from "tap";
import { near } from "../../lib/testing.js";
import { dynamics } from "./dynamics.js";
import { learningRates } from "./rates.js";

t.test("the critical rates are the known ones", async (t) => {
  const one = learningRates({ K: 1 });
  near(
    t,
    [one.criticalEta, 1.5 * one.optimalEta],
    [1, 1].map(() => Math.PI * Math.sqrt(5 / 3)),
    { relative: 1e-6 },
  );
  near(
    t,
    [2, 3].map((K) => learningRates({ K }).criticalEta),
    [2.3068, 1.6207],
    { absolute: 6e-5 },
  );
  near(t, learningRates({ K: 4, activation: "linear" }).criticalEta, 2 / 4, { relative: 1e-7 });
  near(t, learningRates({ K: 1, activation: "relu" }).criticalEta, 2, { relative: 1e-6 });
});

t.test("the decay rate is the late slope of ln ε_g from a start with no symmetry", async (t) => {
  const inputs = [
    { K: 2, eta: 1 },
    { K: 2, eta: 2.1 },
    { K: 7, eta: 0.3, spherical: true },
    { K: 2, eta: 0.5, T: [1, 2], a: [1, 0.5], etaOutput: 0.3 },
    { K: 3, eta: 0.2, activation: "relu" },
  ];
  for (const input of inputs) {
    const { decayRate } = learningRates(input).points[0];
    const curve = dynamics({ ...input, time: 90 / decayRate, points: 400 }).points;
    const [early, late] = [1e-8, 1e-11].map((level) => curve.find(({ epsilon }) => epsilon < level));
    near(
      t,
      Math.log(early.epsilon / late.epsilon) / (late.time - early.time),
      decayRate,
      { relative: 0.04 },
      JSON.stringify(input),
    );
  }
});

t.test("folding many alike units into five gives the rates of all of them", async (t) => {
  const summary = (input) => {
    const { criticalEta, optimalEta, points } = learningRates({ K: 7, eta: 0.05, etaOutput: 0.1, ...input });
    return [criticalEta, optimalEta, points[0].decayRate];
  };
  near(t, summary({}), summary({ a: [1 + 1e-12, 1, 1, 1, 1, 1, 1] }), { relative: 1e-5 });
});

t.test("the residual error is exact for the linear perceptron, and is where the ODEs end", async (t) => {
  const [point] = learningRates({ K: 1, activation: "linear", eta: 0.5, noise: 0.3 }).points;
  near(t, point.residualError, (0.5 * 0.09) / (2 * (2 - 0.5)), { relative: 1e-9 });
  const input = { K: 3, eta: 0.5, noise: 0.1, weightDecay: 1e-4 };
  near(t, learningRates(input).points[0].residualError, dynamics({ ...input, times: [5000] }).points[0].epsilon, {
    relative: 1e-6,
  });
  t.equal(learningRates({ K: 3, eta: 20, noise: 0.1 }).points[0].residualError, null);
});

t.test(
  "ReLU's residual error keeps its digits near the critical rate, and is missing where the norms drift",
  async (t) => {
    const residual = (input) => learningRates({ K: 2, activation: "relu", eta: 1.2, ...input }).points[0].residualError;
    near(t, residual({ noise: 1e-4 }), 100 * residual({ noise: 1e-5 }), { relative: 0.01 });
    t.equal(residual({ eta: 0.5, noise: 0.1, etaOutput: 0.5 }), null);
  },
);

t.test("a nearly symmetric start specializes below the trapping rate, and not above it", async (t) => {
  const { trappingEta, optimalEta, notes } = learningRates({ K: 20 });
  const finalError = (eta) =>
    dynamics({ K: 20, eta, init: { R: 1e-3, S: 0, Q: 0.5, C: 0 }, times: [1e7] }).points[0].epsilon;
  t.ok(finalError(0.99 * trappingEta) < 1e-9 && finalError(1.01 * trappingEta) > 0.1);
  t.ok(optimalEta > trappingEta);
  t.match(notes, [/never leaves/]);
  t.equal(learningRates({ K: 2 }).trappingEta, null);
});

t.test("on the sphere the rates are for the norms that a run would keep", async (t) => {
  const input = { K: 2, spherical: true, T: [1, 2], eta: 1, noise: 0.1 };
  t.throws(() => learningRates(input), /^spherical: holds the norms/);
  const init = {
    Q: [
      [1, 0],
      [0, 2],
    ],
    R: [
      [0.1, 0],
      [0, 0.1],
    ],
  };
  const [end] = dynamics({ ...input, init, times: [1e4] }).points;
  near(t, learningRates({ ...input, init }).points[0].residualError, end.epsilon, { relative: 1e-6 });
});

t.test("a residual error on the grid is that of a student followed from the teacher", async (t) => {
  const experiment = { K: 3, noise: 0.3, weightDecay: 1e-4 };
  const { points } = learningRates(experiment);
  // Fewer than four rates are each followed on their own.
  const some = [points[8], points[30], points.at(-1)];
  const alone = learningRates({ ...experiment, eta: some.map(({ eta }) => eta) }).points;
  const errorsOf = (list) => list.map(({ residualError }) => residualError);
  near(t, errorsOf(some), errorsOf(alone), { relative: 1e-6 });
});

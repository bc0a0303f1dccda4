import t from "tap";
import { lastOf, matrix } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { dynamics } from "./dynamics.js";

const RESTING = [
  { activation: "relu", K: 2, eta: 1.1, noise: 0.3 },
  { activation: "leaky-relu", K: 2, eta: 0.9, noise: 0.1 },
  { activation: "erf", K: 3, eta: 0.8, noise: 0.5, weightDecay: 0.01 },
  // Trained output weights make a line of fixed points, since only v·w counts.
  { activation: "relu", K: 2, eta: 0.5, etaOutput: 0.35, init: { R: 0.1, S: 0, Q: 1, C: 0.5 } },
  { activation: "max(x, 0.3x)", K: 1, eta: 0.3, etaOutput: 0.9 },
];

t.test("a curve that has come to rest stays there until t = 1e12, at little cost", async (t) => {
  for (const experiment of RESTING) {
    const { points, statistics } = dynamics({ ...experiment, times: [1e4, 1e6, 1e12] });
    const numbers = ({ Q, R, v, epsilon }) => [Q, R, v, epsilon].flat(2);
    near(t, numbers(lastOf(points)), numbers(points[0]), { absolute: 1e-8 }, JSON.stringify(experiment));
    t.ok(statistics.evaluations < 5000, `${statistics.evaluations} evaluations`);
  }
});

t.test("nearly identical ReLU students part as √(Q − C), as numbers and as matrices", async (t) => {
  for (const gap of [1e-14, 1e-10]) {
    const C = 0.5 - gap;
    const errors = (init) =>
      dynamics({ activation: "relu", K: 2, eta: 1.1, noise: 0.2, init, times: [0.1, 5] }).points.map(
        ({ epsilon }) => epsilon,
      );
    const matrices = { Q: matrix(2, 2, (i, k) => (i === k ? 0.5 : C)), R: matrix(2, 2, () => 0.1) };
    near(t, errors({ R: 0.1, S: 0.1, Q: 0.5, C }), errors(matrices), { relative: 1e-6 });
  }
});

import t from "tap";
import { matrix } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { dynamics } from "./dynamics.js";
import { plateau } from "./plateau.js";

const DEFAULT = { relative: 1e-6, absolute: 1e-11 };
const diagonal = (K, value) => matrix(K, K, (i, k) => (i === k ? value : 0));
const errors = (input, options) => dynamics(input, options).points.map(({ epsilon }) => epsilon);

// The expected errors come from a C++ integrator of the same ODEs, written apart from this package.
t.test("curves match those of an independent integrator", async (t) => {
  const Q = [
    [0.554292, -0.024543, 0.036573],
    [-0.024543, 0.580953, 0.044126],
    [0.036573, 0.044126, 0.574853],
  ];
  const R = [
    [0.005546, -0.004188, -0.040208],
    [0.113072, -0.007145, -0.023186],
    [0.017816, -0.006474, -0.003928],
  ];
  const erf = errors({ K: 3, eta: 0.5, init: { Q, R }, times: [1, 200, 350, 600] });
  near(t, erf, [0.401859474695, 0.00877229454545, 1.92925947192e-5, 3.55356051284e-10], DEFAULT);
  const init = {
    Q: [
      [0.501603, -0.032208],
      [-0.032208, 0.459671],
    ],
    R: [
      [0.019715, -0.035995],
      [-0.012385, 0.022196],
    ],
  };
  near(
    t,
    errors({ activation: "relu", K: 2, eta: 0.5, init, times: [20, 60] }),
    [0.0878440263777, 0.000415965195958],
    DEFAULT,
  );
  const wide = { K: 200, eta: 0.002, init: { R: 0.001, S: 0, Q: 0.5, C: 0 }, times: [1e5, 2.2e6] };
  near(t, errors(wide), [1.70892430344, 0.0998079669035], DEFAULT);
});

t.test("a linear perceptron follows its exact solution", async (t) => {
  const { points } = dynamics({
    activation: "linear",
    K: 1,
    eta: 0.5,
    init: { Q: [[2]], R: [[0]] },
    time: 30,
  });
  near(
    t,
    points.map(({ epsilon }) => epsilon),
    points.map(({ time }) => 1.5 * Math.exp(-0.75 * time)),
    DEFAULT,
  );
});

t.test("a stiff run gets to its end, and ε_g is never negative", async (t) => {
  const { points, statistics } = dynamics({ K: 8, eta: 0.25, time: 6000 });
  t.equal(points.at(-1).time, 6000);
  t.ok(points.at(-1).epsilon < 1e-11 && points.every(({ epsilon }) => epsilon >= 0));
  t.ok(statistics.explicitSteps === 0 && statistics.stiffSteps > 0 && statistics.evaluations < 4000);
});

t.test("tiny asymmetries escape on time, as numbers and as matrices", async (t) => {
  const { escapeRate } = plateau({ K: 3, eta: 0.5 });
  const run = (init) => dynamics({ K: 3, eta: 0.5, init, times: [1380, 4000] });
  const numbers = run({ R: 1e-12, S: 0, Q: 0.5, C: 0 });
  near(t, run({ R: diagonal(3, 1e-12), Q: diagonal(3, 0.5) }).points[0].epsilon, numbers.points[0].epsilon, DEFAULT);
  const tinier = run({ R: diagonal(3, 1e-30), Q: diagonal(3, 0.5) });
  near(t, tinier.plateau.exit - numbers.plateau.exit, Math.log(1e18) / escapeRate, { absolute: 1e-3 });
});

t.test("scaling a random tiny start only delays the escape", async (t) => {
  const exit = (size) => {
    const R = matrix(3, 3, (i, n) => size * Math.abs(Math.sin(7 * i + n * n + 1)));
    return dynamics({
      K: 3,
      eta: 0.5,
      init: {
        R,
        Q: [
          [0.2, 0, 0],
          [0, 0.35, 0],
          [0, 0, 0.5],
        ],
      },
      times: [5000],
    }).plateau.exit;
  };
  near(t, exit(1e-36) - exit(1e-30), Math.log(1e6) / plateau({ K: 3, eta: 0.5 }).escapeRate, { absolute: 0.01 });
});

t.test("an exactly symmetric start stays on the plateau, and the result says why", async (t) => {
  const { epsilon } = plateau({ K: 3, eta: 0.5 });
  const Q = [
    [0.1, 0, 0],
    [0, 0.3, 0],
    [0, 0, 0.5],
  ];
  for (const input of [
    { init: { R: 0, S: 0, Q: 0.5, C: 0 } },
    { init: { R: diagonal(3, 0), Q } },
    { a: [1, -1, 1], init: { R: diagonal(3, 0), Q } },
  ]) {
    const { points, notes } = dynamics({ K: 3, eta: 0.5, times: [1e7], ...input });
    near(t, points[0].epsilon, epsilon, DEFAULT);
    t.match(notes[0], /ends at a saddle.*exactly symmetric/);
  }
});

t.test("identical students stay identical, also ReLU ones that start at zero", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, times: [1, 300] };
  near(
    t,
    errors({ ...input, init: { R: diagonal(2, 0), Q: diagonal(2, 0) } }),
    errors({ ...input, init: { R: 0, S: 0, Q: 0, C: 0 } }),
    DEFAULT,
  );
});

t.test("a ReLU unit that shrinks to w = 0 rests there, as it nearly does at a small η", async (t) => {
  const Q = [
    [4, -4, 0],
    [-4, 4.1, 0],
    [0, 0, 0.001],
  ];
  const input = { activation: "relu", K: 3, M: 1, init: { R: [[0], [0.1], [0]], Q } };
  const [atRest, later] = dynamics({ ...input, order: "small-eta", eta: 1, times: [0.3, 10] }).points;
  t.ok(Math.abs(atRest.Q[2][2]) < 1e-20);
  near(t, later.epsilon, errors({ ...input, eta: 1e-6, times: [1e7] })[0], { relative: 1e-4 });
});

t.test("a ReLU unit can rest at w = 0 while ε_g falls toward 0", async (t) => {
  const input = { activation: "relu", K: 3, M: 1, N: 5 };
  const { points } = dynamics({ ...input, order: "small-eta", eta: 1, times: [14, 30, 1000] });
  t.equal(points[2].Q[1][1], 0);
  t.ok(points[2].epsilon < 1e-8);
  const limit = errors({ ...input, eta: 1e-6, times: [1.4e7, 3e7] }, { looseness: 100 });
  near(t, [points[0].epsilon, points[1].epsilon], limit, { relative: 1e-5 });
});

t.test("an even unit is not left at w = 0, where any η would free it", async (t) => {
  const input = { activation: "abs(x)", K: 5, M: 1, N: 7, seed: 2, order: "small-eta", eta: 1, time: 2 };
  t.throws(() => dynamics(input), /student 3 has shrunk to w = 0, and would grow again/);
});

t.test("ReLU converges with its η² term", async (t) => {
  t.ok(errors({ activation: "relu", K: 3, eta: 0.3, times: [600] })[0] < 1e-12);
});

t.test("an over-realizable student converges as 1/t²", async (t) => {
  const [early, late] = errors({ K: 4, M: 2, eta: 1, scaling: "sqrt", times: [2e5, 1e6] });
  near(t, Math.log(late / early) / Math.log(5), -2, { absolute: 0.04 });
  near(t, late, 7.6e-11, { relative: 0.05 });
});

t.test("a divergent run says when and why", async (t) => {
  // For the linear perceptron, ε_g grows at the rate η² − 2η.
  const input = { activation: "linear", K: 1, eta: 3, init: { Q: [[1]], R: [[0]] }, time: 100 };
  t.throws(() => dynamics(input), /diverged at t = (8\.9|9\.0)\d*.*η = 3 is too large/);
  t.match(dynamics({ K: 2, eta: 20, time: 1e4 }).notes.at(-1), /seems to diverge/);
});

t.test("the experiment of a result repeats it", async (t) => {
  const first = dynamics({ K: 3, M: 2, eta: 0.4, scaling: "mean", time: 50, points: 3, seed: 5 });
  t.strictSame(dynamics(JSON.parse(JSON.stringify(first.experiment))).points, first.points);
});

t.test("a result from a random start says so", async (t) => {
  t.match(dynamics({ K: 2, eta: 1, time: 1, N: 50, seed: 3 }).notes, [/random, drawn at N = 50 from seed 3/]);
  t.strictSame(dynamics({ K: 2, eta: 1, time: 1, init: { R: 0.1, S: 0, Q: 1, C: 0 } }).notes, []);
});

t.test("a tiny overlap that an even activation amplifies grows on time, as numbers and as matrices", async (t) => {
  const input = { activation: "x^2", eta: 0.02, spherical: true, times: [100, 500] };
  // For one unit on the sphere, dR/dt = (4η − 24η²) R at small R, from the moments of a normal variable.
  const [early] = dynamics({ ...input, K: 1, init: { R: 1e-16, S: 0, Q: 1, C: 0 } }).points;
  near(t, early.R, 1e-16 * Math.exp(100 * (4 * 0.02 - 24 * 0.02 ** 2)), { relative: 1e-4 });
  for (const [R, S] of [
    [1e-16, 1e-16],
    [1e-16, 0],
    [3e-16, 1e-16],
  ]) {
    const numbers = dynamics({ ...input, K: 2, init: { R, S, Q: 1, C: 0 } }).points;
    const matrices = dynamics({
      ...input,
      K: 2,
      init: {
        R: [
          [R, S],
          [S, R],
        ],
        Q: diagonal(2, 1),
      },
    }).points;
    near(
      t,
      numbers.map(({ R, S }) => [R, S]),
      matrices.map(({ R }) => R[0]),
      { relative: 1e-4, absolute: 1e-16 },
      `R = ${R}, S = ${S}`,
    );
  }
});

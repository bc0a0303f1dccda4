import t from "tap";
import { plateau } from "../../commands/functions.js";
import { matrix } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { expandOverlaps } from "../model/overlaps.js";
import { dynamics } from "./dynamics.js";
import { fixedPoints } from "./fixed-points.js";

const matricesOf = (result) =>
  "S" in result ? expandOverlaps(result.experiment, result) : { Q: result.Q, R: result.R, v: result.v };
const values = ({ R, S, Q, C, epsilon, escapeRate }) => [R, S, Q, C, epsilon, escapeRate];

t.test("the solver finds the closed form at any K and scaling", async (t) => {
  for (const K of [2, 5, 1000, 1e6]) {
    for (const scaling of ["unit", "sqrt", "mean"]) {
      const result = plateau({ K, scaling });
      near(t, values(result), values(result.closedForm), { relative: 1e-8 }, `K = ${K}, ${scaling}`);
    }
  }
});

t.test("the known values of the manual hold", async (t) => {
  const heights = plateau({ K: 3, eta: "0.1:0.7:0.2" }).points.map(({ epsilon }) => epsilon);
  near(t, heights, [0.021882, 0.026017, 0.0321, 0.041425], { absolute: 6e-7 });
  const { R, Q, C, escapeRate } = plateau({ activation: "relu", K: 2 });
  near(t, [R, Q, C, escapeRate], [0.524579, 0.717756, 0.382977, 0.239237], { absolute: 6e-7 });
});

t.test("the plateau is where a symmetric start ends, for every option", async (t) => {
  const options = [
    { M: 5 },
    { K: 6, M: 2, scaling: "sqrt" },
    { noise: 0.3 },
    { weightDecay: 0.01 },
    { spherical: true },
    { T: { diagonal: 2, offDiagonal: 0.5 }, a: 0.7 },
  ];
  const inputs = ["erf", "relu"].flatMap((activation) =>
    options.map((option) => ({ activation, K: 3, eta: 0.2, ...option })),
  );
  for (const input of [...inputs, { activation: "shifted-erf", K: 3, M: 2, eta: 0.1, etaOutput: 0.1 }]) {
    const [end] = dynamics(
      { ...input, init: { R: 0.02, S: 0.02, Q: 1, C: 0.1 }, times: [1e6] },
      { looseness: 100 },
    ).points;
    near(t, values(plateau(input)).slice(0, 5), values(end).slice(0, 5), { absolute: 1e-8 }, JSON.stringify(input));
  }
});

t.test("the specialization rate is the growth of R − S in the general ODEs, also for K ≠ M", async (t) => {
  const input = { activation: "relu", K: 2, M: 3, eta: 0.3, spherical: true };
  const { R, Q, C, specializationRate } = plateau(input);
  const init = {
    Q: [
      [Q, C],
      [C, Q],
    ],
    R: [
      [R + 1e-7, R - 1e-7, R],
      [R - 1e-7, R + 1e-7, R],
    ],
  };
  const [end] = dynamics({ ...input, init, times: [20] }).points;
  near(t, Math.log((end.R[0][0] - end.R[0][1]) / 2e-7) / 20, specializationRate, { relative: 1e-6 });
});

t.test("at a million units the plateaus meet their K → ∞ limits", async (t) => {
  const relu = plateau({ activation: "relu", K: 1e6, scaling: "sqrt" });
  near(t, [relu.epsilon, 1e6 * relu.escapeRate], [1 / 4 - 1 / (2 * Math.PI), 1 / (2 * Math.PI)], { relative: 3e-6 });
  near(t, plateau({ K: 1e6, scaling: "sqrt", spherical: true }).epsilon, 1 / 3 - 1 / Math.PI, { relative: 3e-6 });
});

t.test("Q − C opens in proportion to a tiny η", async (t) => {
  const opening = (eta) => (plateau({ K: 3, eta }).Q - plateau({ K: 3, eta }).C) / eta;
  near(t, opening(1e-6), opening(1e-4), { relative: 1e-3 });
});

t.test("where there is no plateau, the error says why", async (t) => {
  t.throws(() => plateau({ K: 1 }), /K = 1/);
  t.throws(() => plateau({ K: 3, activation: "linear" }), /linear student/);
  t.throws(() => plateau({ K: 2, M: 1, scaling: "sqrt" }), /already reach ε_g = 0/);
  t.throws(() => plateau({ K: 3, eta: 20 }), /grow without bound/);
  t.throws(() => plateau({ K: 3, activation: "relu", eta: 0.1, etaOutput: 0.1 }), /trained second layer/);
  t.throws(() => plateau({ K: 3, etaOutput: 0.1 }), /^eta: is required with etaOutput/);
  t.match(plateau({ K: "1:2" }).points, [
    { K: 1, reason: /K = 1/ },
    { K: 2, epsilon: Number },
  ]);
});

t.test("the escape rate is the largest eigenvalue of the general ODEs, with units folded or not", async (t) => {
  const inputs = [
    { K: 3, eta: 1.8 },
    { K: 5, eta: 1.1 },
    { K: 8, M: 3, eta: 0.6, noise: 0.3 },
    { K: 7, M: 4, eta: 0.5, etaOutput: 0.1, spherical: true },
    { K: 2, eta: 0.5, activation: "relu" },
    { K: 6, M: 3, T: [1, 2, 3], eta: 0.2, etaOutput: 0.1 },
  ];
  const faster = inputs.filter((input) => {
    const result = plateau(input);
    const [{ real }] = fixedPoints({ ...input, init: matricesOf(result) }).nearest.eigenvalues;
    near(t, result.escapeRate, real, { relative: 1e-5 }, JSON.stringify(input));
    return result.escapeRate > result.specializationRate && result.notes.some((note) => /is not R − S/.test(note));
  });
  t.ok(faster.length >= 3);
});

t.test("rounding is not passed off as a plateau or a rate", async (t) => {
  t.throws(() => plateau({ K: 3, a: -1, activation: "relu" }), /shrink to zero/);
  t.equal(plateau({ K: 3, teacherActivation: "linear" }).escapeRate, 0);
});

t.test(
  "the plateau attracts alike students, also with one teacher, an even activation or a graded teacher",
  async (t) => {
    const apart = (K, R) => ({ Q: matrix(K, K, (i, k) => Number(i === k)), R: matrix(K, R.length, (_, n) => R[n]) });
    for (const [input, init] of [
      [{ K: 2, M: 1, eta: 1.5 }, apart(2, [0.1])],
      [{ K: 2, activation: "abs(x)", eta: 1, order: "small-eta" }, apart(2, [0.1, 0.1])],
      [
        { K: 2, activation: "clamp(x, 0, 2.2)", eta: 1, etaOutput: 1, order: "small-eta", spherical: true },
        apart(2, [0, 0]),
      ],
      [{ K: 3, T: [1, 2, 3], eta: 0.3 }, apart(3, [0.1, 0, 0])],
      [{ K: 5, M: 2, a: [1, 2], activation: "relu", eta: 0.1, spherical: true }, apart(5, [0, 0.1])],
    ]) {
      const { points, plateau: last } = dynamics({ ...input, init, times: [1e4] }, { looseness: 100 });
      const found = plateau(input);
      const [ours, theirs] = [matricesOf(found), points[0]].map(({ Q, R, v }) => [Q, R, v].flat(2));
      near(t, ours, theirs, { absolute: 1e-7 }, JSON.stringify(input));
      near(t, [last.epsilon, last.escapeRate], [found.epsilon, found.escapeRate], { relative: 1e-3 });
    }
  },
);

t.test("a bounded activation with a trained second layer is not scale-free", async (t) => {
  t.ok(plateau({ K: 2, activation: "clamp(x, 0, 6)", eta: 0.1, etaOutput: 0.1 }).escapeRate > 0);
});

t.test("a random start leaves at the escape rate, where that is not the rate of R − S", async (t) => {
  const input = { K: 4, eta: 1, noise: 0.5 };
  const { escapeRate, specializationRate } = plateau(input);
  const start = matricesOf(plateau(input));
  const exit = (size) => {
    const R = start.R.map((row, i) => row.map((value, n) => value + size * Math.sin(5 * i + n * n)));
    return dynamics({ ...input, init: { ...start, R }, times: [2e4] }, { looseness: 100 }).plateaus[0].exit;
  };
  near(t, Math.log(1e3) / (exit(1e-12) - exit(1e-9)), escapeRate, { relative: 0.01 });
  t.ok(specializationRate < escapeRate / 100);
});

t.test("rounding at a million units does not make a stable plateau unstable", async (t) => {
  const input = { K: 1e6, activation: "relu", spherical: true, noise: 1, etaOutput: 4e-7 };
  for (let j = 0; j < 20; j++) t.ok(plateau({ ...input, eta: 4e-6 * (1 + 1e-9 * j) }).escapeRate <= 0);
});

t.test("GELU students that trade output weight for norm have no fixed point", async (t) => {
  // Their curve has Q = 9.9, 41 and 146 at t = 1e3, 1e4 and 1e5.
  const input = { activation: "gelu", K: 3, eta: 1, etaOutput: 1, order: "small-eta" };
  t.throws(() => plateau(input), /norms grow a hundredfold/);
});

t.test("a plateau that rounding hides is not denied", async (t) => {
  const input = { eta: 0.1, etaOutput: 0.1, order: "small-eta" };
  near(t, plateau({ K: 300, ...input }).epsilon, plateau({ K: 300 }).epsilon, { relative: 1e-9 });
  t.throws(() => plateau({ K: 3000, ...input }), { message: /^Rounding leaves the plateau uncertain/ });
});

t.test("nearly parallel ReLU students have the escape rate at which a run parts them", async (t) => {
  const input = { activation: "relu", K: 2, M: 1, eta: 0.0835, noise: 0.0479 };
  const { R, Q, C, escapeRate } = plateau(input);
  const s = 1 + 1e-5;
  const init = { Q: matrix(2, 2, (i, k) => (i === k ? Q * s ** (2 - 4 * i) : C)), R: [[R * s], [R / s]] };
  const [early, late] = dynamics({ ...input, init, times: [1e6, 9e6] }).points.map(({ R }) => R[0][0] - R[1][0]);
  near(t, escapeRate, Math.log(late / early) / 8e6, { relative: 1e-3 });
});

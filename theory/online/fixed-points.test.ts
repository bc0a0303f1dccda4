import t from "tap";
import { near } from "../../lib/testing.js";
import { expandOverlaps } from "../model/overlaps.js";
import { dynamics } from "./dynamics.js";
import { fixedPoints } from "./fixed-points.js";
import { plateau } from "./plateau.js";
import { learningRates } from "./rates.js";

const reals = ({ eigenvalues }) => eigenvalues.map(({ real }) => real);

t.test("erf at K = 2, η = 2 has two symmetric points and the solution", async (t) => {
  const { points } = fixedPoints({ K: 2, eta: 2 });
  t.strictSame(
    points.map(({ label, stable }) => [label, stable]),
    [
      ["other", false],
      ["plateau", false],
      ["specialized", true],
    ],
  );
  const expected = [
    [0.487, 0.606, 0.606, 0.124],
    [0.52, 1.081, 0.133, 0.0652],
    [1, 1, 0, 0],
  ];
  near(
    t,
    points.map(({ R, Q, C, epsilon }) => [R, Q, C, epsilon]),
    expected,
    { absolute: 6e-4 },
  );
  near(t, reals(points[1])[0], plateau({ K: 2, eta: 2 }).escapeRate, { relative: 1e-8 });
});

t.test("the small-η erf plateau is listed once, with its zero eigenvalue", async (t) => {
  const plateaus = fixedPoints({ K: 5 }).points.filter(({ R, S }) => Math.abs(R - S) < 1e-3);
  t.equal(plateaus.length, 1);
  t.strictSame(reals(plateaus[0]).map(Math.sign), [1, 0, -1, -1]);
});

t.test("ReLU has an anti-specialized point at every K from 3", async (t) => {
  const anti = (K, spherical) =>
    fixedPoints({ activation: "relu", K, scaling: "sqrt", spherical }).points.find(
      ({ label, eigenvalues }) => label === "anti-specialized" && eigenvalues[0].real <= 0,
    );
  near(
    t,
    [5, 50].map((K) => [anti(K, true).R, anti(K, true).epsilon]),
    [
      [-0.602061, 0.009578],
      [-0.960323, 0.002549],
    ],
    { absolute: 6e-7 },
  );
  for (const K of [3, 4, 1000, 1e6]) {
    for (const spherical of [true, false]) near(t, anti(K, spherical).R, -1 + 2 / K, { absolute: 0.1 / K }, `K = ${K}`);
  }
});

t.test("the point nearest to matrices has the site-symmetric eigenvalues among its own", async (t) => {
  const input = { activation: "relu", K: 3, eta: 0.3 };
  const symmetric = fixedPoints(input).points.find(({ label }) => label === "plateau");
  const [{ Q, R }] = dynamics({ ...input, N: 1e5, times: [25] }).points;
  const { nearest } = fixedPoints({ ...input, init: { Q, R } });
  t.equal(nearest.label, "plateau");
  near(t, nearest.epsilon, symmetric.epsilon, { relative: 1e-9 });
  for (const real of reals(symmetric)) t.ok(reals(nearest).some((own) => Math.abs(own - real) < 1e-5));
  t.equal(
    reals(nearest).filter((real) => Math.abs(real - reals(symmetric)[0]) < 1e-5).length,
    4,
    "(K − 1)² escape modes",
  );
  t.ok(nearest.eigenvalues.slice(0, 4).every(({ imaginary }) => imaginary === 0));
});

t.test("a permuted solution of a graded teacher is specialized", async (t) => {
  const { nearest } = fixedPoints({
    K: 2,
    T: [1, 2],
    eta: 0.5,
    init: {
      Q: [
        [1.9, 0.1],
        [0.1, 1],
      ],
      R: [
        [0.05, 1.8],
        [0.9, 0],
      ],
    },
  });
  t.strictSame([nearest.label, nearest.stable], ["specialized", true]);
  near(
    t,
    nearest.R,
    [
      [0, 2],
      [1, 0],
    ],
    { absolute: 1e-8 },
  );
});

t.test("ReLU's solution is found once and to its digits near the critical rate", async (t) => {
  for (const [K, eta, noise] of [
    [2, 1.2, 0],
    [2, 1.275, 0],
    [1, 2.1, 0],
    [2, 1.2, 1e-4],
    [3, 0.8, 1e-3],
  ]) {
    const input = { activation: "relu", K, eta, noise };
    const errors = fixedPoints(input)
      .points.map(({ epsilon }) => epsilon)
      .filter((epsilon) => epsilon < 1e-4);
    near(
      t,
      errors,
      learningRates(input).points[0].residualError ?? 0,
      { relative: 1e-5, absolute: 1e-13 },
      JSON.stringify(input),
    );
  }
});

t.test("the fastest mode of a site-symmetric point is that of the Jacobian of all overlaps", async (t) => {
  for (const input of [
    { K: 2, eta: 1, etaOutput: 0.5 },
    { K: 3, eta: 1 },
    { K: 4, eta: 0.4, noise: 0.2, T: { diagonal: 1.5, offDiagonal: 0.3 } },
    { K: 6, eta: 0.3, etaOutput: 0.2, weightDecay: 1e-3 },
    { K: 5, M: 2, eta: 0.8 },
    { K: 6, activation: "relu", order: "small-eta", eta: 1 },
  ]) {
    const { points, experiment } = fixedPoints(input);
    for (const point of points) {
      const { nearest } = fixedPoints({ ...input, init: expandOverlaps(experiment, point) });
      near(t, point.escapeRate, nearest.escapeRate, { relative: 1e-5 }, `${JSON.stringify(input)}: ${point.label}`);
    }
  }
});

t.test("a point that is stable within site symmetry is left by a run that is not confined to it", async (t) => {
  const leaves = (input) => {
    const { points, experiment } = fixedPoints(input);
    const point = points.find(({ label, eigenvalues }) => label === "anti-specialized" && eigenvalues[0].real < 0);
    const { Q, R } = expandOverlaps(experiment, point);
    const init = { Q, R: R.map((row, i) => row.map((value, n) => value * (0.99 + 1e-4 * Math.sin(i + n * n)))) };
    const [end] = dynamics({ eta: 1, ...input, init, times: [3e4] }, { looseness: 1000 }).points;
    return [!point.stable, Math.abs(end.epsilon / point.epsilon - 1) > 0.01];
  };
  const relu = { activation: "relu", scaling: "sqrt", spherical: true, order: "small-eta" };
  t.strictSame(leaves({ K: 3, eta: 1 }), [true, true]);
  t.strictSame(leaves({ ...relu, K: 5 }), [true, true]);
  t.strictSame(leaves({ ...relu, K: 10 }), [false, false]);
});

t.test("ReLU students that part by less than the accuracy are a stable point, and no plateau", async (t) => {
  const input = { activation: "relu", K: 2, M: 1, eta: 0.2, scaling: "sqrt" };
  for (const weightDecay of [6e-5, 6e-4, 3e-3, 1e-2]) {
    const { points, plateaus } = dynamics({ ...input, weightDecay, times: [20 / weightDecay] });
    const stable = fixedPoints({ ...input, weightDecay }).points.filter(({ stable }) => stable);
    near(
      t,
      stable.map(({ Q, C }) => [Q, C]),
      [points[0].Q[0]],
      { absolute: 1e-6 },
      `γ = ${weightDecay}`,
    );
    t.ok(plateaus.every(({ exit }) => exit !== null));
    t.throws(() => plateau({ ...input, weightDecay }), /learning ends at a stable point/);
  }
});

t.test("above the critical η the solution is unstable, on whichever side of the edge it is found", async (t) => {
  for (const eta of [2, 5, 8.04, 11]) {
    const exact = fixedPoints({ activation: "relu", K: 2, a: 0.5, eta }).points.filter(({ epsilon }) => epsilon < 1e-8);
    t.ok(
      exact.every(({ stable }) => !stable),
      `η = ${eta}`,
    );
    t.throws(() => dynamics({ activation: "relu", K: 2, a: 0.5, eta, time: 1e3 }), /diverged/);
  }
});

t.test("a degenerate exact solution is not unstable by rounding", async (t) => {
  const { points } = fixedPoints({
    activation: "shifted-erf",
    K: 5,
    M: 1,
    eta: 0.0561,
    scaling: "sqrt",
    spherical: true,
  });
  t.strictSame(
    points.filter(({ epsilon }) => epsilon < 1e-12).map(({ label, stable }) => [label, stable]),
    [["specialized", true]],
  );
});

t.test("w = 0 is no fixed point of ReLU students, which leave it for the one that is found", async (t) => {
  const zeros = [
    [0, 0],
    [0, 0],
  ];
  const input = { activation: "relu", K: 2, T: [1, 2], eta: 0.5, order: "small-eta", init: { Q: zeros, R: zeros } };
  const [end] = dynamics({ ...input, times: [500] }).points;
  near(t, fixedPoints(input).nearest.epsilon, end.epsilon, { relative: 1e-6 });
});

t.test("a dead unit is no fixed point, also where its slope rounds to 0 at the teacher's bias", async (t) => {
  const init = { Q: [[1e-8]], R: [[0]], bias: [-0.33] };
  const input = { activation: "relu", K: 1, eta: 1.5, etaBias: 0.9, teacherBias: -0.33, init };
  t.throws(() => fixedPoints(input), /No fixed point was found/);
});

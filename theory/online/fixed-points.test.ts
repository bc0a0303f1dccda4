import t from "tap";
import { near } from "../../lib/testing.js";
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
      ({ label, stable }) => label === "anti-specialized" && stable,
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
  t.match(nearest, { label: "specialized", stable: true });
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

import t from "tap";
import { lastOf, tabulate } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { RULE_DEFAULTS } from "../experiment/rule-keys.js";
import { dynamics } from "../online/dynamics.js";
import { fixedSetCost, fixedSetDynamics } from "./fixed-set.js";
import { exactLinear } from "./testing.js";

const LINEAR = { activation: "linear", K: 1, eta: 0.5, alpha: 2, init: { Q: [[0.5]], R: [[0]] }, times: [1, 4, 10] };
const column = ({ points }, name) => points.map((point) => point[name]);
const odes = ({ alpha, accuracy, ...input }) => dynamics(input);

t.test("one linear unit meets its exact solution, and the standard errors are honest", async (t) => {
  const exact = exactLinear(0.5, 2, LINEAR.times);
  const results = tabulate(8, (seed) => fixedSetDynamics({ ...LINEAR, seed, accuracy: 0.2 }));
  for (const name of ["epsilon", "trainingError"]) {
    const scores = results.flatMap(({ points }) =>
      points.map((point, i) => (point[name] - exact[i][name]) / point.standardError[name]),
    );
    near(t, Math.sqrt(mean(scores.map((score) => score ** 2))), 0.9, { absolute: 0.6 }, `the r.m.s. score of ${name}`);
  }
  const result = fixedSetDynamics(LINEAR);
  near(t, column(result, "epsilon"), column({ points: exact }, "epsilon"), { relative: 0.02 });
  t.same(column(result, "resolved"), [true, true, true]);
});

t.test("the standard errors cover second visits that are too rare for the sample", async (t) => {
  const times = [0.01, 0.05, 0.2];
  const exact = exactLinear(0.5, 6, times);
  for (const [i, point] of fixedSetDynamics({ ...LINEAR, alpha: 6, times }).points.entries()) {
    for (const name of ["epsilon", "trainingError"])
      near(t, point[name], exact[i][name], { absolute: 3 * point.standardError[name] }, name);
    t.ok(point.resolved);
  }
});

t.test("they also cover second visits that overshoot by far", async (t) => {
  const input = { activation: "relu", K: 2, eta: 4, alpha: 3, init: { R: 0.164, S: 0, Q: 0.3, C: 0 } };
  const { points } = fixedSetDynamics({ ...input, times: [0.03, 0.1, 0.3], accuracy: 0.1, seed: 12 });
  // At the default accuracy it is 23.08 ± 0.09, and 100 runs at N = 4000 scatter widely about 26.
  near(t, points[2].epsilon, 23.08, { absolute: 3 * points[2].standardError.epsilon });
});

t.test("ReLU units on the sphere meet the mean of 24 simulations at N = 3000", async (t) => {
  const init = { R: 0.2, S: 0, Q: 1, C: 0 };
  const input = {
    activation: "relu",
    K: 2,
    eta: 0.7,
    alpha: 3,
    scaling: "sqrt",
    spherical: true,
    init,
    times: [10, 50],
  };
  const result = fixedSetDynamics({ ...input, accuracy: 0.04 });
  near(t, [column(result, "epsilon"), column(result, "trainingError")], [0.08834, 0.04669, 0.05123, 0.01756], {
    relative: 0.05,
  });
  near(t, [column(result, "R"), column(result, "S")], [0.572, 0.7446, 0.2958, 0.2787], { absolute: 0.012 });
  near(t, column(result, "Q"), [1, 1], { absolute: 1e-10 });
});

t.test("as α → ∞ it meets the on-line ODEs, with every option", async (t) => {
  const options = { K: 2, M: 3, T: [1, 2, 0.5], eta: "1/(1+t/10)", etaOutput: 0.3, weightDecay: 0.02, noise: 0.2 };
  for (const spherical of [false, true]) {
    const input = { ...options, spherical, alpha: 1e6, times: [2, 15] };
    const [result, expected] = [fixedSetDynamics(input), odes(input)];
    near(t, column(result, "epsilon"), column(expected, "epsilon"), { relative: 0.015 });
    for (const name of ["Q", "R", "v"]) near(t, column(result, name), column(expected, name), { absolute: 0.008 });
    near(
      t,
      column(result, "trainingError"),
      column(result, "epsilon").map((epsilon) => epsilon + 0.02),
      { relative: 1e-3 },
    );
  }
});

t.test("sampling does not seed an asymmetry", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, alpha: 4, times: [12], accuracy: 0.2 };
  const from = (init) => fixedSetDynamics({ ...input, init }).points[0];
  const [none, tiny, small] = [0, 1e-10, 1e-3].map((R) => from({ R, S: 0, Q: 0.5, C: 0 }));
  t.equal(none.R, none.S);
  const growth = (small.R - small.S) / 1e-3;
  near(t, (tiny.R - tiny.S) / 1e-10, growth, { relative: 0.1 });

  // Unequal norms leave no symmetry but that of the teacher, and the start tilts along the same mode.
  const { R } = from({
    Q: [
      [0.5, 0],
      [0, 0.501],
    ],
    R: [
      [1e-10, 0],
      [0, 1e-10],
    ],
  });
  near(t, (R[0][0] - R[0][1] - R[1][0] + R[1][1]) / 2e-10, growth, { relative: 0.1 });
});

t.test("nor does it with unlike teachers", async (t) => {
  const input = { K: 3, T: [1, 2, 0.5], eta: 0.7, spherical: true, alpha: 3, times: [6], accuracy: 0.2 };
  const growth = (R) => {
    const [first, second] = fixedSetDynamics({ ...input, init: { R, S: 0, Q: 0.5, C: 0 } }).points[0].R;
    return first.map((value, n) => (value - second[n]) / R);
  };
  // The larger difference is well above the noise, and is solved without twins.
  near(t, growth(1e-10), growth(0.05), { absolute: 0.08 });
});

t.test("students that start alike stay alike, whatever the teacher", async (t) => {
  const init = { R: 0, S: 0, Q: 0.5, C: 0 };
  const [{ R }] = fixedSetDynamics({ K: 2, T: [1, 3], eta: 0.5, alpha: 2, init, times: [10], accuracy: 0.2 }).points;
  t.same(R[0], R[1]);
});

t.test("a linear student, whose forces all point one way, and a tiny student at a kink are followed", async (t) => {
  const end = (input) => lastOf(fixedSetDynamics({ K: 2, accuracy: 0.1, ...input }).points).epsilon;
  const init = {
    Q: [
      [0.5, 0],
      [0, 0.5],
    ],
    R: [
      [2.54e-8, 1.98e-8],
      [4.6e-8, 2.8e-8],
    ],
  };
  const linear = {
    activation: "linear",
    eta: 0.209,
    etaOutput: 0.0763,
    spherical: true,
    init,
    alpha: 2.44,
    time: 18.2,
  };
  const tiny = { activation: "relu", K: 2, eta: 0.3, init: { R: 0, S: 0, Q: 1e-8, C: 0 }, alpha: 2, time: 5 };
  // Means of 12 simulations at N = 600, and of 5 at N = 500.
  near(t, [end(linear), end(tiny)], [0.00384, 0.252], { relative: 0.15 });
});

t.test("ReLU units start from w = 0, as they do on-line", async (t) => {
  const init = { R: 0, S: 0, Q: 0, C: 0 };
  const input = { activation: "relu", K: 2, eta: 0.3, init, alpha: 1e6, times: [0, 3], accuracy: 0.1 };
  const [result, expected] = [fixedSetDynamics(input), odes(input)];
  t.equal(result.points[0].Q, 0);
  for (const name of ["epsilon", "R", "C"]) near(t, column(result, name), column(expected, name), { relative: 0.01 });
});

t.test("an error that levels off is not taken for a vanishing one, however small it is", async (t) => {
  const input = { ...LINEAR, init: { Q: [[400]], R: [[0]] }, alpha: 8, noise: 0.3, times: [40], accuracy: 0.04 };
  const { points, notes } = fixedSetDynamics(input);
  t.same([points[0].resolved, notes], [true, []]);
});

t.test("it says where the error is too small to resolve", async (t) => {
  const result = fixedSetDynamics({ ...LINEAR, alpha: 30, times: [1, 100], accuracy: 0.2 });
  t.same(column(result, "resolved"), [true, false]);
  t.equal(lastOf(result.points).standardError.epsilon, lastOf(result.points).epsilon);
  t.match(result.notes, [/^From t = 100 on, ε_g has been too small to resolve/]);
});

t.test("a result is seeded, repeats from its echo, and reports progress", async (t) => {
  const progress = [];
  const input = { K: 2, eta: 1, alpha: 2, time: 2, points: 3, accuracy: 0.2 };
  const result = fixedSetDynamics(input, { onProgress: (fraction) => progress.push(fraction) });
  t.strictSame(fixedSetDynamics(result.experiment).points, result.points);
  t.notSame(fixedSetDynamics({ ...result.experiment, seed: 1 }).points[2], result.points[2]);
  t.ok(progress.every((fraction, i) => fraction >= (progress[i - 1] ?? 0) - 1e-12) && lastOf(progress) === 1);
});

t.test("every option that it does not cover is refused by name, and so is a job that cannot fit", async (t) => {
  const input = { K: 2, eta: 1, alpha: 2, time: 10 };
  const covered = ["etaOutput", "noise", "weightDecay", "spherical"];
  const rules = Object.keys(RULE_DEFAULTS).filter((key) => !covered.includes(key));
  const others = { teacherBias: 1, spectrum: { values: [1, 2] }, stages: [{ from: 2, eta: 2 }] };
  for (const [key, value] of [
    ...rules.map((key) => [key, key === "order" ? "small-eta" : 2]),
    ...Object.entries(others),
  ])
    t.throws(() => fixedSetCost({ ...input, [key]: value }), { message: new RegExp(`^${key}: is not covered`) });
  t.throws(() => fixedSetCost({ ...input, init: { bias: 1 } }), { message: /^init.bias: is not covered/ });
  t.throws(() => fixedSetDynamics(input, { terms: [] }), { message: /^terms: is not an option/ });
  t.throws(() => fixedSetDynamics({ ...input, time: 1e5 }), { name: "InputError", message: /would take \d+ GB/ });
  t.throws(() => fixedSetDynamics({ ...input, activation: "relu", eta: 5 }), {
    name: "ComputationError",
    message: /diverges by t = /,
  });
});

t.test("a small sphere, whose units turn fast, gets short enough steps", async (t) => {
  const input = { K: 2, eta: 0.5, spherical: true, init: { R: 0, S: 0, Q: 1e-4, C: 0 }, times: [0.002, 0.01] };
  const result = fixedSetDynamics({ ...input, alpha: 3, accuracy: 0.1 });
  near(t, column(result, "R"), column(dynamics(input), "R"), { relative: 0.02 });
});

t.test("a sample that is too noisy for a small sphere grows until it is stable", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, spherical: true, init: { R: 0.01, S: 0, Q: 0.01, C: 0 } };
  const [point] = fixedSetDynamics({ ...input, alpha: 3, times: [1], accuracy: 0.1 }).points;
  near(t, point.R, dynamics({ ...input, times: [1] }).points[0].R, { relative: 0.1 });
});

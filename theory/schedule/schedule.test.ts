import t from "tap";
import { dynamics, schedule } from "../../entry/index.js";
import { linspace, lowest, maxAbs } from "../../lib/arrays.js";
import { findRoot } from "../../lib/roots.js";
import { LONG } from "../../lib/testing.js";
import { decode, derivativesOf, encode } from "./corners.js";
import { problemOf, withoutRate } from "./schedule.js";
import { responsesOf, sampleTimes } from "./sensitivity.js";
import { runTrial } from "./trial.js";
import { variablesOf } from "./variables.js";

const init = { R: 0.02, S: 0, Q: 0.5, C: 0 };
const gap = (a, b) => Math.abs(a / b - 1);

t.test("one linear unit gets its exact best schedule and best constant", async (t) => {
  // m = 2ε_g obeys dm/dt = −2ηm + η²(m + σ²). With one variable the steepest η = m/(m + σ²) is the best.
  const [variance, time] = [0.09, 30];
  const result = schedule({ activation: "linear", K: 1, noise: 0.3, time, init: { R: 0, S: 0, Q: 0, C: 0 } });
  const best = (at) => findRoot((m) => -Math.log(m) + variance * (1 / m - 1) - at, 1e-6, 1);
  t.ok(gap(result.epsilon, best(time) / 2) < 5e-4);
  t.ok(maxAbs(result.points.map(({ time: at, eta }) => gap(eta, best(at) / (best(at) + variance)))) < 0.06);
  const constant = (eta) => {
    const floor = (eta * variance) / (2 - eta);
    return (floor + (1 - floor) * Math.exp(-eta * (2 - eta) * time)) / 2;
  };
  t.ok(gap(result.constant.epsilon, lowest(linspace(0.01, 1, 10_000).map(constant))) < 1e-4);
});

t.test("the best schedule leaves a plateau on which the best constant stays", async (t) => {
  const result = schedule({ K: 2, noise: 0.2, time: 80, init });
  // A separate adjoint solver ended at 0.01104. A descent from the best constant stays on the plateau, at 0.01367.
  t.ok(result.converged && result.epsilon < 0.01104 && result.epsilon > 0.011);
  t.ok(result.constant.eta < 0.1 && Math.max(...result.schedule.map(({ value }) => value)) > 1.3);
  t.ok(gap(dynamics(result.experiment).points.at(-1).epsilon, result.epsilon) < 1e-6);
  const eta = result.points.map(({ time, eta: value }) => ({ time, value }));
  t.ok(gap(dynamics({ ...result.experiment, eta }).points.at(-1).epsilon, result.epsilon) < 1e-6);
  t.strictSame(schedule(JSON.parse(JSON.stringify(result.experiment))), result);
});

t.test("the fall of the rate follows a sharp drop after a long plateau", async (t) => {
  // A search with 220 corners at fixed times ended at 1.7318e-6.
  const result = schedule({ K: 100, noise: 0.1, time: 4e5, init });
  t.ok(result.converged && result.epsilon < 1.7e-6 && result.schedule.length < 70);
});

t.test("the adjoint gives the gradient that differences of whole runs give", async (t) => {
  const tiny = {
    Q: [
      [0.5, 0],
      [0, 0.5],
    ],
    R: [
      [1e-11, 0],
      [0, 0],
    ],
  };
  const cases = [
    [{ K: 2, M: 3, noise: 0.1, etaOutput: 0.1, weightDecay: "0.01/(1+t)", drift: 0.002, batch: 2, time: 20 }, 0.5],
    [{ K: 2, etaBias: 0.3, teacherBias: [0.5, -0.2], spectrum: { values: [0.5, 1.5] }, time: 20 }, 0.5],
    [{ K: 3, activation: "relu", spherical: true, init: { ...init, Q: 1 }, time: 40 }, 0.4],
    [{ K: 2, activation: "relu", noise: 0.1, time: 60 }, 0.5],
    [{ K: 2, init: tiny, time: 450 }, 1.4],
  ];
  for (const [input, eta] of cases) {
    const problem = problemOf(withoutRate(input));
    const table = linspace(0, 1, 46).map((x) => ({ time: input.time * x ** 2, value: eta * (1 - 0.3 * x) }));
    const { points } = runTrial(problem, table, sampleTimes(table));
    const { gradient } = derivativesOf(table, responsesOf(variablesOf(problem), table, points));
    const x = encode(table);
    const direction = x.map((_, k) => 1 + Math.sin(k / 5));
    const moved = (h) => x.map((value, k) => value + h * direction[k]);
    const costAt = (h) => runTrial(problem, decode(moved(h), 0, input.time)).cost;
    const slope = gradient.reduce((total, part, k) => total + part * direction[k], 0);
    t.ok(gap(slope, (costAt(1e-3) - costAt(-1e-3)) / 2e-3) < 0.01, JSON.stringify(input));
  }
});

t.test("an error below the ODEs' accuracy is not optimized, and the result says so", async (t) => {
  const result = schedule({ K: 1, time: 200, init });
  t.ok(result.epsilon < 1e-11 && result.schedule.every(({ value }) => value === result.constant.eta));
  t.match(result.notes, [/no other can be told to be better/]);
});

t.test("a pulse that would grow without bound stays finite", async (t) => {
  const input = { activation: "relu", K: 2, scaling: "sqrt", spherical: true, etaOutput: 0.05, N: 100, seed: 906 };
  const result = schedule({ ...input, time: 18 });
  t.ok(result.epsilon < result.constant.epsilon && result.schedule.every(({ value }) => value < 1000));
});

t.test("what has no best schedule is refused by its key", async (t) => {
  const refusals = [
    [{ order: "small-eta" }, /^order: /],
    [{ stages: [{ from: 5, noise: 1 }] }, /^stages: /],
    [{ time: undefined }, /^time: /],
    [{ K: 14 }, /^K: the ODEs have 301 variables/],
  ];
  for (const [input, message] of refusals)
    t.throws(() => schedule({ K: 2, time: 10, ...input }), { name: "InputError", message });
});

t.test("a student may need norms far above the teacher's", async (t) => {
  // One linear unit with a = 20 ends at Q = 400. Without noise its best rate is 1, at which ε_g = (a²/2) exp(−t).
  const result = schedule({ activation: "linear", K: 1, a: 20, time: 12, init: { R: 0, S: 0, Q: 0, C: 0 } });
  t.ok(gap(result.epsilon, 200 * Math.exp(-12)) < 1e-3 && gap(result.constant.eta, 1) < 0.004);
});

t.test("a schedule is found where the factorized η² term bears rates that the true one does not", LONG, async (t) => {
  const input = { activation: "gelu", K: 2, noise: 0.1, time: 25, points: 2, init: { R: 0.02, S: 0, Q: 1, C: 0 } };
  const { epsilon, constant, converged } = schedule(input);
  t.ok(converged && epsilon < 0.95 * constant.epsilon);
});

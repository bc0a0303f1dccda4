import t from "tap";
import { near } from "../../lib/testing.js";
import { continued } from "../experiment/continued.js";
import { readGrid } from "../experiment/grid.js";
import { parseExperiment } from "../experiment/schema.js";
import { generalizationError } from "../model/given-state.js";
import { dynamics } from "./dynamics.js";
import { plateau } from "./plateau.js";
import { learningRates } from "./rates.js";

const init = { R: 0.02, S: 0, Q: 0.5, C: 0 };
const matrices = JSON.parse('{"Q": [[0.5, 0.03], [0.03, 0.4]], "R": [[0.06, -0.02], [0.01, 0.04]]}');
const last = (input) => dynamics(input).points.at(-1);
const close = (t, value, expected, name, share = 2e-6) =>
  t.ok(Math.abs(value / expected - 1) < share, `${name}: ${value} against ${expected}`);

t.test("at small η a schedule only changes the clock to ∫η dt, however short its pulses", async (t) => {
  const table = JSON.parse('[{"time": 700, "value": 0}, {"time": 700.5, "value": 40}, {"time": 701, "value": 0}]');
  const integrals = [
    ["2/(1 + t/10)", 20 * Math.log(101)],
    ["0.01 + 1e5 (step(t - 613.7) - step(t - 613.7002))", 30],
    ["2e4 exp(-((t - 333.3)/0.001)^2)", 20 * Math.sqrt(Math.PI)],
    ["relu(10 - 5 abs(t - 900))", 20],
    ["0.1 sin(pi t/20)^2", 50],
    ["0.1 * 0.5^floor(t/400)", 65],
    ["0.001 mod(t, 100)", 50],
    [table, 20],
  ];
  for (const start of [init, matrices]) {
    const base = { K: 2, order: "small-eta", init: start, points: 2 };
    for (const [eta, time] of integrals) {
      close(t, last({ ...base, eta, time: 1000 }).epsilon, last({ ...base, eta: 1, time }).epsilon, String(eta));
    }
  }
});

t.test("every scheduled rate acts in every term, as stages of constant rates do", async (t) => {
  const before = { eta: 0.8, etaOutput: 0.1, etaBias: 0.2, weightDecay: 0.05 };
  const after = { eta: 0.3, etaOutput: 0.4, etaBias: 0.6, weightDecay: 0.01 };
  const formulas = Object.keys(before).map((key) => [key, `${before[key]} + ${after[key] - before[key]} step(t - 3)`]);
  for (const start of [init, matrices]) {
    const base = { K: 2, noise: 0.3, teacherBias: 0.4, drift: 0.02, batch: 2, init: start, time: 8, points: 2 };
    const middle = last({ ...base, ...before, time: 3 });
    const { time, epsilon, ...state } = middle;
    const byHand = last({ ...base, ...after, init: state, time: 5 }).epsilon;
    close(t, last({ ...base, ...Object.fromEntries(formulas) }).epsilon, byHand, "formulas");
    close(t, last({ ...base, ...before, stages: [{ from: 3, ...after }] }).epsilon, byHand, "stages");
  }
});

t.test("bad schedules, stages and spectra name their key, and the time", async (t) => {
  const cases = [
    [{ eta: "1 - t/40" }, /^eta: turns negative at t = 40\./],
    [{ weightDecay: "1 - 2 exp(-1e8 (t - 3.3)^2)" }, /^weightDecay: turns negative at t = 3\.299/],
    [{ etaOutput: "1/(t - 50.5)^2" }, /^etaOutput: is infinite.* at t = 50\.49/],
    [{ eta: "sqrt(70 - t)" }, /^eta: has no value at t = 70\./],
    [{ eta: "1/t" }, /^eta: is infinite.* at t = 0\./],
    [{ eta: "1 - t/T" }, /^eta: .* unknown name T/],
    [{ eta: "1/(1 + x)" }, /^eta: must be a number or a formula in t/],
    [{ eta: "1 - t/40", stages: [{ from: 10, noise: 0.1 }] }, /^eta: turns negative at t = 40\./],
    [{ stages: [{ from: 10, eta: "1 - t/40" }] }, /^stages, entry 1\.eta: turns negative at t = 40\./],
    [{ stages: [{ from: 10 }, { from: 5 }] }, /^stages: must be in the order of time, but from: 5 follows 10/],
    [{ stages: [{ from: 10, K: 3 }] }, /^stages, entry 1\.K: cannot change/],
    [{ stages: [{ from: 10, a: [1, 2, 3] }] }, /^stages, entry 1\.a: has 3 entries/],
    [{ spectrum: { values: [1, 2], fractions: [0.5, 0.6] } }, /^spectrum\.fractions: must sum to 1, not 1\.1/],
  ];
  for (const [input, message] of cases) t.throws(() => dynamics({ K: 2, eta: 1, time: 100, ...input }), { message });
  t.ok(dynamics({ K: 2, eta: "1 - t/40", stages: [{ from: 40, eta: 1 }], time: 50, init }), "replaced in time");
  t.throws(() => plateau({ K: 2, eta: "1/(1 + t)" }), { message: /^eta: changes in time/ });
  t.throws(() => learningRates({ K: 2, eta: "1/(1 + t)" }), { message: /^eta: changes in time/ });
  t.throws(() => plateau({ K: 2, eta: 1, stages: [{ from: 1 }] }), { message: /^stages: changes in time/ });
});

t.test("lists and ranges stay lists, and a constant formula is its number", async (t) => {
  const values = (eta) => readGrid({ eta }, []).axes[0]?.values;
  t.same(values("0.3,0.6"), ["0.3", "0.6"]);
  t.equal(values("0.1:1").length, 50);
  t.same(values("0.5, min(1, 9/t)"), ["0.5", "min(1, 9/t)"]);
  t.equal(values([{ time: 0, value: 1 }]), undefined);
  t.equal(parseExperiment({ eta: "1/4" }).eta, 0.25);
  t.throws(() => parseExperiment({ eta: "0,5/(1 + t)" }), { message: /^eta: / });
});

t.test("a stage that changes nothing changes nothing, down to an asymmetry far below rounding", async (t) => {
  const slight = JSON.parse('{"Q": [[0.5, 0], [0, 0.5]], "R": [[1e-20, 0], [0, 2e-20]]}');
  for (const start of [{ ...init, R: 1e-20 }, slight]) {
    const base = { K: 2, eta: 1, init: start, times: [800] };
    const [whole, cut] = [dynamics(base), dynamics({ ...base, stages: [{ from: 30, eta: 1 }] })];
    close(t, cut.points[0].epsilon, whole.points[0].epsilon, "ε_g", 1e-5);
    close(t, cut.plateau.exit, whole.plateau.exit, "exit");
    t.equal(cut.plateaus.length, 1);
  }
});

t.test("an asymmetry that one stage shrinks by 40 decades grows again, or its loss is reported", async (t) => {
  // On the plateau R − S changes at the specialization rate of the present settings.
  const base = { K: 2, eta: 1, order: "small-eta" };
  const [falling, rising] = [0.2, 0].map((weightDecay) => plateau({ ...base, weightDecay }).specializationRate);
  const run = (from, start) =>
    dynamics({ ...base, weightDecay: 0.2, stages: [{ from, weightDecay: 0 }], init: start, time: 4000 });
  const [early, late] = [run(100, init), run(700, init)];
  const [first, second] = [early, late].map(({ plateaus }) => plateaus.at(-1).exit);
  close(t, second - first, 600 * (1 - falling / rising), "delay", 1e-4);
  t.same(late.notes, []);
  t.match(run(700, matrices).notes.join(), /rounding decides/);
});

t.test("a longer first task delays an orthogonal one by as much as their overlaps have died away", async (t) => {
  // At the first teacher R_1n − R_2n falls at the rate η(J_11 − J_12), and on the next plateau it grows again.
  const gaps = { erf: (2 / Math.PI) * (1 / Math.sqrt(3) - 1 / 2), relu: 1 / 2 - 1 / 4 };
  for (const [activation, gap] of Object.entries(gaps)) {
    const base = { K: 2, eta: 1, activation };
    const run = (from) => dynamics({ ...base, stages: [{ from, task: 2 }], times: [3 * from] });
    const [early, late] = [run(600), run(800)];
    const [first, second] = [early, late].map(({ plateaus }) => plateaus.at(-1).length);
    close(t, second - first, (200 * gap) / plateau(base).specializationRate, activation, 1e-4);
    t.notMatch(late.notes.join(), /rounding decides/);
    // A kink rounds the faint overlaps more coarsely, which shows in the drop.
    t.ok(activation === "erf" ? !late.uncertain : !(late.uncertain?.epsilon > 1e-4));
  }
});

t.test("a pulse late in a long run acts as it would early", async (t) => {
  const base = { K: 2, eta: 1, init: { R: 1, S: 0, Q: 1, C: 0 } };
  const [early, late] = [10, 1e9].map((at) => last({ ...base, weightDecay: `exp(-(t - ${at})^2)`, times: [at + 10] }));
  close(t, late.epsilon, early.epsilon, "ε_g", 1e-5);
});

t.test("each stretch of constant settings has the plateau of those settings", async (t) => {
  const base = { K: 3, init: { ...init, R: 1e-6 }, time: 1500 };
  for (const change of [{ eta: 0.3, stages: [{ from: 100, eta: 0.5 }] }, { eta: "0.3 + 0.2 step(t - 100)" }]) {
    const [first, second] = dynamics({ ...base, ...change }).plateaus;
    // docs/online.md, Known values.
    close(t, first.epsilon, 0.026017, "η = 0.3", 1e-4);
    close(t, second.epsilon, 0.0321, "η = 0.5", 1e-4);
    t.same([Math.round(first.exit), first.interrupted, second.interrupted], [100, true, undefined]);
    t.ok(second.entry > 100 && second.exit < 1500);
  }
  t.has(dynamics({ ...base, eta: "0.5/(1 + t/100)" }), { plateau: null, changing: [{ from: 0, to: 1500 }] });
  t.type(
    last({ K: 1e4, eta: "1e-5/(1 + t/1e4)", stages: [{ from: 5e3, a: 0.5 }], init: { ...init, R: 1e-4 }, time: 1e4 }).S,
    "number",
  );
});

t.test("two tasks are two groups of teacher units, each scored with its own output layer", async (t) => {
  const base = { K: 2, eta: 1, etaOutput: 0.5, times: [10, 20, 30] };
  const head = [0.2, -0.3];
  const { points } = dynamics({ ...base, init: matrices, taskOverlap: 0.5, stages: [{ from: 20, task: 2, v: head }] });
  const T = JSON.parse("[[1, 0, 0.5, 0], [0, 1, 0, 0.5], [0.5, 0, 1, 0], [0, 0.5, 0, 1]]");
  const [first, second] = [
    [1, 1, 0, 0],
    [0, 0, 1, 1],
  ].map((a) => ({ K: 2, M: 4, T, a }));
  const [early, change, late] = points;
  close(t, change.epsilon, last({ ...base, init: matrices, times: [20] }).epsilon, "the first task alone");
  const rest = { ...base, ...second, init: { Q: change.Q, R: change.R, v: head }, times: [10] };
  close(t, late.epsilon, last(rest).epsilon, "the second task alone");
  close(t, early.stageErrors[1], generalizationError(second, { ...early, v: head }), "a head to come");
  close(t, late.stageErrors[0], generalizationError(first, { ...late, v: change.v }), "a head put aside");
  t.same([early.stageErrors[0], late.stageErrors[1]], [early.epsilon, late.epsilon]);
  const shared = last({ ...base, init: matrices, taskOverlap: 0.5, stages: [{ from: 20, task: 2 }] });
  close(t, shared.stageErrors[0], generalizationError(first, shared), "a shared head");
});

t.test("a continued run equals the uninterrupted one", async (t) => {
  const base = { K: 2, eta: "1/(1 + t/50)", etaOutput: 0.2, init: { Q: 0.25 }, stages: [{ from: 5, head: "new" }] };
  const saved = JSON.parse(JSON.stringify(dynamics({ ...base, time: 20 })));
  t.same(last(continued(saved, { time: 40 })), last({ ...base, time: 40 }));
  const stages = [...base.stages, { from: 20, noise: 0.3 }];
  t.same(last(continued(saved, { time: 40, noise: 0.3 })), last({ ...base, stages, time: 40 }));
  t.throws(() => continued(saved, { time: 10 }), { message: /^time: .* end at 20/ });
  t.throws(() => continued(saved, { time: 40, K: 3 }), { message: /^K: cannot change/ });
});

t.test("a batch of b at the rate bη is plain SGD, b times as fast", async (t) => {
  for (const start of [init, matrices]) {
    const base = { K: 2, noise: 0.2, init: start };
    close(
      t,
      last({ ...base, eta: 4, batch: 8, time: 10 }).epsilon,
      last({ ...base, eta: 0.5, time: 80 }).epsilon,
      "ε_g",
    );
  }
  close(t, learningRates({ K: 1, batch: 8, eta: 1 }).criticalEta, 8 * Math.PI * Math.sqrt(5 / 3), "critical η");
});

t.test("a linear unit tracks a drifting teacher as its closed form says", async (t) => {
  // dR/dt = η(1 − R) − δR and dQ/dt = 2η(R − Q) + 2η²ε_g rest at ε_g = δ/((η + δ)(2 − η)), least at η = 1 − δ/2.
  const drift = 0.1;
  const residual = (eta) => drift / ((eta + drift) * (2 - eta));
  const { points, tracking } = learningRates({ activation: "linear", K: 1, drift, eta: 0.5 });
  close(t, points[0].residualError, residual(0.5), "residual");
  close(t, tracking.eta, 0.95, "best η", 3e-4);
  close(t, tracking.epsilon, residual(0.95), "least error");
  close(t, tracking.largestEta, 2, "largest η", 1e-3);
  // From δ = 2 on it rises with η from its limit of 1/2.
  const tooFast = learningRates({ activation: "linear", K: 1, drift: 3, eta: 0.5 }).tracking;
  t.equal(tooFast.eta, 0);
  close(t, tooFast.epsilon, 0.5, "without learning");
});

t.test("a random start keeps its directions when a norm, output weights or biases are given", async (t) => {
  const start = (options) => dynamics({ K: 2, eta: 1, times: [0], init: options }).points[0];
  const [plain, given] = [start(undefined), start({ Q: 0.25, v: [1, -1], bias: 0.5 })];
  t.same([given.Q[0][0], given.Q[1][1], given.v, given.bias], [0.25, 0.25, [1, -1], [0.5, 0.5]]);
  close(t, given.R[1][0] / 0.5, plain.R[1][0] / Math.sqrt(plain.Q[1][1]), "cosine");
  t.same(start({ v: 2 }).Q, plain.Q);
});

t.test("the first moments of a stage are accurate, also where the flow has no derivative at its start", async (t) => {
  // The ReLU students have met their teachers when those begin to drift.
  const input = { activation: "relu", K: 2, eta: 0.04, stages: [{ from: 2e4, drift: 8e-5 }], times: [20_001, 20_010] };
  const [usual, fine] = [1.01, 0.01].map((looseness) => dynamics(input, { looseness }).points.map((p) => p.epsilon));
  near(t, usual, fine, { relative: 1e-7, absolute: 1e-12 });
});

t.test("a student at w = 0 follows a learning rate that sets in from zero", async (t) => {
  const cases = [
    ["tanh", "t/100"],
    ["abs(x)", "(t/100)^2"],
    ["relu", "(t/100)^2"],
    ["relu", "0.5 step(t - 10)"],
  ];
  for (const [activation, eta] of cases) {
    const curveFrom = (Q) => dynamics({ activation, eta, K: 1, init: { Q: [[Q]], R: [[0]] }, times: [20, 100] });
    const [zero, tiny] = [0, 1e-16].map((Q) => curveFrom(Q).points[0].epsilon);
    close(t, zero, tiny, `${activation} at η = ${eta}`);
  }
});

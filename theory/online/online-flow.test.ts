import t from "tap";
import { dot, matrix, tabulate } from "../../lib/arrays.js";
import { eigenvalues } from "../../lib/eigenvalues.js";
import { createRandom } from "../../lib/random.js";
import { near } from "../../lib/testing.js";
import { resolveActivation } from "../activations/index.js";
import { gaussianAverages } from "../model/gaussian-averages.js";
import { generalizationError } from "../model/given-state.js";
import { holdsNorms, movingBlocks, restsAtTeacher } from "../rule/rule.js";
import { dynamics } from "./dynamics.js";
import { onlineFlow } from "./online-flow.js";

const gram = (rows) => rows.map((a) => rows.map((b) => dot(a, b)));
const scaled = (rows, factor) => rows.map((row) => row.map((value) => factor * value));
const VECTORS = [
  [1, 0, 0, 0],
  [0.3, 0.8, 0, 0],
  [0.6, -0.2, 0.9, 0],
  [0.4, 0.5, 0.3, 0.6],
];
const SIGMA = gram(VECTORS);
const part = (rows, columns = rows) => rows.map((a) => columns.map((b) => SIGMA[a][b]));
const TEACHER = { K: 2, T: part([0, 1]), a: [1, -0.6] };
const STATE = { Q: part([2, 3]), R: part([2, 3], [0, 1]), v: [0.7, 1.2] };

t.test("the Gaussian averages and ε_g are those of samples", async (t) => {
  const random = createRandom(1);
  const samples = tabulate(1e5, () => tabulate(4, random.normal)).map((xi) => VECTORS.map((w) => dot(w, xi)));
  const agrees = (value, summand, name) => {
    const values = samples.map(summand);
    const mean = values.reduce((a, b) => a + b) / values.length;
    const standardError = Math.sqrt((dot(values, values) / values.length - mean * mean) / values.length);
    near(t, value, mean, { absolute: 4 * standardError }, name);
  };
  for (const names of [["shifted-erf"], ["relu"], ["relu", "erf"]]) {
    const [f, g = f] = names.map((name) => resolveActivation(name));
    const { I2, J2, I3, I4 } = gaussianAverages(...names);
    agrees(I2(part([0, 2])), (z) => f.value(z[0]) * g.value(z[2]), `I2 of ${names}`);
    agrees(J2(part([0, 2])), (z) => f.slope(z[0]) * g.slope(z[2]), `J2 of ${names}`);
    agrees(I3(part([0, 1, 2])), (z) => f.slope(z[0]) * z[1] * g.value(z[2]), `I3 of ${names}`);
    agrees(I4(SIGMA), (z) => f.slope(z[0]) * f.slope(z[1]) * g.value(z[2]) * g.value(z[3]), `I4 of ${names}`);
    const error = (z) => dot(TEACHER.a, z.slice(0, 2).map(g.value)) - dot(STATE.v, z.slice(2).map(f.value));
    const input = { ...TEACHER, activation: f.name, teacherActivation: g.name };
    agrees(generalizationError(input, STATE), (z) => error(z) ** 2 / 2, `ε_g of ${names}`);
  }
});

t.test("ε_g of the small-η erf plateau is problem 20's, at any K", async (t) => {
  for (const K of [3, 1000]) {
    const [R, Q] = [1 / Math.sqrt(K * (2 * K - 1)), 1 / (2 * K - 1)];
    const expected = (K / Math.PI) * (Math.PI / 6 - K * Math.asin(1 / (2 * K)));
    near(t, generalizationError({ K }, { R, S: R, Q, C: Q }), expected, { relative: 1e-12 });
  }
});

t.test("a linear unit has the flow and the Jacobian found by hand", async (t) => {
  // dR/dt = η (1 − R) and dQ/dt = 2η (R − Q) + η² (1 − 2R + Q).
  const eta = 0.3;
  const flow = onlineFlow({ activation: "linear", K: 1, eta });
  const state = { Q: [[4]], R: [[0.5]] };
  t.strictSame(flow.variables, ["Q_1_1", "R_1_1"]);
  const { Q, R, v } = flow.rate(state);
  near(t, [Q, R, v].flat(2), [-7 * eta + 4 * eta ** 2, eta / 2, 0], { absolute: 1e-14 });
  near(t, flow.jacobian(state).flat(), [eta ** 2 - 2 * eta, 2 * eta - 2 * eta ** 2, 0, -eta], { absolute: 1e-9 });
});

t.test("the Jacobian at the small-η erf plateau has problem 20's escape rate", async (t) => {
  const K = 3;
  const [R, Q] = [1 / Math.sqrt(K * (2 * K - 1)), 1 / (2 * K - 1)];
  const jacobian = onlineFlow({ K, eta: 1, order: "small-eta" }).jacobian({ R, S: R, Q, C: Q });
  const expected = (2 * K) / (Math.PI * Math.sqrt(2 * K - 1) * (2 * K + 1) ** 1.5);
  near(t, eigenvalues(jacobian)[0].real, expected, { relative: 1e-6 });
});

t.test("a user's weight decay is the built-in one, also on the sphere and in the Jacobian", async (t) => {
  const decay = { name: "decay", rate: ({ Q, R }, time) => ({ Q: scaled(Q, -0.2 * time), R: scaled(R, -0.1 * time) }) };
  for (const spherical of [false, true]) {
    const input = { ...TEACHER, eta: 0.5, etaOutput: 0.2, spherical };
    const [ours, theirs] = [onlineFlow(input, { terms: [decay] }), onlineFlow({ ...input, weightDecay: 0.3 })];
    near(t, Object.values(ours.rate(STATE, 3)), Object.values(theirs.rate(STATE)), { absolute: 1e-14 });
    near(t, ours.jacobian(STATE, 3), theirs.jacobian(STATE), { absolute: 1e-8 });
  }
});

t.test("a curve with a user's decay is the built-in one, from an asymmetry of 1e-12", async (t) => {
  const decay = { name: "decay", rate: ({ Q, R }) => ({ Q: scaled(Q, -0.002), R: scaled(R, -0.001) }) };
  const input = { K: 2, eta: 1, time: 1200, points: 25, init: { R: 1e-12, S: 0, Q: 0.5, C: 0 } };
  const [ours, theirs] = [dynamics(input, { terms: [decay] }), dynamics({ ...input, weightDecay: 0.001 })];
  const errors = ({ points }) => points.map(({ epsilon }) => epsilon);
  t.ok(errors(theirs).at(-1) < 1e-3, "it has left the plateau");
  near(t, errors(ours), errors(theirs), { relative: 1e-4 });
  t.match(ours.notes.join(), /added terms \(decay\)/);
});

t.test("a term may depend on time, and may set equal units apart", async (t) => {
  const input = { K: 2, eta: 1, times: [3, 10], init: { R: 0.1, S: 0, Q: 0.5, C: 0 } };
  const pushing = (push) => ({ terms: [{ name: "push", moves: ["v"], rate: (_, time) => ({ v: [0, push(time)] }) }] });
  // dv_2/dt = sin(t)/10 has the solution 1 + (1 − cos t)/10.
  const { points } = dynamics(
    input,
    pushing((time) => Math.sin(time) / 10),
  );
  const expected = input.times.map((time) => [1, 1 + (1 - Math.cos(time)) / 10]);
  near(
    t,
    points.map(({ v }) => v),
    expected,
    { absolute: 1e-7 },
  );
  t.throws(
    () =>
      dynamics(
        input,
        pushing((time) => (time > 0 && time < 5 ? 0.1 : 0)),
      ),
    { message: /sets overlaps apart/ },
  );
});

t.test("what the terms declare is true of the flow", async (t) => {
  const options = [{}, { noise: 0.3 }, { noise: 0.3, order: "small-eta" }, { weightDecay: 0.1 }, { etaOutput: 1 }];
  for (const option of [...options, { spherical: true, noise: 0.3 }, { spherical: true, weightDecay: 0.1 }]) {
    const input = { ...TEACHER, eta: 0.5, ...option };
    const flow = onlineFlow(input);
    const isZero = (rates) => rates.flat(2).every((value) => Math.abs(value) < 1e-14);
    const rate = flow.rate(STATE);
    const found = {
      rests: isZero(Object.values(flow.rate({ Q: TEACHER.T, R: TEACHER.T, v: TEACHER.a }))),
      holds: isZero(rate.Q.map((row, i) => row[i])),
      moving: Object.keys(rate).filter((name) => !isZero(rate[name])),
    };
    const declared = { rests: restsAtTeacher(input), holds: holdsNorms(input), moving: movingBlocks(input) };
    t.strictSame(declared, found, JSON.stringify(option));
  }
});

t.test("a bad state or term is refused with its cause", async (t) => {
  const input = { ...TEACHER, eta: 1 };
  const withTerm = (rate) => () => onlineFlow(input, { terms: [{ name: "mine", rate }] }).rate(STATE);
  const shrink = { name: "shrink", rate: ({ Q }) => ({ Q: scaled(Q, -0.1) }) };
  const cases = [
    [() => generalizationError(input, { ...STATE, R: scaled(STATE.R, 3) }), /^state: no vectors have/],
    [() => generalizationError({ K: 1e4 }, { R: 0.5, S: 0.5, Q: 1, C: 0 }), /^state: no vectors have/],
    [() => generalizationError({ K: 3 }, STATE), /^state.Q: is 2 × 2/],
    [() => generalizationError(input, { Q: 1, R: 0 }), /^state: must be the matrices/],
    [() => generalizationError(input, { ...STATE, v: [1] }), /^state.v:/],
    [() => gaussianAverages("erf").I3(SIGMA), /^I3: is 4 × 4/],
    [() => onlineFlow(input, { terms: [() => ({})] }), /^terms: must be a list/],
    [() => dynamics({ K: 2, eta: 1, time: 50 }, { terms: [shrink] }), /lead to overlaps that no vectors have/],
    [() => dynamics({ K: 2, eta: 1, time: 50 }, { term: [shrink] }), /^term: is not an option/],
    [withTerm(() => undefined), /mine must return an object/],
    [withTerm(({ R }) => ({ r: R })), /mine returns r, but the blocks are/],
    [withTerm(({ v }) => ({ v })), /must declare moves: \["v"\]/],
    [withTerm(() => ({ R: 0.1 })), /mine must return R as numbers/],
    [withTerm(() => ({ Q: matrix(2, 2, (i, k) => Number(i > k)) })), /mine must return a symmetric Q/],
    [withTerm(({ R }) => ({ R: scaled(R, Number.NaN) })), /mine gives NaN for R_1_1/],
    [() => onlineFlow({ K: 2, eta: 1, activation: "relu" }).jacobian({ R: 0.3, S: 0.3, Q: 1, C: 1 }), /no derivative/],
  ];
  for (const [attempt, message] of cases) t.throws(attempt, { message });
});

t.test("a schedule gives the flow of its present value", async (t) => {
  const scheduled = onlineFlow({ ...TEACHER, eta: "1 - t/10", etaOutput: "t/20" });
  const constant = onlineFlow({ ...TEACHER, eta: 0.5, etaOutput: 0.25 });
  t.strictSame(scheduled.variables, constant.variables);
  t.strictSame(scheduled.rate(STATE, 5), constant.rate(STATE));
  t.strictSame(scheduled.jacobian(STATE, 5), constant.jacobian(STATE));
  t.same(scheduled.rate(STATE).v.map(Math.abs), [0, 0]);
  t.throws(() => scheduled.rate(STATE, 11), { message: /^eta: turns negative at t = 10/ });
});

import t from "tap";
import { lastOf } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { generalizationError } from "../model/given-state.js";
import { dynamics } from "./dynamics.js";
import { fixedPoints } from "./fixed-points.js";
import { onlineFlow } from "./online-flow.js";
import { plateau } from "./plateau.js";
import { learningRates } from "./rates.js";

const diagonal = (first, second, off = 0) => [
  [first, off],
  [off, second],
];
const numbers = ({ Q, R, bias, epsilon }) => [Q, R, bias, epsilon].flat(2);

t.test("a curve with trained biases matches an independent integration", async (t) => {
  const R = [
    [0.14449, 0.055137],
    [0.00529, -0.05362],
  ];
  const init = { Q: diagonal(0.500786, 0.488775, 0.007984), R, bias: [0.1, -0.1] };
  const { points } = dynamics({ K: 2, eta: 0.8, etaBias: 0.8, teacherBias: [0.8, -0.3], init, times: [10, 200] });
  // From an integrator that shares no code with this package.
  near(
    t,
    points.map(({ epsilon }) => epsilon),
    [0.0317344986709, 0.00000323309035355],
    { relative: 1e-6 },
  );
  near(t, points[1].bias, [0.791702135753, -0.294549986226], { absolute: 1e-8 });
});

t.test("the biases descend ε_g", async (t) => {
  const state = { Q: diagonal(0.7, 1.2, 0.2), R: diagonal(0.5, -0.3, 0.1), v: [1.3, -0.6], bias: [0.4, -0.9] };
  for (const [activation, teacherActivation] of [["erf"], ["relu"], ["linear"], ["tanh", "relu"]]) {
    const input = { activation, teacherActivation, K: 2, teacherBias: [0.2, 1], eta: 1, etaBias: 0.5 };
    const errorAt = (i, step) =>
      generalizationError(input, { ...state, bias: state.bias.with(i, state.bias[i] + step) });
    const descent = [0, 1].map((i) => (-0.5 * (errorAt(i, 1e-5) - errorAt(i, -1e-5))) / 2e-5);
    near(t, onlineFlow(input).rate(state).bias, descent, { absolute: 1e-9 }, activation);
  }
});

t.test("a given state may have biases that its experiment does not", async (t) => {
  // A linear student that has the teacher's weights is off by its bias.
  const state = { Q: [[1]], R: [[1]], bias: 3 };
  t.equal(generalizationError({ activation: "linear", K: 1 }, state), 4.5);
  t.match(onlineFlow({ activation: "linear", K: 1, eta: 1 }).rate(state), { Q: [[9]], bias: [0] });
  t.throws(() => generalizationError({ K: 1 }, { ...state, bias: [1, 2] }), /state.bias: must be one number/);
});

t.test("equal biases keep site symmetry, with the curve of the matrices", async (t) => {
  for (const [activation, K] of [
    ["erf", 5],
    ["relu", 2],
  ]) {
    const input = { activation, K, eta: 0.2, etaBias: 0.3, etaOutput: 0.1, noise: 0.2, teacherBias: 0.6, times: [3] };
    const [ours] = dynamics({ ...input, init: { R: 0.2, S: 0.05, Q: 0.6, C: 0.1, bias: -0.2 } }).points;
    const square = (on, off) => Array.from({ length: K }, (_, i) => new Array(K).fill(off).with(i, on));
    const [{ R, Q, bias, epsilon }] = dynamics({
      ...input,
      init: { R: square(0.2, 0.05), Q: square(0.6, 0.1), bias: -0.2 },
    }).points;
    near(t, [ours.R, ours.S, ...numbers({ ...ours, R: [] })], [R[0][0], R[0][1], Q[0][0], bias[0], epsilon], {
      absolute: 1e-7,
    });
  }
});

t.test("an odd unit's mirror image has the opposite bias", async (t) => {
  const endOf = (bias) => {
    const R = [
      [0.1, 0.1],
      [-0.1, -0.1],
    ];
    const init = { Q: diagonal(0.5, 0.5, -0.1), R, v: [1, -1], bias };
    return lastOf(dynamics({ K: 2, eta: 0.5, etaBias: 0.5, teacherBias: [1, -0.2], init, times: [3000] }).points);
  };
  const mirrored = endOf([0.3, -0.3]);
  t.equal(mirrored.bias[0], -mirrored.bias[1]);
  t.ok(mirrored.epsilon > 0.01, "mirror images stay on the plateau");
  t.ok(endOf([0.3, 0.3]).epsilon < 1e-10, "equal biases part them");
});

t.test("different fixed biases part students that are otherwise alike", async (t) => {
  const input = { K: 2, eta: 0.5, teacherBias: [0.5, -0.5], time: 2000 };
  const run = (bias) => dynamics({ ...input, init: { R: 0, S: 0, Q: 0.5, C: 0, bias } });
  t.ok(lastOf(run([0.5, -0.5]).points).epsilon < 1e-10);
  const alike = run(0);
  t.equal(alike.plateau.exit, null);
  near(t, numbers(alike.plateau), numbers(plateau({ K: 2, eta: 0.5, teacherBias: [0.5, -0.5] })), { absolute: 1e-6 });
  t.throws(() => plateau({ K: 2, init: { bias: [0.5, -0.5] } }), /init.bias gives the students different biases/);
});

t.test("opposite biases trap the students, or creep along a valley in which the weights rest", async (t) => {
  const init = { Q: diagonal(0.3, 0.2), R: diagonal(1e-6, 0), bias: [1, -1] };
  const run = (teacherBias, times) => dynamics({ K: 2, eta: 0.5, etaBias: 0.5, teacherBias, init, times });
  const trapped = run(0, [3000]).plateau;
  t.ok(trapped.escapeRate < 0 && !trapped.creeping);
  near(t, run(0, [1e6]).points[0].bias, trapped.bias, { absolute: 1e-6 });

  const { plateau: valley, points } = run(1, [300, 500, 1500]);
  t.ok(valley.creeping && valley.entry < 300 && valley.exit > 500);
  const [early, late] = points.map(({ R }) => R[0][0] - R[0][1]);
  near(t, Math.log(late / early) / 200, valley.escapeRate, { relative: 0.1 });

  // This valley leads to a saddle of the same height, whose escape rate is forty times smaller.
  const passing = dynamics({
    K: 2,
    eta: 0.5,
    etaBias: 0.5,
    teacherBias: 1,
    init: { bias: [1, -1] },
    time: 400,
  }).plateau;
  near(t, passing.escapeRate, valley.escapeRate, { relative: 0.2 });
});

t.test("biases that are only slow to learn make no plateau", async (t) => {
  const init = { Q: diagonal(1, 1), R: diagonal(1, 1) };
  t.same(dynamics({ K: 2, eta: 0.5, etaBias: 1e-3, teacherBias: [0.6, -0.3], init, time: 3e4 }).plateaus, []);
  // These students specialize at t = 600, and their ε_g crosses the plateau's height just as the run ends.
  const alike = { R: 1e-6, S: 0, Q: 0.5, C: 0, bias: 0.2 };
  for (const time of [990, 995, 1000, 1005, 1010])
    t.same(dynamics({ K: 2, eta: 0.5, etaBias: 1e-3, teacherBias: 0.5, init: alike, time }).plateaus, []);
});

t.test("erf's plateau with equal trained biases has the overlaps of that without any", async (t) => {
  // At small η, β = K R β* makes L_ia the same for every unit, which leaves the equations for R and Q unchanged.
  for (const K of [2, 1000]) {
    const { R, Q, bias } = plateau({ K, eta: 1, etaBias: 1, order: "small-eta", teacherBias: 0.7 });
    const want = 1 / Math.sqrt(K * (2 * K - 1));
    near(t, [R, Q, bias], [want, 1 / (2 * K - 1), 0.7 * K * want], { relative: 1e-7 });
  }
});

t.test("escape rates count the modes of the biases, as the dense Jacobian does", async (t) => {
  for (const [K, teacherBias] of [
    [5, 0.8],
    [3, [1, 0, -0.5]],
  ]) {
    const input = { K, eta: 0.2, etaBias: 2, teacherBias };
    const point = plateau(input);
    const square = (on, off) => Array.from({ length: K }, (_, i) => new Array(K).fill(off).with(i, on));
    const { Q, R } = "S" in point ? { Q: square(point.Q, point.C), R: square(point.R, point.S) } : point;
    const { nearest } = fixedPoints({ ...input, init: { Q, R, bias: point.bias } });
    t.equal(nearest.label, "plateau");
    near(t, point.escapeRate, nearest.escapeRate, { relative: 1e-5 });
  }
});

t.test("the final decay rate is that of a curve, also where the biases are the slowest to learn", async (t) => {
  for (const teacherBias of [0.5, [1, -0.3]]) {
    const input = { K: 2, eta: 0.5, etaBias: 0.02, teacherBias };
    const { decayRate } = learningRates(input).points[0];
    const init = {
      Q: diagonal(1, 1),
      R: diagonal(1, 1),
      bias: [teacherBias, 0.5]
        .flat()
        .slice(0, 2)
        .map((bias, i) => bias + 0.01 * i),
    };
    const [early, late] = dynamics({ ...input, init, times: [4 / decayRate, 6 / decayRate] }).points;
    near(t, Math.log(early.epsilon / late.epsilon), 2, { relative: 0.01 });
  }
  t.throws(() => learningRates({ K: 2, teacherBias: 0.5 }), /teacherBias: must be the student's biases/);
});

t.test("nothing grows at a ReLU unit that has no weights and a negative bias", async (t) => {
  const init = { Q: [[0]], R: [[0]], bias: -0.78 };
  for (const teacherBias of [0.5, 0.63, 0.7]) {
    const { plateau } = dynamics({ activation: "relu", K: 1, eta: 0.633, etaBias: 1, teacherBias, init, time: 100 });
    t.equal(plateau.escapeRate, 0);
  }
});

t.test("dead ReLU units are no fixed points, and a start that gives only biases lists the points", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.3, etaBias: 0.5, order: "small-eta", teacherBias: 0.5 };
  const { points, nearest } = fixedPoints({ ...input, init: { bias: 0.1 } });
  t.equal(nearest, null);
  t.same(
    points.filter(({ stable }) => stable).map(({ epsilon, bias }) => [epsilon < 1e-13, bias]),
    [[true, 0.5]],
  );
});

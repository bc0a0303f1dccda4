// Each number is found again from many output points, which the search for plateaus never sees.
import t from "tap";
import { leastBy, linspace, lowest } from "../../lib/arrays.js";
import { LONG, near } from "../../lib/testing.js";
import { parseExperiment } from "../experiment/schema.js";
import { buildModel } from "../model/model.js";
import { distance } from "./distance.js";
import { dynamics } from "./dynamics.js";
import { plateau } from "./plateau.js";

const modelOf = (input) => buildModel(parseExperiment(input));
const pointsAt = (input, times) => dynamics({ ...input, time: undefined, times }).points;

/** The slowest of 400 points between two times, by central differences of Σ (ΔR² + ΔQ² + Δv²)/K + (3 Δ ln ε_g)², with v merged into ReLU units. */
function slowestOf(input, from, to) {
  const points = pointsAt(input, linspace(from, to, 402));
  const merged = ({ R, Q, v }) => [
    R.map((row, i) => row.map((entry) => v[i] * entry)),
    Q.map((row, i) => row.map((entry, k) => v[i] * v[k] * entry)),
  ];
  const places = points.map(({ R, Q, v, epsilon }) => [
    ...(input.activation === "relu" ? merged({ R, Q, v }) : [R, Q, v])
      .flat(2)
      .map((entry) => entry / Math.sqrt(input.K)),
    3 * Math.log(epsilon),
  ]);
  const speed = (j) => Math.hypot(...places[j + 1].map((entry, i) => entry - places[j - 1][i]));
  const at = leastBy([...points.keys()].slice(1, -1), speed);
  if (at === 1 || at === 400) throw new Error("The minimum is not between these times.");
  return points[at];
}

t.test(
  "a drifting plateau has the output weights of the slowest point, and the first layer's rate there",
  async (t) => {
    const input = { activation: "relu", K: 2, M: 4, eta: 0.1, etaOutput: 0.1, seed: 2132, time: 200 };
    const { v, height, escapeRate } = dynamics(input).plateau;
    const slowest = slowestOf(input, 73, 77);
    near(t, [v, height], [(slowest.v[0] + slowest.v[1]) / 2, slowest.epsilon], { relative: 1e-5 });
    const held = plateau({ activation: "relu", K: 2, M: 4, eta: 0.1, init: { v } });
    near(t, [escapeRate, held.escapeRate], [0.0138314, 0.0138314], { relative: 1e-5 });
  },
);

t.test("a fast trade of norms for output weights does not hide a plateau", async (t) => {
  const input = { activation: "relu", K: 2, M: 6, eta: 0.5, etaOutput: 0.05, seed: 8232, N: 1e4, time: 400 };
  for (const weightDecay of [0, 1e-4]) {
    const [{ height, epsilon }] = dynamics({ ...input, weightDecay }).plateaus;
    near(t, height, epsilon, { relative: 0.005 });
  }
});

t.test("under a weak decay a stay ends at the next rest, as it does without any", async (t) => {
  const input = { activation: "relu", K: 3, M: 6, eta: 0.8, etaOutput: 0.8, order: "small-eta", seed: 5452, N: 100 };
  const [without, weak] = [0, 1e-4].map((weightDecay) => dynamics({ ...input, weightDecay, time: 1250 }).plateau.exit);
  near(t, weak, without, { relative: 0.02 });
});

t.test("a stay at a curve's own height is timed around the slowest point", async (t) => {
  const input = { K: 3, M: 2, eta: 0.2, etaOutput: 0.06, seed: 203, N: 1e6, time: 900 };
  const { entry, exit, epsilon } = dynamics(input).plateau;
  const height = slowestOf(input, 500, 508).epsilon;
  t.ok(height > 1.1 * epsilon);
  const errors = pointsAt(input, [entry, exit]).map((point) => point.epsilon);
  near(t, errors, [1.1 * height, 0.9 * height], { relative: 1e-5 });
});

t.test(
  "a stay within one band ends when R is halfway to where it is four e-folds later, whenever the curve ends",
  async (t) => {
    const input = { K: 2, M: 8, eta: 0.3 };
    const [saddle, ...longer] = [2e3, 2e4, 1e6].map((time) => dynamics({ ...input, time }).plateaus[0]);
    near(
      t,
      longer.map((each) => each.exit),
      [saddle.exit, saddle.exit],
      { relative: 1e-6 },
    );
    const { entry, escapeRate } = saddle;
    const model = modelOf(input);
    const gap = (point) => distance(model, point, saddle).learnt;
    const gaps = pointsAt(input, [...linspace(entry, saddle.exit, 1000), saddle.exit + 4 / escapeRate]).map(gap);
    near(t, gaps.at(-2), (lowest(gaps) + gaps.at(-1)) / 2, { relative: 1e-4 });
  },
);

t.test("a curve that ends soon after it has left keeps the plateau's height, and its exit once it rests", async (t) => {
  const [leaving, resting, long] = [750, 900, 2000].map((time) => dynamics({ K: 2, M: 8, eta: 0.3, time }).plateaus[0]);
  near(t, [leaving.height, resting.height], [long.height, long.height], { relative: 1e-5 });
  near(t, resting.exit, long.exit, { relative: 0.01 });
});

t.test("two stays at nearly one height meet where the state is as far from one point as from the other", async (t) => {
  const input = { activation: "relu", K: 2, M: 12, eta: 0.3, seed: 2520, N: 1e4, time: 1e4 };
  const [first, second] = dynamics(input).plateaus;
  near(t, second.entry, first.exit, { relative: 1e-6 });
  const [point] = pointsAt(input, [first.exit]);
  const model = modelOf(input);
  near(t, distance(model, point, first).whole, distance(model, point, second).whole, { relative: 1e-5 });
});

t.test(
  "under weight decay the escape rate is that of the curve, and not that of a fixed point far along the trade",
  async (t) => {
    const input = {
      activation: "relu",
      K: 3,
      M: 4,
      eta: 0.05,
      etaOutput: 0.0125,
      weightDecay: 1e-4,
      N: 1e9,
      time: 1500,
    };
    const [early, late] = pointsAt(input, [200, 300]).map(({ R }) => R[0][0] - R[0][1] - R[1][0] + R[1][1]);
    near(t, dynamics(input).plateau.escapeRate, Math.log(late / early) / 100, { relative: 0.02 });
  },
);

t.test("a later rest is not put down to the symmetric saddle that the curve has left", LONG, async (t) => {
  const input = { activation: "relu", K: 2, M: 12, eta: 0.2, seed: 4886, N: 1e9, time: 15000 };
  const { plateaus } = dynamics(input);
  t.equal(plateaus.length, 2);
  for (const { entry, exit, epsilon } of plateaus)
    near(t, pointsAt(input, [(entry + exit) / 2])[0].epsilon, epsilon, { relative: 0.01 });
});

import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { dynamics } from "./dynamics.js";
import { fixedPoints } from "./fixed-points.js";
import { plateau } from "./plateau.js";

const errors = (input, times) => dynamics({ ...input, time: undefined, times }).points.map(({ epsilon }) => epsilon);

t.test("the stay is timed between the output points, where ε_g is 10% from ε_pl", async (t) => {
  for (const input of [
    { K: 3, eta: 0.5, init: { R: 1e-4, S: 0, Q: 0.5, C: 0 } },
    { K: 2, eta: 0.5, activation: "relu" },
  ]) {
    const { entry, exit, length, epsilon } = dynamics({ ...input, times: [2000] }).plateau;
    near(t, errors(input, [entry, exit]), [1.1 * epsilon, 0.9 * epsilon], { relative: 1e-5 });
    near(t, epsilon, plateau(input).epsilon, { relative: 1e-9 });
    t.equal(length, exit - entry);
  }
});

t.test("the plateau is the fixed point that the curve rests by, and not the one that attracts", async (t) => {
  const input = { K: 2, eta: 1.5, init: { R: 1e-7, S: 0, Q: 0.5, C: 0.4999999999 }, time: 150 };
  const { epsilon, Q, C, entry, exit } = dynamics(input).plateau;
  near(t, errors(input, [30, 60]), [epsilon, epsilon], { relative: 1e-4 });
  t.ok(Q === C && entry < 10 && exit > 90);
});

t.test("a curve that only crosses the plateau's height has none, wherever it ends", async (t) => {
  const input = { K: 2, eta: 1, init: { R: 0.5, S: 0, Q: 0.5, C: 0 } };
  for (const time of [3, 3.4, 4, 10, 50, 500])
    t.strictSame(dynamics({ ...input, time }).plateaus, [], `to t = ${time}`);
});

t.test("a first drop through the plateau's height is not the stay", async (t) => {
  t.ok(dynamics({ K: 3, eta: 1.8, N: 1e6, time: 600 }).plateau.length > 100);
  const input = { K: 4, eta: 1.5, time: 5000 };
  const { entry, exit, height } = dynamics(input).plateau;
  t.ok(entry > 20 && exit > 300);
  for (const epsilon of errors(input, linspace(entry, exit, 9))) near(t, epsilon, height, { relative: 0.101 });
});

t.test("where learning ends is no plateau", async (t) => {
  const settled = { K: 2, eta: 0.5, noise: 0.3, init: { R: 0.6, S: 0, Q: 0.5, C: 0 }, time: 1e4 };
  t.equal(dynamics(settled).plateau, null);
  t.equal(dynamics({ K: 1, M: 2, eta: 0.5, time: 1e4 }).plateau, null);
  const [first, ...others] = dynamics({ K: 2, M: 4, eta: 0.5, time: 1e4 }).plateaus;
  t.ok(first.exit < 300 && others.length === 0, "even at nearly the plateau's height");
});

t.test("each plateau of a curve comes with its own fixed point, as the dense Jacobian finds it", async (t) => {
  for (const [input, count] of [
    [{ K: 8, eta: 0.25 }, 2],
    [{ K: 3, eta: 0.3, T: [1, 2, 3] }, 1],
  ]) {
    const { plateaus } = dynamics({ ...input, time: 4000 });
    t.equal(plateaus.length, count);
    const { Q, R, epsilon, escapeRate, entry, exit } = plateaus.at(-1);
    const { nearest } = fixedPoints({ ...input, init: { Q, R } });
    near(t, [Q, R].flat(2), [nearest.Q, nearest.R].flat(2), { absolute: 1e-7 });
    near(t, escapeRate, nearest.escapeRate, { relative: 1e-3 });
    for (const error of errors(input, linspace(entry, exit, 9))) near(t, error, epsilon, { relative: 0.101 });
  }
});

t.test("a curve says that it is stuck only if it is", async (t) => {
  const notes = (input, R, time) => dynamics({ ...input, init: { R, S: 0, Q: 0.5, C: 0 }, time }).notes;
  t.strictSame(notes({ K: 4, M: 2, eta: 0.1 }, 0.01, 3000), [], "two idle students are alike, and it converges");
  t.strictSame(notes({ K: 3, eta: 0.5 }, 1e-30, 500), [], "it will leave later");
  t.strictSame(notes({ K: 1e4, eta: 1e-5 }, 1e-30, 1e10), [], "also at large K");
  t.match(notes({ K: 3, eta: 0.3, activation: "relu" }, -0.01, 1000), [/ends at a saddle/], "anti-specialized");
  t.match(notes({ K: 20, eta: 0.2 }, 0.01, 1e4), [/plateau that is stable/]);
});

t.test("at large K the plateau is the point with R = S, and not the anti-specialized one beside it", async (t) => {
  for (const K of [100, 1000]) {
    const { R, S } = dynamics({
      K,
      eta: 1,
      order: "small-eta",
      time: 200 * K,
      init: { R: 1e-5, S: 0, Q: 0.5, C: 0 },
    }).plateau;
    near(t, [R, S], [1, 1].fill(1 / Math.sqrt(K * (2 * K - 1))), { relative: 1e-8 });
  }
});

t.test("flat parts by drifting, weightless, marginal and barely stable points are plateaus", async (t) => {
  for (const [input, from, to] of [
    [
      { activation: "relu", K: 2, eta: 0.05, etaOutput: 0.05, time: 2000, init: { R: 1e-8, S: 0, Q: 0.5, C: 0 } },
      200,
      1200,
    ],
    [{ activation: "relu", K: 3, eta: 0.05, etaOutput: 0.05, time: 1500, N: 1e6 }, 100, 500],
    [
      { activation: "linear", K: 2, eta: 0.1, etaOutput: 0.1, time: 400, init: { R: 0, S: 0, Q: 1e-8, C: 0, v: 1e-4 } },
      1,
      40,
    ],
    [{ K: 2, M: 3, eta: 0.3, etaOutput: 0.3, time: 60, init: { R: 1e-7, S: 0, Q: 1e-8, C: 0, v: 1e-4 } }, 1, 20],
    [
      {
        activation: "x^3 - 3x",
        K: 1,
        eta: 1,
        order: "small-eta",
        spherical: true,
        time: 8,
        init: { R: 0.05, S: 0, Q: 1, C: 0 },
      },
      0.1,
      0.8,
    ],
    [{ K: 10, eta: 0.3944, time: 3e4 }, 50, 1500],
  ]) {
    const [{ entry, exit, epsilon }] = dynamics(input).plateaus;
    t.ok(entry < from && exit > to, JSON.stringify(input));
    near(t, errors(input, [from, to]), [epsilon, epsilon], { relative: 0.1 });
  }
});

t.test("a curve that is converging beside a saddle has no plateau there, whenever it ends", async (t) => {
  for (const time of [1000, 2000, 3000, 6000]) {
    t.equal(dynamics({ K: 2, M: 4, eta: 0.5, time }).plateaus.length, 1);
    t.equal(dynamics({ K: 4, M: 2, eta: 0.5, etaOutput: 0.5, noise: 0.1, time }).plateaus.length, 1);
  }
});

t.test("a small student leaves the plateau for a minimum at nearly its height", async (t) => {
  for (const input of [
    { K: 2, M: 8, eta: 0.3 },
    { K: 3, M: 10, eta: 0.3 },
    { K: 2, M: 16, eta: 0.1 },
  ]) {
    const {
      plateau: { exit, R, height, epsilon },
      points,
    } = dynamics({ ...input, times: [1e6] });
    near(t, height, epsilon, { relative: 0.02 });
    const [atExit] = dynamics({ ...input, times: [exit] }).points;
    const away = (point) => Math.max(...point.R.flat().map((overlap) => Math.abs(overlap - R)));
    near(t, away(atExit) / away(points[0]), 0.6, { absolute: 0.25 }, JSON.stringify(input));
  }
  const stillLeaving = { K: 200, eta: 0.002, init: { R: 0.001, S: 0, Q: 0.5, C: 0 } };
  const { exit } = dynamics({ ...stillLeaving, time: 3e6 }).plateau;
  t.equal(dynamics({ ...stillLeaving, time: 0.9999 * exit }).plateau.exit, null);
});

t.test("identical ReLU students of a graded teacher rest where they part at once", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, T: [1, 2], time: 300, init: { R: 0.1, S: 0.1, Q: 0.5, C: 0.5 } };
  const { Q, escapeRate } = dynamics(input).plateau;
  t.strictSame([Q[0][1], escapeRate], [Q[0][0], Number.POSITIVE_INFINITY]);
});

t.test("a curve that ends just inside a plateau's band is on it, wherever the solver's steps fall", async (t) => {
  const input = { K: 3, eta: 0.5, scaling: "sqrt", seed: 4 };
  // A longer run stays there, and entered at t = 191.69.
  const { entry } = dynamics({ ...input, time: 2000 }).plateau;
  for (const time of [225, 232, 240, 248])
    near(t, dynamics({ ...input, time }).plateau?.entry, entry, { relative: 1e-6 });
});

t.test("a saddle that a curve passes at a distance is found, wherever the solver's steps fall", async (t) => {
  for (const input of [
    { K: 4, eta: 0.5, etaOutput: 0.25, seed: 141, time: 600 },
    { K: 4, M: 5, eta: 0.25, seed: 93, time: 4800 },
  ]) {
    const curves = [0.3, 1, 2].map((looseness) => dynamics(input, { looseness }));
    const { Q, R, v, epsilon, entry, exit } = curves[0].plateaus.at(-1);
    for (const { plateaus } of curves) near(t, plateaus.at(-1).epsilon, epsilon, { relative: 1e-6 });
    t.ok(curves[0].plateaus.length > 1 && fixedPoints({ ...input, init: { Q, R, v } }).nearest.escapeRate > 0);
    for (const error of errors(input, linspace(entry, exit, 5))) near(t, error, epsilon, { relative: 0.101 });
  }
});

t.test("a stay that barely meets the conditions does so at every tolerance, or at none", async (t) => {
  // Among these end times the curve's stay begins to count.
  const input = { K: 2, M: 3, eta: 0.2, seed: 1 };
  const counts = (looseness) =>
    linspace(20, 900, 45).map((time) => dynamics({ ...input, time, points: 2 }, { looseness }).plateaus.length);
  const usual = counts(1);
  t.ok(new Set(usual).size > 1);
  t.same(counts(0.1), usual);
  const [height, finer] = [1, 0.1].map((looseness) => dynamics({ ...input, time: 900 }, { looseness }).plateau.height);
  near(t, height, finer, { relative: 1e-6 }, "the slowest point is the same");
});

t.test("the rounding of ε_g at a million units is not sampled without end", async (t) => {
  const { curve, epsilon } = plateau({ K: 1e6, order: "small-eta" });
  near(t, curve.plateau.epsilon, epsilon, { relative: 1e-6 });
});

t.test("under weight decay, ReLU students rest while their trained output weights creep", async (t) => {
  for (const order of ["full", "small-eta"]) {
    const input = { activation: "relu", K: 2, eta: 0.115, etaOutput: 0.025, weightDecay: 8e-5, order, N: 1e8 };
    const { plateau: found, points } = dynamics({ ...input, times: [150, 250, 1000] });
    t.ok(found.creeping && found.entry < 100 && found.exit > 350);
    const [early, late] = points.map(({ R }) => R[0][0] - R[0][1] - R[1][0] + R[1][1]);
    near(t, Math.log(late / early) / 100, found.escapeRate, { relative: 0.05 });
    near(t, points[0].epsilon, found.epsilon, { relative: 0.01 });
  }
});

t.test("a long flat part without a saddle gets a note, and a plain decay gets none", async (t) => {
  const Q = [0.5, 0.25, 0.25, 0.5].map((norm, i) => [0, 1, 2, 3].map((k) => (k === i ? norm : 0)));
  const R = Q.map((row) => row.map((entry) => entry * 1e-3));
  const input = { K: 4, eta: 0.03, scaling: "sqrt", spherical: true, init: { Q, R } };
  const { plateaus, notes } = dynamics({ ...input, time: 9e4 });
  t.same(plateaus, []);
  const [, level, ...times] = notes[0].match(/^ε_g stays near (\S+) from t = (\S+) to (\S+)\. /).map(Number);
  near(t, errors(input, times), [1.1 * level, 0.9 * level], { relative: 0.01 });
  t.same(dynamics({ K: 1, eta: 0.5, time: 100, init: { R: 0.1, S: 0, Q: 1, C: 0 } }).notes, []);
});

t.test(
  "a numerical activation's curve rests by alike students, though identical ones have a point nearby",
  async (t) => {
    const input = { K: 2, M: 4, eta: 0.3, T: { diagonal: 2, offDiagonal: 0.3 } };
    const { curve } = plateau({ ...input, activation: "erf(x/sqrt(2))" });
    near(t, curve.plateau.escapeRate, plateau(input).escapeRate, { relative: 1e-5 });
  },
);

t.test("so does a curve whose students are much further apart than at that point", async (t) => {
  const input = { K: 2, M: 4, eta: 0.3, etaOutput: 0.3 };
  near(t, dynamics({ ...input, time: 333 }).plateau.escapeRate, plateau(input).escapeRate, { relative: 1e-5 });
});

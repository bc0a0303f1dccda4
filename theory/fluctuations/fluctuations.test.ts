import t from "tap";
import { dot } from "../../lib/arrays.js";
import { linearStep } from "../../lib/ode/linear-step.js";
import { LONG, near } from "../../lib/testing.js";
import { plateau as plateauWith } from "../online/plateau.js";
import { fluctuations } from "./fluctuations.js";
import { predictRuns } from "./predict.js";
import { nextRound } from "./refine.js";
import { expectedStay } from "./stay.js";
import { createStride } from "./stride.js";

const plateau = (input) => plateauWith(input, expectedStay);
const symmetric = { R: 0, S: 0, Q: 0.5, C: 0 };
const headStart = { ...symmetric, R: 0.25 };
const relu = { activation: "relu", K: 2, eta: 0.5 };

t.test("a linear step of any length is that of an Ornstein–Uhlenbeck process", async (t) => {
  for (const h of [0.01, 3, 1e4]) {
    const { Phi, Psi, W } = linearStep(Float64Array.of(-2), Float64Array.of(3), h);
    const decay = Math.exp(-2 * h);
    near(t, [Phi[0], Psi[0], W[0]], [decay, (1 - decay) / 2, (3 * (1 - decay ** 2)) / 4], { absolute: 1e-4 });
  }
});

t.test("spreads are those of an independent solution of dV/dt = AV + VAᵀ + D", async (t) => {
  const { points } = fluctuations({ K: 2, eta: 1, init: headStart, N: 1e6, times: [5, 30, 60] });
  const found = points.flatMap(({ epsilonStd, RStd }) => [epsilonStd, ...RStd[0]]);
  const expected = [2.206e-5, 1.858e-4, 2.024e-4, 1.2367e-5, 2.313e-4, 2.067e-4, 2.382e-6, 1.088e-4, 7.58e-5];
  near(t, found, expected, { relative: 0.015 });
});

// E = 2ε_g = |w − w*|²/N relaxes to ησ²/(2 − η) at the rate 2η − η². With u ~ N(0, E) and e = u + ζ, a step changes it by
// (η²e² − 2ηeu)/N, whose variance is D.
t.test("one linear unit has the exact spread at its noise floor", async (t) => {
  const [eta, noise, N] = [0.5, 0.4, 1e6];
  const E = (eta * noise ** 2) / (2 - eta);
  const D =
    2 * E ** 2 * (2 * eta - eta ** 2) ** 2 + 4 * E * noise ** 2 * (eta - eta ** 2) ** 2 + 2 * (eta * noise) ** 4;
  const expected = Math.sqrt(D / (2 * (2 * eta - eta ** 2)) / N) / 2;
  const input = { activation: "linear", K: 1, eta, noise, N, init: { R: 0.9, S: 0, Q: 1, C: 0 }, times: [10] };
  near(t, predictRuns(input).points[0].epsilonStd, expected, { relative: 0.01 }, "Gaussian");
  near(
    t,
    predictRuns(input, { allPaths: true, paths: 1000 }).points[0].epsilonStd,
    expected,
    { relative: 0.08 },
    "paths",
  );
});

t.test("at small η the spread of ε_g fades on the plateau, where its gradient vanishes", async (t) => {
  const init = { R: 0.407, S: 0.407, Q: 0.3345, C: 0.3322 };
  const { points } = fluctuations({ K: 2, eta: 0.01, N: 200, init, times: [75, 150] });
  // From 1,000 runs of simulate, with a standard error of 2%.
  near(
    t,
    points.map(({ epsilonStd }) => epsilonStd),
    [1.96e-5, 1.11e-5],
    { relative: 0.07 },
  );
});

// Near its noise floor, the ε_g of one linear unit forgets a deviation at the rate 2η − η².
t.test("paths drawn backwards have the correlation between two times", async (t) => {
  const input = { activation: "linear", K: 1, eta: 0.5, noise: 0.4, N: 1e6, init: { R: 1, S: 0, Q: 1, C: 0 } };
  const { paths, names, points } = predictRuns({ ...input, times: [6, 7] }, { sample: { most: 2048, seconds: 1 } });
  const scores = (j) => paths.map((path) => (path[j * names.length] - points[j].epsilon) / points[j].epsilonStd);
  near(t, dot(scores(0), scores(1)) / paths.length, Math.exp(-0.75), { absolute: 0.06 });
});

t.test("a stride is of third order, and stable however stiff the flow", async (t) => {
  for (const fastest of [5, 1000]) {
    // y_0 grows, and y_1 is held at y_0² by a fast mode.
    const flow = ([u, w], out) => out.set([0.4 * u, 0.8 * u * u - fastest * (w - u * u)]);
    const y = Float64Array.of(1, 1);
    for (let time = 0; time < 5; time++) createStride(2)(flow, y, { time, h: 1, fastest }, () => new Float64Array(2));
    near(t, [...y], [Math.exp(2), Math.exp(4)], { relative: 0.015 });
  }
});

t.test("strides with their fast modes have the Gaussian spread, where that is exact", async (t) => {
  // On the plateau the fast modes make nearly all of the spread of ε_g, so few paths do.
  const input = { K: 3, eta: 0.7, N: 1e9, init: symmetric, times: [53, 70] };
  const [exact, strided] = [{}, { allPaths: true, paths: 160 }].map((how) => predictRuns(input, how).points);
  const spreads = (points) => points.map(({ epsilonStd }) => epsilonStd);
  near(t, spreads(strided), spreads(exact), { relative: 0.04 });
  t.ok(strided.every(({ epsilonStd, epsilonStdError }) => epsilonStdError < 0.025 * epsilonStd));
});

t.test("the first path's steps are as stable as the others'", async (t) => {
  const input = { K: 2, eta: 0.5, N: 1000, init: symmetric, times: [100] };
  const { paths } = predictRuns(input, { paths: 10, sample: { most: 10, seconds: 1 } });
  near(t, paths[0][0], paths[1][0], { relative: 0.08 });
});

t.test("a result says whether its spreads meet 2%, also after its last path has escaped", async (t) => {
  const input = { K: 2, eta: 1.2, noise: 0.1, N: 1e4, init: symmetric, points: 11 };
  t.has(fluctuations({ ...input, time: 1 }), { isAccurate: true, notes: [] });
  const { isAccurate, notes, escape: crossing } = fluctuations({ ...input, time: 240 }, { paths: 64 });
  t.same([isAccurate, crossing.share], [false, 1]);
  t.match(notes[0], /^With 64 sample paths, the spread of ε_g misses 2%.* to 240, where a few rare runs/);
});

t.test("by default, paths are drawn until the spreads meet 2% through the escape", LONG, async (t) => {
  const fractions = [];
  const input = { K: 4, eta: 0.5, N: 1e4, time: 600, points: 16 };
  const { points, escape: crossing, isMatched } = fluctuations(input, { onProgress: (done) => fractions.push(done) });
  t.ok(fractions.length && isMatched, "the first round is not enough");
  for (const { time, epsilonStd, epsilonStdError, overlapStdRelativeError } of points)
    if (time <= crossing.high) t.ok(Math.max(epsilonStdError / epsilonStd, overlapStdRelativeError) <= 0.02, `${time}`);
  near(t, points.at(-1).R[0][0], 1, { absolute: 0.03 }, "the paths of all rounds are matched");
});

t.test("the accuracy sets the number of paths, and what the result is held to", async (t) => {
  const input = { ...relu, N: 500, time: 55, points: 12 };
  const { isAccurate, paths, experiment } = fluctuations({ ...input, accuracy: 0.1 });
  t.ok(isAccurate && paths < 2000, "the wide start of a small N is not taken for an escape");
  t.equal(experiment.accuracy, 0.1);
  t.equal(fluctuations(experiment, { paths: 10 }).experiment.accuracy, 0.1, "given paths are judged by it too");
  t.throws(() => fluctuations({ ...input, accuracy: 0.005 }), /accuracy: must be at least 0.01/);
});

t.test("enough paths do not make a spread accurate that the diffusion itself misses", async (t) => {
  const input = { activation: "abs(x)", K: 3, eta: 0.2, N: 200, init: symmetric, times: [6], accuracy: 0.04 };
  const { points, isAccurate, notes } = fluctuations(input, { paths: 1000 });
  // 10,000 simulated runs gave 0.0162.
  near(t, points.at(-1).epsilonStd, 1.057 * 0.0162, { relative: 0.06 });
  t.same([isAccurate, notes.length], [false, 1]);
  t.match(notes[0], /too large by up to 5.7%.* N ≥ 400/);
});

t.test("more paths are drawn only for an accuracy that is in reach", async (t) => {
  const roundFor = (epsilonStdError, overlapStdRelativeError, most) => {
    const point = { time: 1, epsilon: 1, epsilonStd: 1, epsilonStdError, overlapStdRelativeError };
    const points = [point, { ...point, time: 3, epsilonStdError: 0.5 }];
    return nextRound({ points, paths: Array(1000), escapeTimes: [2] }, 0, 0.02, most);
  };
  t.equal(roundFor(0.019, 0.019, 1e4), undefined, "what follows the escape does not count");
  t.same(roundFor(0.01, 0.04, 1e4), { count: 4000, aim: 4600 });
  t.same(roundFor(0.04, 0.2, 1e4), { count: 4000, aim: 4600 }, "ε_g alone");
  t.equal(roundFor(0.04, 0.04, 3000), undefined);
});

t.test("a share of runs that has not crossed gives no quantile", async (t) => {
  const input = { ...relu, N: 1e4, init: symmetric, level: 0.04, time: 65, points: 2 };
  const { low, median, high, share } = fluctuations(input, { paths: 256 }).escape;
  // From simulation: 51.6, 60.8 and 78.7.
  near(t, [low, median], [51.6, 60.8], { relative: 0.04 });
  t.equal(high, null);
  t.ok(share > 0.5 && share < 0.9);
  t.has(fluctuations({ ...input, time: 10 }).escape, { low: null, median: null, high: null, share: 0 });
});

t.test("paths have the noise floor of ReLU, where its η² term is far from linear", async (t) => {
  const input = { ...relu, noise: 0.1, N: 2000, init: { R: 1, S: 0, Q: 1, C: 0 }, times: [8] };
  const [{ epsilon, epsilonStd }] = fluctuations(input, { paths: 48 }).points;
  // From 1,000 runs of simulate.
  near(t, epsilon, 1.866e-3, { relative: 0.015 });
  near(t, epsilonStd, 5.16e-5, { relative: 0.3 });
});

t.test("identical students never part, so they never escape", async (t) => {
  const input = { ...relu, N: 200, init: { ...symmetric, C: 0.5 }, level: 0.04, times: [70] };
  const [{ Q, QStd }] = predictRuns(input, { allPaths: true, paths: 10 }).points;
  t.same([Q[0][1], QStd[0][1]], [Q[0][0], QStd[0][0]]);
  t.equal(fluctuations(input, { paths: 10 }).escape.share, 0);
});

t.test("a level above the start is crossed upwards", async (t) => {
  const atTeacher = { R: 1, S: 0, Q: 1, C: 0 };
  const { points, escape: crossing } = fluctuations({
    K: 1,
    eta: 0.5,
    drift: 0.05,
    N: 1e6,
    init: atTeacher,
    level: 0.01,
    time: 2,
  });
  near(t, crossing.median, points.find(({ epsilonLimit }) => epsilonLimit > 0.01).time, { absolute: 0.011 });
});

t.test("a seed repeats the paths, and a small N is named", async (t) => {
  const [first, again, other] = [1, 1, 2].map((seed) =>
    fluctuations({ K: 2, eta: 1, N: 20, times: [3], seed }, { paths: 16 }),
  );
  t.same(first.points, again.points);
  t.notSame(first.points, other.points);
  t.match(first.notes.join(), /N = 20 is too small for the theory/);
});

t.test("what the theory does not cover is refused by name", async (t) => {
  const input = { K: 2, eta: 1, N: 1000, time: 1 };
  t.throws(() => fluctuations({ ...input, N: undefined }), /^N: is required/);
  t.throws(() => fluctuations({ ...input, alpha: 2 }), /^alpha:/);
  t.throws(() => fluctuations({ ...input, order: "small-eta" }), /^order:/);
  t.throws(() => fluctuations({ ...input, K: 60 }), /^K: the state has/);
  t.throws(() => fluctuations({ ...input, ...relu, init: { Q: 1e-6 } }), /^init: at N = 1000, single steps/);
  t.throws(() => fluctuations(input, { paths: 2 }), /^paths:/);
});

t.test("the stay on the plateau is that of simulated runs, or is not given", async (t) => {
  // The 10%, 50% and 90% quantiles of plateau.to − plateau.from in 1,500 runs of simulate are 6.9, 14.7 and 32.7.
  const { predictedLength, predictedLengthHigh } = plateau({ ...relu, N: 100 });
  near(t, [predictedLength, predictedLengthHigh], [14.7, 32.7], { relative: 0.08 });
  // The median of plateau.length from dynamics at small η, over 150 random starts.
  near(t, plateau({ K: 2, N: 1000 }).predictedLength, 45.5, { relative: 0.05 }, "without eta");
  // From 32 paths with short steps and the η² term in full.
  near(t, plateau({ K: 8, eta: 0.2, N: 1e5 }).predictedLength, 1782, { relative: 0.03 }, "many units");
  for (const input of [{ K: 100 }, { ...relu, K: 1000, eta: 1e-4 }]) {
    const result = plateau({ ...input, N: 1e6 });
    t.equal(result.predictedLength, undefined);
    t.equal(result.lengthPerDecade, Math.LN10 / (2 * result.escapeRate));
    t.match(result.notes.join(), /The stay at N = 1000000 is not given/);
  }
});

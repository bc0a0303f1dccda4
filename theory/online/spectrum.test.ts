import t from "tap";
import { lastOf, maxAbs, sum, tabulate } from "../../lib/arrays.js";
import { eigenvalues } from "../../lib/eigenvalues.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { generalizationError } from "../model/given-state.js";
import { buildModel } from "../model/model.js";
import { expandOverlaps } from "../model/overlaps.js";
import { dynamics, type SymmetricPoint } from "./dynamics.js";
import { fixedPoints } from "./fixed-points.js";
import { generalChart } from "./general-chart.js";
import { jacobianAt } from "./jacobian.js";
import { plateau } from "./plateau.js";
import { learningRates } from "./rates.js";

const near = (ours: number, theirs: number, tolerance: number, name: string): boolean =>
  t.ok(Math.abs(ours / theirs - 1) < tolerance, `${name}: ${ours} against ${theirs}`);

const two = { values: [1.7, 0.3] };
/** `count` eigenvalues from 1 down to 1/ratio. */
const geometric = (count: number, ratio: number) => ({ values: tabulate(count, (j) => ratio ** (-j / (count - 1))) });
const init = { R: 0.01, S: 0, Q: 0.5, C: 0 };
const asMatrices = ({ R, S, Q, C }: typeof init) => ({
  R: [
    [R, S],
    [S, R],
  ],
  Q: [
    [Q, C],
    [C, Q],
  ],
});
const finalError = (input: ExperimentInput): number => lastOf(dynamics({ points: 2, ...input }).points).epsilon;

t.test("a curve under two eigenvalues has the values of an independent integrator", async () => {
  const Q = [
    [0.450153, -0.02857],
    [-0.02857, 0.468632],
  ];
  const R = [
    [0.070256, -0.014964],
    [0.058992, 0.044531],
  ];
  const [early, late] = dynamics({ K: 2, eta: 0.6, spectrum: two, init: { Q, R }, times: [10, 300] }).points;
  near(early.epsilon, 0.0238743094044, 1e-8, "ε_g(10)");
  near(late.epsilon, 0.000127011331986, 1e-7, "ε_g(300)");
  near(late.Q[0][1], 0.0564870840704, 1e-8, "the plain Q_12");
});

t.test("one eigenvalue is isotropic input with T, Q, R and η rescaled", async () => {
  const rule = { K: 2, noise: 0.1, weightDecay: 0.002, etaOutput: 0.2 };
  for (const lambda of [3, 1e-6]) {
    const ours = {
      ...rule,
      eta: 0.5 / lambda,
      spectrum: { values: [lambda] },
      T: { diagonal: 1 / lambda, offDiagonal: 0 },
    };
    const start = { ...init, R: init.R / lambda, Q: init.Q / lambda };
    near(
      finalError({ ...ours, init: start, time: 200 }),
      finalError({ ...rule, eta: 0.5, init, time: 200 }),
      1e-7,
      "ε_g",
    );
    near(plateau(ours).escapeRate, plateau({ ...rule, eta: 0.5 }).escapeRate, 1e-7, "the escape rate");
  }
});

t.test("splitting an eigenvalue changes nothing", async (t) => {
  const rule = { K: 2, eta: 0.5, spherical: true, drift: 0.001, init, time: 100, points: 3 };
  const split = (gap: number) => ({ values: [1.7, 0.3, 1.7 + gap, 0.3 + gap], fractions: [0.25, 0.25, 0.25, 0.25] });
  t.strictSame(dynamics({ ...rule, spectrum: split(0) }).points, dynamics({ ...rule, spectrum: two }).points);
  // Values that differ are not merged, and four parts take the coupled solvers.
  near(finalError({ ...rule, spectrum: split(1e-9) }), finalError({ ...rule, spectrum: two }), 1e-7, "ε_g");
  near(
    plateau({ ...rule, spectrum: split(1e-9) }).escapeRate,
    plateau({ ...rule, spectrum: two }).escapeRate,
    1e-7,
    "rate",
  );
});

t.test("numbers and matrices give one curve, down to an asymmetry of 1e-12", async (t) => {
  const spectrum = { values: [3, 1, 0.2, 1e-6, 0] };
  const tiny = { ...init, R: 1e-12 };
  const rules = [{}, { spherical: true, drift: 1e-4 }, { activation: "relu", weightDecay: 1e-3, batch: 2 }];
  for (const rule of rules) {
    const setting = { K: 2, eta: 0.5, spectrum, ...rule };
    const { epsilon, escapeRate } = plateau(setting);
    const run = { ...setting, time: 32 / escapeRate };
    near(finalError({ ...run, init: asMatrices(tiny) }), finalError({ ...run, init: tiny }), 2e-6, "ε_g");
    t.ok(finalError({ ...run, init: tiny }) < 0.7 * epsilon, "it has left the plateau");
  }
  const { R, S } = lastOf(
    dynamics({ K: 1e4, eta: 1e-4, spectrum, init: { ...init, R: 0 }, time: 1e9 }).points,
  ) as SymmetricPoint;
  t.equal(R, S, "an exactly symmetric start stays so");
});

t.test("the stiff solver's work does not grow with the number of eigenvalues", async (t) => {
  const [few, many] = [8, 64].map(
    (count) =>
      dynamics({ K: 2, eta: 1, spectrum: geometric(count, 1e6), init, time: 1e7, points: 2 }, { looseness: 1e3 })
        .statistics,
  );
  t.ok(many.evaluations < 1.5 * few.evaluations, `${many.evaluations} evaluations against ${few.evaluations}`);
});

t.test("the sphere holds the plain norm, and the points give their own ε_g", async (t) => {
  const run = {
    K: 2,
    eta: 0.5,
    spectrum: geometric(5, 100),
    spherical: true,
    init: asMatrices(init),
    time: 50,
    points: 3,
  };
  const { points } = dynamics(run);
  const { weighted, parts = [], ...last } = lastOf(points);
  near(last.Q[0][0], init.Q, 1e-9, "Q_11");
  near(sum(parts.map(({ R }) => R[0][1])), last.R[0][1], 1e-13, "the sum of the parts");
  t.equal(points[1].parts, undefined, "earlier points are brief");
  for (const point of [...points, { ...last, parts }])
    near(generalizationError(run, point), point.epsilon, 1e-11, "ε_g");
  t.throws(() => generalizationError(run, { ...last, parts: parts.slice(1) }), /state.parts: must list/);
});

t.test("a run goes on from the parts of its last point, and from nothing less", async (t) => {
  for (const start of [init, asMatrices(init)]) {
    const run = { K: 2, eta: 0.5, spectrum: geometric(4, 100), time: 50, points: 3 };
    const [, middle, last] = dynamics({ ...run, init: start }).points.map(({ time, epsilon, ...state }) => state);
    near(finalError({ ...run, init: last }), finalError({ ...run, init: start, time: 100 }), 1e-7, "ε_g");
    t.throws(() => dynamics({ ...run, init: middle }), /init.parts: is needed/);
    t.throws(() => fixedPoints({ ...run, init: last }), /init.parts: is taken by dynamics alone/);
  }
});

t.test("a curve on the sphere has the plateau that it rests on", async () => {
  const run = { K: 3, eta: 0.3, spectrum: { values: [2, 0.5] }, spherical: true, batch: 2, noise: 0.2 };
  const found = dynamics({ ...run, init: { R: 0.01, S: 0.01, Q: 1, C: 0 }, times: [2e4] }).plateau;
  near(Number(found?.epsilon), plateau(run).epsilon, 1e-8, "ε_pl");
  // Here the slow parts are still far from their rest when the curve leaves.
  for (const spectrum of [{ exponent: 1, count: 12 }, { values: [2, 1, 0] }]) {
    const broad = { K: 3, eta: 0.3, spherical: true, spectrum };
    const curve = dynamics({ ...broad, init: { R: 1e-9, S: 0, Q: 1, C: 0 }, times: [2500] }, { looseness: 1e3 });
    near(Number(curve.plateau?.epsilon), plateau(broad).epsilon, 1e-6, "ε_pl");
  }
});

t.test("on the sphere, tiny eigenvalues take up the norm, and the fields rest as free students do", async () => {
  const { epsilon, weighted } = plateau({ K: 3, spherical: true, spectrum: { exponent: 8, count: 16 } });
  const free = plateau({ K: 3 });
  near(epsilon, free.epsilon, 1e-5, "ε_pl");
  near(Number(weighted?.Q), free.Q, 1e-5, "the fields' Q");
});

t.test("an asymmetry on the plateau grows at its escape rate", async () => {
  const run = { K: 3, eta: 0.5, spectrum: { exponent: 1, count: 50 }, weightDecay: 0.002 };
  const points = dynamics({ ...run, init: { ...init, R: 1e-70 }, times: [1750, 1760] }).points as SymmetricPoint[];
  const [before, after] = points.map(({ R, S }) => R - S);
  near(points[0].epsilon, plateau(run).epsilon, 1e-5, "ε_pl");
  near(Math.log(after / before) / 10, plateau(run).escapeRate, 1e-3, "the rate");
});

t.test("each fixed point has the fastest rate of the dense Jacobian of all parts", async (t) => {
  for (const rule of [{ weightDecay: 0.002 }, { spherical: true }]) {
    const run = { K: 2, eta: 0.5, spectrum: { exponent: 3, count: 12 }, ...rule };
    const model = buildModel(parseExperiment(run));
    const { points } = fixedPoints(run);
    t.strictSame(
      points.filter(({ stable }) => stable).map(({ label }) => label),
      ["specialized"],
    );
    for (const point of points) {
      const state = expandOverlaps(model, point);
      const chart = generalChart(model, state);
      const [y, rate] = [chart.encode(state), chart.encode(state)];
      chart.system.flow(y, rate);
      t.ok(maxAbs(rate) < 1e-12, "it is at rest");
      near(point.escapeRate, eigenvalues(jacobianAt(model, chart, y).matrix)[0].real, 1e-5, point.label);
    }
  }
});

t.test("curves converge at the decay rate, and only below the critical η", async (t) => {
  const setting = { K: 2, spectrum: { values: [...tabulate(24, (j) => 2 - j / 24), 0.2, 0] } };
  const { criticalEta, points } = learningRates({ ...setting, eta: 0.5 });
  const errors = (eta: number, times: number[]): number[] =>
    dynamics({ ...setting, eta, init: { R: 0.999, S: 0, Q: 1, C: 0 }, times }).points.map(({ epsilon }) => epsilon);
  const [before, after] = errors(0.5, [600, 700]);
  near(Math.log(before / after) / 100, points[0].decayRate, 1e-2, "the decay rate");
  const growth = (share: number): number => errors(share * criticalEta, [400, 500]).reduce((a, b) => b / a);
  t.ok(growth(0.995) < 1 && growth(1.005) > 1);
});

t.test("own terms are refused by name", async (t) => {
  const terms = [{ name: "none", rate: () => ({}) }];
  t.throws(
    () => dynamics({ K: 2, eta: 1, time: 1, spectrum: two }, { terms }),
    /spectrum: cannot be combined with terms/,
  );
});

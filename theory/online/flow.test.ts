import fc from "fast-check";
import t from "tap";
import { matrix } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { parseExperiment } from "../experiment/schema.js";
import { buildModel, teacherOverlaps } from "../model/model.js";
import { expandOverlaps } from "../model/overlaps.js";
import { initialOverlaps } from "../model/start.js";
import { hasSymmetricForm } from "../rule/rule.js";
import { TRIAL_OPTIONS } from "../rule/testing.js";
import { generalChart } from "./general-chart.js";
import { floorsOf, symmetricChart } from "./symmetric-chart.js";

/** The state after a unit of time at the present velocity. */
function stepped(chart, state) {
  const y = chart.encode(state);
  const out = y.slice();
  chart.system.flow(y, out);
  return chart.decode(y.map((value, i) => value + out[i]));
}

t.test("the site-symmetric flow and ε_g are the general ones, for every option", async (t) => {
  const option = (value) => fc.constantFrom(undefined, value);
  const settings = fc.record({
    activation: fc.constantFrom("erf", "shifted-erf", "relu", "linear"),
    K: fc.integer({ min: 2, max: 7 }),
    M: fc.option(fc.integer({ min: 2, max: 7 }), { nil: undefined, freq: 2 }),
    scaling: fc.constantFrom("unit", "sqrt", "mean"),
    T: option({ diagonal: 1.4, offDiagonal: 0.2 }),
    a: option(0.6),
    ...Object.fromEntries(Object.entries(TRIAL_OPTIONS).map(([key, value]) => [key, option(value)])),
  });
  const agrees = (input, [Delta, C]) => {
    const model = buildModel(parseExperiment({ ...input, eta: 0.7 }));
    fc.pre(hasSymmetricForm(model));
    const state = { R: 0.08 + (model.K === model.M ? Delta : 0), S: 0.08, Q: 0.9, C, v: 1.1 * model.v };
    const full = expandOverlaps(model, state);
    const [reduced, general] = [symmetricChart(model, state, floorsOf(state)), generalChart(model, full)];
    const [ours, theirs] = [expandOverlaps(model, stepped(reduced, state)), stepped(general, full)];
    const expected = [theirs.Q, theirs.R, theirs.v, general.error(full)].flat(2);
    return [ours.Q, ours.R, ours.v, reduced.error(state)]
      .flat(2)
      .every((value, i) => Math.abs(value - expected[i]) < 1e-12);
  };
  // R − S and C. The last students are identical, and the site-symmetric flow takes for granted that they stay so.
  const states = fc.constantFrom(...[0, 1e-9, 0.01, 0.3, -0.2].map((Delta) => [Delta, 0.15]), [0, 0.9]);
  t.doesNotThrow(() => fc.assert(fc.property(settings, states, agrees), { seed: 1, numRuns: 300 }));
});

t.test("the small-η flow is gradient descent on ε_g", async (t) => {
  for (const activation of ["erf", "shifted-erf", "relu", "linear"]) {
    const input = {
      activation,
      K: 3,
      M: 2,
      T: [
        [1, 0.3],
        [0.3, 2],
      ],
      a: [1.5, -0.8],
      eta: 1,
      etaOutput: 1,
      order: "small-eta",
      N: 8,
    };
    const experiment = parseExperiment(input);
    const model = buildModel(experiment);
    const start = { ...initialOverlaps(experiment, model), v: [0.3, -0.9, 1.2] };
    const chart = generalChart(model, start);
    const slopeAlong = (change) => {
      const at = (h) => {
        const state = structuredClone(start);
        change(state, h);
        return chart.error(state);
      };
      return (at(1e-5) - at(-1e-5)) / 2e-5;
    };
    // Moving w_i along w*_n changes R_im by T_nm and Q_ik by R_kn.
    const T = teacherOverlaps(model);
    const towardTeacher = (i, n) => (state, h) => {
      for (const m of [0, 1]) state.R[i][m] += h * T[n][m];
      for (const k of [0, 1, 2]) {
        state.Q[i][k] += h * start.R[k][n];
        state.Q[k][i] += h * start.R[k][n];
      }
    };
    const moved = stepped(chart, start);
    near(
      t,
      moved.R,
      matrix(3, 2, (i, n) => start.R[i][n] - slopeAlong(towardTeacher(i, n))),
      { absolute: 1e-8 },
      activation,
    );
    const descended = start.v.map((v, i) => v - slopeAlong((state, h) => state.v.splice(i, 1, v + h)));
    near(t, moved.v, descended, { absolute: 1e-8 }, activation);
  }
});

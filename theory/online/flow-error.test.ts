import t from "tap";
import { near } from "../../lib/testing.js";
import { matrixExcess } from "../experiment/limits.js";
import { parseExperiment } from "../experiment/schema.js";
import { buildModel } from "../model/model.js";
import { initialOverlaps } from "../model/start.js";
import { dynamics } from "./dynamics.js";
import { flowError, slackOf } from "./flow-error.js";

function errorOf(input) {
  const experiment = parseExperiment({ K: 24, M: 2, eta: 0.1, ...input });
  const model = buildModel(experiment);
  return flowError(model, initialOverlaps(experiment, model));
}

t.test("the η² term may err only in proportion to what parts the students", async (t) => {
  t.equal(errorOf({}), 1e-8);
  t.ok(errorOf({ N: 1e9 }) < 1e-10);
  t.equal(errorOf({ init: { R: 0.01, S: 0.01, Q: 0.5, C: 0 } }), 0);
});

t.test("a curve has slack only as far as an η² term with breaks weighs in it", async (t) => {
  const slack = (input) =>
    slackOf(buildModel(parseExperiment({ K: 2, eta: 0.5, activation: "elu(x)", ...input })), { v: 1 });
  t.equal(slack({}), 24);
  for (const input of [{ eta: 0.01 }, { batch: 100 }, { order: "small-eta" }, { activation: "tanh" }])
    t.equal(slack(input), 1);

  for (const eta of [0.6, 0.7, 0.8]) {
    const experiment = { K: 1, eta, activation: "elu(x)", time: 10, init: { R: 0.1, S: 0, Q: 0.5, C: 0 } };
    const errors = (looseness) => dynamics(experiment, { looseness }).points.map(({ epsilon }) => epsilon);
    near(t, errors(1), errors(0.03), { relative: 1e-7 * slack({ K: 1, eta }) });
  }
});

t.test("a wide student has up to 300 units, and more are refused", async (t) => {
  const run = (input) => dynamics({ K: 300, M: 20, eta: 0.01, time: 1e-9, points: 2, order: "small-eta", ...input });
  t.equal(matrixExcess(300, 20), undefined);
  t.equal(run({ K: 130, M: 1 }).points[1].Q.length, 130);
  t.throws(() => run({ K: 301 }), {
    message: /^K: K \+ M = 321 is above the limit of 128 .* K = 300 while M is at most 20/,
  });
  t.throws(() => run({ M: 21 }), { message: /^K: K \+ M = 321 is above/ });
  t.throws(() => run({ K: 130, M: 1, order: "full", etaBias: 0.1 }), {
    message: /^K: K \+ M = 131 is above the limit of 128 for the η²/,
  });
});

t.test("the stated accuracy holds for long teachers, and for linear students, whose errors add up", async (t) => {
  for (const experiment of [
    { K: 5, eta: 0.0124, seed: 254, T: [1, 2, 3, 4, 5], N: 1e8, time: 200 },
    { K: 5, eta: 0.015, scaling: "sqrt", seed: 369, T: [1, 2, 3, 4, 5], N: 100, time: 1000 },
  ]) {
    const errors = (looseness) =>
      dynamics({ activation: "linear", ...experiment }, { looseness }).points.map(({ epsilon }) => epsilon);
    near(t, errors(1), errors(0.01), { relative: 1e-6, absolute: 1e-11 });
  }
});

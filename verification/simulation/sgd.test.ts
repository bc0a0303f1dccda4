import t from "tap";
import { maxAbs } from "../../lib/arrays.js";
import { near } from "../../lib/testing.js";
import { RULE_KEYS, RULE_OPTIONS } from "../../theory/experiment/rule-keys.js";
import { dynamics } from "../../theory/online/dynamics.js";
import { TRIAL_OPTIONS } from "../../theory/rule/testing.js";
import { planSimulation, simulate } from "../runs/index.js";
import { simulatorFor } from "./coverage.js";
import { runJobs } from "./run.js";
import { largestGap, lastPoints, onWeights, plainRuns } from "./testing.js";

const run = (input) => simulate({ runs: 1, ...input }, { threads: 1 });
const last = async (input) => (await run(input)).runs[0].points.at(-1);
const MODES = { "on-line": {}, "fixed set": { alpha: 1.25 } };

const CASES = {
  erf: { K: 2, eta: 1.5 },
  "ReLU with a graded teacher, noise and decay": {
    ...{ activation: "relu", K: 2, M: 3, T: [0.5, 1, 2], a: [1, 0.5, -0.3] },
    ...{ eta: 0.4, noise: 0.5, weightDecay: 0.2 },
  },
  "shifted erf on the sphere with a trained second layer": {
    ...{ activation: "shifted-erf", K: 3, M: 2, T: { offDiagonal: 0.4 }, spherical: true },
    ...{ eta: 2, etaOutput: 0.5, weightDecay: 0.3 },
  },
  "a kink inside a cell, and another teacher": { activation: "max(x, 0.3)", teacherActivation: "tanh", K: 2, eta: 1 },
  "linear with N = K + M": { activation: "linear", K: 2, eta: 0.1, N: 4, time: 10 },
  "a zero start and a singular teacher": { K: 2, eta: 1, T: { offDiagonal: 1 }, init: { R: 0, S: 0, Q: 0, C: 0 } },
  "fields beyond the table": { activation: "relu", K: 1, T: [200], eta: 0.5, init: { R: 10, S: 0, Q: 150, C: 0 } },
};

const SIMULATORS = { kernel: async (input) => (await run(input)).runs, plain: async (input) => plainRuns(input) };

for (const [mode, set] of Object.entries(MODES)) {
  for (const [name, model] of Object.entries(CASES)) {
    t.test(`${mode} matches plain SGD on N weights: ${name}`, async (t) => {
      const input = { N: 20, time: 2, points: 2, ...model, ...set };
      const expected = onWeights({ ...input, runs: 1000, seed: 5 });
      const gap = (runs) => largestGap(lastPoints(runs), expected);
      t.ok(gap((await run({ ...input, runs: 3000 })).runs) < 4, "the kernel, within 4 standard errors");
      if (mode === "on-line") t.ok(gap(plainRuns({ ...input, runs: 600 })) < 4, "the plain chain");
    });
  }

  for (const [simulator, runsOf] of Object.entries(SIMULATORS)) {
    const end = async (input) => (await runsOf({ ...input, ...set }))[0].points.at(-1);

    t.test(
      `${mode}, ${simulator}: a run starts exactly at init, and does not depend on the output times`,
      async (t) => {
        const input = { K: 3, M: 2, eta: 1, N: 50, spherical: true, ...set };
        const [{ points }] = await runsOf({ ...input, time: 40, points: 41 });
        const { start } = planSimulation({ ...input, time: 40 });
        near(t, [points[0].Q, points[0].R], [start.Q, start.R], { absolute: 1e-14 });
        t.strictSame(await end({ ...input, times: [40] }), points.at(-1));
      },
    );

    t.test(`${mode}, ${simulator}: equal students stay equal`, async (t) => {
      const init = { R: 0.1, S: 0.1, Q: 0.3, C: 0.3 };
      const { R } = await end({ activation: "relu", K: 3, eta: 0.3, N: 20, time: 3000, init });
      t.strictSame(R, [R[0], R[0], R[0]]);
    });

    t.test(`${mode}, ${simulator}: the sphere holds against weight decay`, async (t) => {
      const { Q } = await end({ K: 2, eta: 0.5, N: 20, time: 3000, weightDecay: 3, spherical: true });
      near(t, [Q[0][0], Q[1][1]], [1, 1], { absolute: 1e-9 });
    });

    t.test(`${mode}, ${simulator}: a diverging run says when and why`, async (t) => {
      const input = { activation: "linear", K: 2, eta: 1.3, N: 100, time: 1000 };
      const error = await end(input).catch((error) => error);
      t.match(error, { name: "ComputationError", message: /seed 0.* diverged by t = .*η = 1.3 is too large/ });
      const time = Number(/t = ([\d.]+)/.exec(error.message)[1]);
      t.ok((await end({ ...input, time: Math.floor(time) - 1 })).epsilon > 1e15);
    });
  }
}

t.test("the kernels take only what they know", async (t) => {
  const input = { K: 2, eta: 1, etaOutput: 1, noise: 1, weightDecay: 1, spherical: true, time: 1, runs: 1 };
  const { model } = planSimulation({ ...input, eta: "1/(1+t)", etaBias: 1 });
  const thenWith = (change, isOnline) => simulatorFor([{ model }, { model: { ...model, ...change } }], isOnline);
  t.strictSame(
    [thenWith({}, true), thenWith({ batch: 2 }, true), thenWith({ batch: 2 }, false), thenWith({ unknown: 1 }, true)],
    ["basic", "general", "plain", "plain"],
  );
  t.not(lastPoints(plainRuns(input))[0].epsilon, (await last(input)).epsilon, "the two draw different examples");
});

t.test("the kernels have room for wide students", async (t) => {
  for (const mode of [{}, { batch: 2 }, { alpha: 0.02 }]) {
    // So few steps hardly move the students, in either simulator.
    const input = { K: 140, M: 2, ...mode, eta: 1e-4, etaBias: 1e-4, spherical: true, N: 150, times: [0.01], runs: 1 };
    const plan = planSimulation(input);
    const [ours] = lastPoints([...runJobs(plan, plan.jobs)].filter((event) => event.points));
    const [plain] = lastPoints(plainRuns(input));
    near(t, ours.epsilon, plain.epsilon, { relative: 1e-3 }, JSON.stringify(mode));
  }
});

// This takes its options from their table, so it fails for a new one that the theory or the simulator leaves out.
for (const key of RULE_KEYS.filter((key) => RULE_OPTIONS[key].form !== "word")) {
  t.test(`${key} changes a plain run at large N as it changes the theory`, async (t) => {
    const usual = { K: 2, eta: 1.5, teacherBias: 0.5, times: [2], init: { R: 0.3, S: 0.1, Q: 0.5, C: 0 } };
    const changed = { ...usual, [key]: TRIAL_OPTIONS[key] };
    const numbers = ({ R, Q, v, bias = 0 }) => [R, Q, v, bias].map((block) => [block].flat(2)[0]);
    const [before, after] = [usual, changed].map((input) => numbers(dynamics(input).points[0]));
    const effect = maxAbs(after.map((value, i) => value - before[i]));
    t.ok(effect > 0.05, "the theory changes");
    near(t, numbers(lastPoints(plainRuns({ ...changed, N: 3e4 }))[0]), after, { absolute: 0.02 });
  });
}

t.test("floats do not limit convergence on a fixed set", async (t) => {
  const init = { R: 0.8, S: 0, Q: 1, C: 0 };
  const end = await last({ activation: "relu", K: 2, eta: 0.1, N: 100, alpha: 20, time: 5000, init });
  t.ok(end.epsilon < 1e-14 && end.trainingError < 1e-14, "", end);
});

t.test("steps far below a float's precision add up", async (t) => {
  // For a linear unit, dR/dt = η (1 − R).
  const init = { R: 0.5, S: 0, Q: 1, C: 0 };
  const { R } = await last({ activation: "linear", K: 1, eta: 1e-9, N: 20, alpha: 2000, time: 2000, init });
  near(t, R[0][0] - 0.5, 1e-6, { relative: 0.06 });
});

t.test("a billion dimensions follow the linear unit's exact curve", async (t) => {
  const init = { R: 0, S: 0, Q: 0, C: 0 };
  const { epsilon } = await last({ activation: "linear", K: 1, eta: 1.5, N: 1e9, time: 1e-3, init });
  // ε_g = exp(−η (2 − η) t)/2.
  near(t, -Math.log(2 * epsilon) / 1e-3, 0.75, { absolute: 0.01 });
});

t.test("a function gives the run that its formula gives", async (t) => {
  const input = { K: 2, eta: 0.5, N: 1000, times: [20], runs: 2 };
  const given = await simulate({ ...input, activation: (x) => Math.tanh(x) }, { threads: 2 });
  near(t, given.points[0].epsilon, (await run({ ...input, activation: "tanh(x)" })).points[0].epsilon, {
    relative: 1e-6,
  });
});

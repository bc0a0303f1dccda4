import t from "tap";
import { near } from "../../lib/testing.js";
import { compare } from "../comparison/index.js";
import { matchRuns, planSimulation, simulate } from "../runs/index.js";
import { largestGap, lastPoints, onWeights, plainRuns } from "./testing.js";

const run = (input) => simulate({ runs: 1, ...input }, { threads: 1 });
const START = {
  Q: [
    [0.6, 0.1],
    [0.1, 0.5],
  ],
  R: [
    [0.2, -0.1],
    [0.1, 0],
  ],
};
const USUAL = { K: 2, eta: 1.5, time: 2, points: 5, init: START };

const OPTIONS = {
  schedules: { eta: "3/(1+2*t)", etaOutput: "t/2", weightDecay: "0.3*t" },
  stages: {
    etaOutput: 1,
    stages: [
      { from: 0.5, a: [1.5, -0.5], head: "new" },
      { from: 1, spherical: true, noise: 1 },
    ],
  },
  batch: { eta: 4, batch: 5 },
  biases: { etaBias: 2, teacherBias: [1, -0.4], init: { ...START, bias: [0.3, -0.5] } },
  drift: { drift: 0.5, T: { offDiagonal: 0.3 } },
  spectrum: { spectrum: { values: [2.5, 0.5], fractions: [0.25, 0.75] } },
  "a random start with options": { init: { Q: 0.25, v: [2, 0.5] } },
};

for (const [name, option] of Object.entries(OPTIONS)) {
  t.test(`${name}: runs approach the theory as N^(−1/2)`, async (t) => {
    const { simulations } = await compare(
      { ...USUAL, ...option, N: [25, 1600], runs: 12 },
      { threads: 1, verdict: false },
    );
    for (const key of ["deviation", "epsilonDeviation"]) {
      const [small, large] = simulations.map((simulation) => simulation[key].value);
      t.ok(small / large > 4 && small / large < 16, `${key} falls about eightfold`, { small, large });
    }
  });
}

// The parts of the spectrum have 1, 4 and 7 dimensions, none of which is N·p_j. So there is a pool, which borrows.
const SPECTRUM = { values: [4, 0.2, 1], fractions: [0.1, 0.3, 0.6] };
const SMALL = { ...USUAL, N: 12, points: 2, time: 1.5 };

for (const [name, options] of Object.entries({
  "a batch above K, with drift": { ...OPTIONS.batch, ...OPTIONS.drift },
  "a batch of K, and a spectrum with a pool": { batch: 2, spectrum: SPECTRUM, N: 22 },
  "a random start, a spectrum and drift, on the sphere": {
    init: { Q: 0.5 },
    spectrum: SPECTRUM,
    drift: 1,
    spherical: true,
  },
})) {
  t.test(`the chain matches SGD on N weights: ${name}`, async (t) => {
    const input = { ...SMALL, ...options, runs: 300 };
    const expected = onWeights({ ...input, seed: 5 });
    t.ok(largestGap(lastPoints((await run(input)).runs), expected) < 4, "the kernel");
    t.ok(largestGap(lastPoints(plainRuns({ ...input, runs: 200 })), expected) < 4, "the plain chain");
  });
}

for (const [mode, set] of Object.entries({ "on-line": {}, "fixed set": { alpha: 1 } })) {
  t.test(`${mode}: the kernels match SGD on N weights under schedules, stages and biases`, async (t) => {
    const input = { ...SMALL, ...OPTIONS.schedules, ...OPTIONS.biases, stages: OPTIONS.stages.stages, ...set };
    const expected = onWeights({ ...input, runs: 400, seed: 5 });
    t.ok(largestGap(lastPoints((await run({ ...input, runs: 600 })).runs), expected) < 4);
  });

  t.test(`${mode}: a constant schedule and an idle stage change nothing`, async (t) => {
    const input = { ...USUAL, N: 700, ...set };
    const [plain] = lastPoints((await run(input)).runs);
    const [{ stageErrors, ...staged }] = lastPoints(
      (await run({ ...input, stages: [{ from: 0.3, eta: "1.5+0*t" }] })).runs,
    );
    t.strictSame([staged, stageErrors], [plain, [plain.epsilon, plain.epsilon]]);
  });
}

t.test("a batch on a fixed set takes the mean of its gradients", async (t) => {
  // With one example, every batch repeats it, so the step is that of a batch of one.
  const input = { ...USUAL, N: 10, alpha: 0.05, spectrum: { values: [2, 0.5] } };
  const [one, many] = [1, 7].map((batch) => lastPoints(plainRuns({ ...input, batch }))[0]);
  near(t, [many.Q, many.R, many.trainingError], [one.Q, one.R, one.trainingError], { absolute: 1e-12 });
});

t.test("a run under a spectrum starts at init, and drift keeps the teacher's norm", async (t) => {
  const input = { K: 1, eta: 0.1, N: 12, times: [0, 50], drift: 3, spectrum: { values: [3, 1] }, activation: "linear" };
  const [{ points }] = (await run({ ...input, init: { Q: [[0.5]], R: [[0.4]] } })).runs;
  near(t, [points[0].R, points[0].weighted.R], [[[0.4]], [[0.8]]], { absolute: 1e-14 });
  // For a linear unit ε_g = (Q − 2R + T)/2 in the weighted overlaps, and T is the mean eigenvalue.
  const { epsilon, weighted } = points[1];
  near(t, 2 * epsilon - weighted.Q[0][0] + 2 * weighted.R[0][0], 2, { absolute: 1e-12 });
});

t.test("a time equal to from belongs to the stage before, and an old head scores its own teacher", async (t) => {
  const stages = [{ from: 1, eta: 0, a: [1, -1], v: [2, 3] }];
  const [{ points }] = (await run({ ...USUAL, N: 100, time: undefined, points: undefined, times: [1, 1.01], stages }))
    .runs;
  t.strictSame(
    points.map(({ v }) => v),
    [
      [1, 1],
      [2, 3],
    ],
  );
  near(t, points[1].stageErrors, points[0].stageErrors, { absolute: 1e-14 });
  t.strictSame(
    points.map(({ epsilon }) => epsilon),
    [points[0].stageErrors[0], points[1].stageErrors[1]],
  );
});

t.test("labels are judged stage by stage", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, N: 300, time: 300, init: { R: 0, S: 0, Q: 0.5, C: 0 } };
  const verdict = async (change) => (await run({ ...input, ...change })).runs[0];
  const usual = await verdict({});
  t.ok(usual.converged && usual.plateau.to < 100);
  const later = await verdict({ stages: [{ from: 500, a: [1, -1] }] });
  t.strictSame([later.converged, later.plateau.to], [null, usual.plateau.to], "a stage is still to come");
  const delayed = await verdict({
    stages: [
      { from: 1, eta: 0 },
      { from: 50, eta: 0.5 },
    ],
  });
  t.ok(delayed.converged && delayed.plateau.from > 50, "a pause is no plateau");
  const annealed = await verdict({ eta: "0.5/(1+t)^2" });
  t.strictSame([annealed.plateau, annealed.converged], [null, null], "nor is a run that its schedule freezes");
});

t.test("a student that is reversed takes its bias along", async (t) => {
  const init = { Q: [[1]], R: [[-0.9]], v: -1, bias: -0.5 };
  const result = await run({ K: 1, eta: 1, etaOutput: 1, teacherBias: 0.5, times: [0], init });
  const [[{ R, v, bias }]] = matchRuns(result);
  near(t, [R[0], v, bias], [[0.9], [1], [0.5]], { absolute: 1e-14 });
});

const REFUSED = [
  [{ alpha: 1, drift: 0.1 }, /^drift: has no meaning on a fixed set/],
  [{ alpha: 1, beta: 1, batch: 2 }, /^batch: .* Gibbs sampling/],
  [{ alpha: 1, beta: 1, spectrum: { values: [1, 2] } }, /^spectrum: Gibbs/],
  [{ N: 50, spectrum: { exponent: 1, count: 100 } }, /^N, spectrum: .* Raise N to 100/],
  [{ N: 10, stages: [{ from: 1, weightDecay: 20 }] }, /^weightDecay: must be below N/],
  [{ N: 1e9, batch: 1000 }, /^time, N, runs, batch: /],
];
t.rejects(compare({ K: 2, N: 10, alpha: 1, beta: 1, teacherBias: 1 }), /^teacherBias: the theory of Gibbs samples/);
for (const [input, message] of REFUSED) t.throws(() => planSimulation({ ...USUAL, ...input }), message);

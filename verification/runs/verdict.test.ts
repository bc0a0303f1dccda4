import t from "tap";
import { linspace } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { mean } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { plateau as findPlateau } from "../../theory/online/index.js";
import { simulate, simulationRows } from "./index.js";
import { onlyFluctuates } from "./stationary.js";

const run = (input) => simulate({ runs: 3, ...input }, { threads: 1 });
const names = ({ states }) => states.map(({ state }) => state);
const start = (R) => ({ R, S: 0, Q: 1, C: 0 });
const SPHERE = { activation: "relu", K: 2, eta: 0.7, scaling: "sqrt", spherical: true };

/** The mean ε_g of the second half. */
const lateError = ({ points }) => mean(points.slice(points.length >> 1).map(({ epsilon }) => epsilon));

const CONVERGING = {
  "to the teacher": { K: 2, eta: 1.5, N: 50, time: 800 },
  "to the floor of label noise": { K: 2, eta: 1, noise: 0.3, N: 200, time: 800 },
  "with too few students": { K: 1, M: 2, eta: 0.5, N: 200, time: 300 },
  "to a trap of weight decay": { K: 2, eta: 0.5, weightDecay: 0.05, N: 200, time: 500 },
  "by learning a small set by heart": { activation: "linear", K: 1, eta: 0.5, N: 40, alpha: 0.3, time: 300 },
  "on a noisy set": { ...SPHERE, N: 40, alpha: 10, noise: 0.2, init: start(0.5), time: 1500 },
  "in Gibbs sampling": { K: 2, N: 20, alpha: 10, beta: 100, init: start(0.9), time: 200 },
};

for (const [name, input] of Object.entries(CONVERGING)) {
  t.test(`runs that converge ${name} stay there for four times as long`, async (t) => {
    const [short, long] = [await run(input), await run({ ...input, time: 4 * input.time })];
    const converged = short.runs.flatMap(({ converged }, i) => (converged ? [i] : []));
    t.ok(converged.length >= 2);
    const errors = ({ runs }) => converged.map((i) => lateError(runs[i]));
    near(t, errors(short), errors(long), { relative: 0.15, absolute: 1e-8 });
  });
}

// Each of these is flat at its end, and its second time shows that it was not there to stay.
const WAITING = {
  "on the plateau": [{ K: 3, eta: 0.1, N: 200, time: 500 }, 4000],
  "on the plateau of a fixed set": [{ K: 3, eta: 0.1, N: 40, alpha: 30, time: 500 }, 4000],
  "on a graded teacher's plateau": [{ K: 2, T: [1, 1.2], eta: 0.1, N: 200, time: 300 }, 3000],
  "that has hardly begun": [{ K: 2, eta: 0.001, N: 200, time: 5 }, 3000],
  "of a sampler that is still cooling": [{ K: 2, N: 40, alpha: 10, beta: 1e4, time: 40 }, 400],
};

for (const [name, [input, later]] of Object.entries(WAITING)) {
  t.test(`a run ${name} has not converged`, async (t) => {
    const [short, long] = [await run(input), await run({ ...input, time: later })];
    t.strictSame(
      short.runs.map(({ converged, final }) => [converged, final.settled]),
      short.runs.map(() => [null, false]),
    );
    t.notOk(names(short).includes("converged"));
    t.ok(mean(long.runs.map(lateError)) < mean(short.runs.map(lateError)) / 2);
  });
}

t.test("runs that end on the plateau say so, with its fixed point", async (t) => {
  const result = await run({ K: 3, eta: 0.1, time: 500 });
  t.strictSame(names(result), ["plateau", "final"]);
  t.ok(result.notes.includes("3 of 3 runs are still on a plateau at the end."));
  // Saad and Solla's ε_pl at K = 3, η = 0.1.
  for (const { plateau } of result.runs) near(t, plateau.fixedPoint.epsilon, 0.021882, { absolute: 1e-6 });
});

t.test("the anti-specialized saddle is a plateau, and no place to converge", async (t) => {
  const { runs } = await run({ ...SPHERE, K: 5, eta: 1.79, N: 300, time: 300, init: start(-0.5), runs: 1 });
  t.match(runs[0], { converged: null, plateau: { to: null } });
  t.ok(runs[0].plateau.fixedPoint.R < 0 && runs[0].plateau.fixedPoint.escapeRate > 0);
});

t.test("a run that ends just after its plateau has left it", async (t) => {
  const input = { K: 2, eta: 0.5, N: 100, init: { R: 0.01, S: 0, Q: 0.4, C: 0.3 }, runs: 1 };
  const [{ plateau, points }] = (await run({ ...input, time: 300 })).runs;
  const { time } = points.find((point) => point.time > plateau.to && point.epsilon < 0.65 * plateau.fixedPoint.epsilon);
  near(t, (await run({ ...input, time })).runs[0].plateau.to, plateau.to, { relative: 0.15 });
});

t.test("a run that is still slowing down has not left a plateau", async (t) => {
  for (const input of [
    { K: 3, eta: 0.1, N: 300, time: 300, runs: 4 },
    { K: 3, eta: 0.1, N: 60, alpha: 50, time: 300 },
  ]) {
    for (const { plateau, final } of (await run(input)).runs) {
      // Saad and Solla's ε_pl at K = 3, η = 0.1 is 0.021882, and the runs have not yet passed it.
      t.ok(final.epsilon > 0.9 * 0.021882);
      t.notOk(plateau?.to);
    }
  }
});

t.test("a set that is learnt by heart leaves ε_g flat, and that is no plateau", async (t) => {
  const { runs, notes } = await run({ K: 2, eta: 0.5, N: 100, alpha: 0.2, time: 500 });
  for (const { plateau, final } of runs) t.match([plateau, final.trainingError < 1e-6], [null, true]);
  t.notMatch(notes.join(), /plateau/);
});

t.test("the mean plateau is that of one plateau, though some runs are slowest on a later one", async (t) => {
  const model = { activation: "relu", K: 4, eta: 0.2 };
  const { states, runs, notes } = await run({ ...model, time: 500, runs: 8 });
  const { epsilon } = findPlateau(model);
  const later = runs.filter((run) => run.plateau.epsilon < epsilon / 2).length;
  t.ok(later > 0);
  t.equal(states[0].runs, 8 - later);
  near(t, states[0].epsilon, epsilon, { relative: 0.06 });
  t.match(notes.join(), `${later} of 8 runs are slowest on another plateau`);
});

t.test("a steadily falling run has no plateau", async (t) => {
  for (const set of [{}, { alpha: 10, N: 100 }]) {
    for (const model of [{ K: 1 }, { K: 2, init: start(0.7) }]) {
      const result = await run({ activation: "relu", eta: 0.5, time: 30, runs: 10, ...model, ...set });
      t.strictSame(names(result), ["final"]);
    }
  }
});

t.test("a run's plateau is flat, and is found however the run is recorded", async (t) => {
  for (const input of [
    { K: 3, eta: 0.5, N: 1000, init: { R: 0.001, S: 0, Q: 0.5, C: 0 }, runs: 1 },
    { ...SPHERE, N: 200, alpha: 16, init: start(0.01), runs: 1 },
  ]) {
    const { from, to, fixedPoint, ...middle } = (await run({ ...input, times: [400] })).runs[0].plateau;
    const [{ points }] = (await run({ ...input, times: [from + 3, middle.time, to - 3] })).runs;
    t.strictSame(middle, points[1]);
    for (const { epsilon } of points) near(t, epsilon, middle.epsilon, { relative: 0.25 });
    t.equal(fixedPoint === undefined, "alpha" in input);
  }
});

t.test("noise passes the test of rest, and the same noise on a slow drift or summed to a walk does not", async (t) => {
  const random = createRandom(1);
  const noise = linspace(0, 1, 201).map(() => 1e-3 * random.normal());
  let walk = 0;
  const verdicts = [noise, noise.map((x, i) => x + 5e-5 * i), noise.map((x) => (walk += x))].map((values) =>
    onlyFluctuates(values.map((x, time) => ({ time, epsilon: 0.1, Q: [[1]], R: [[x]], v: [1] }))),
  );
  t.strictSame(verdicts, [true, false, false]);
});

t.test("each run draws its own start, unless init is given", async (t) => {
  const input = { K: 2, eta: 0.3, N: 100, times: [0], runs: 200 };
  const { experiment, runs, notes } = await run(input);
  // Q_11 is χ²(N)/N, whose variance is 2/N.
  near(t, mean(runs.map(({ points }) => (points[0].Q[0][0] - 1) ** 2)), 0.02, { relative: 0.3 });
  t.equal(experiment.init, undefined);
  t.match(notes, [/start is random/]);
  const given = await run({ ...input, init: start(0.1) });
  t.strictSame([given.points[0].epsilonStd, given.notes], [0, []]);
});

t.test("the overlaps with graded teachers are not averaged together", async (t) => {
  const result = await run({ activation: "relu", K: 2, T: [1, 4], eta: 0.5, N: 100, time: 300 });
  // Students that equal the teachers have R = T.
  for (const { R } of [result.points.at(-1), result.states.at(-1)]) near(t, R.flat(), [1, 0, 0, 4], { absolute: 0.01 });
  const { R, R_1_1, R_2_2 } = simulationRows(result).at(-1);
  t.equal(R, undefined);
  near(t, [R_1_1, R_2_2], [1, 4], { absolute: 0.01 });
});

t.test("a barely unstable plateau is found, and the end of learning is not taken for one", async (t) => {
  const plateausOf = async (input) =>
    (await simulate({ runs: 3, ...input }, { threads: 1 })).runs.map((run) => run.plateau);
  const marginal = await plateausOf({ K: 8, eta: 0.5, N: 200, time: 300 });
  t.ok(marginal.every((stay) => stay?.fixedPoint.epsilon > 0.3 && (stay.to ?? 300) > 200));
  const left = await plateausOf({ K: 2, M: 4, eta: 0.5, N: 200, time: 400, points: 41 });
  t.ok(left.every((stay) => !stay || stay.to !== null));
  const small = await plateausOf({ K: 2, M: 8, eta: 0.3, N: 300, time: 5000 });
  t.ok(small.every((stay) => stay?.to > 100 && stay.to < 2000));
  const floor = await plateausOf({ K: 5, M: 3, eta: 0.5, noise: 0.2, etaOutput: 0.5, N: 50, time: 16000 });
  t.ok(floor.every((stay) => !stay || stay.to !== null));
});

t.test("a long run at its noise floor still has its plateau", async (t) => {
  const { runs } = await simulate({ K: 2, eta: 0.5, noise: 0.3, N: 300, runs: 3, time: 5000 }, { threads: 1 });
  t.ok(runs.every(({ plateau }) => plateau?.to < 400));
});

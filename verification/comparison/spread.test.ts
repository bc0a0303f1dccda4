// The theory of fluctuations and its verdict, against simulated runs. Tolerances are three to four standard errors.
import t from "tap";
import { tabulate } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { mean, quantile, standardDeviation } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { fluctuations } from "../../theory/fluctuations/fluctuations.js";
import { predictRuns } from "../../theory/fluctuations/predict.js";
import { combineOverlaps } from "../../theory/model/matching.js";
import { matchRuns } from "../runs/summary.js";
import { planSimulation } from "../simulation/plan.js";
import { runJobs } from "../simulation/run.js";
import { compare } from "./compare.js";
import { expectationOf } from "./verdict/expectation.js";
import { columnsOf } from "./verdict/simulated.js";
import { judgeOf } from "./verdict/verdict.js";

/** The points of each run. */
function simulated(input, runs) {
  const plan = planSimulation({ ...input, runs, seed: 1 });
  return [...runJobs({ ...plan, snapshots: [] }, plan.jobs)].flatMap(({ points }) => (points ? [points] : []));
}

const errorsAt = (runs, index) => runs.map((points) => points[index].epsilon);

const symmetric = { R: 0, S: 0, Q: 0.5, C: 0 };
const headStart = { ...symmetric, R: 0.4 };
const ESCAPE = { activation: "relu", K: 2, eta: 0.5, N: 100, init: symmetric, time: 63, points: 22 };
const escapingRuns = lazy(() => simulated(ESCAPE, 400));

t.test("the spread is that of runs, under every option", async (t) => {
  const options = [
    { init: headStart, batch: 2, noise: 0.3, weightDecay: 0.05 },
    { init: headStart, drift: 0.2, spherical: true, etaOutput: 0.3, activation: "relu" },
    { K: 1, init: { Q: 0.5, bias: 0.2 }, etaBias: 0.5, teacherBias: 0.4 },
    { K: 1, spectrum: { values: [3, 0.5] }, drift: 0.1 },
    { init: headStart, eta: "1/(1+t)", noise: 0.3, etaOutput: 0.2, stages: [{ from: 1, head: "new", a: [1, 0.5] }] },
  ];
  for (const [index, option] of options.entries()) {
    const input = { K: 2, eta: 0.5, N: 300, times: [1.2], ...option };
    const errors = errorsAt(simulated(input, 500), 0);
    // Paths share their noise with the Gaussian picture, but go through the stages by themselves.
    for (const how of index === options.length - 1 ? [{}, { allPaths: true, paths: 400 }] : [{}]) {
      const [{ epsilon, epsilonStd }] = predictRuns(input, how).points;
      const name = JSON.stringify({ ...option, ...how });
      near(t, epsilonStd, standardDeviation(errors), { relative: how.allPaths ? 0.19 : 0.12 }, name);
      near(t, epsilon, mean(errors), { absolute: 0.28 * epsilonStd }, name);
    }
  }
});

t.test("the band and the escape times are those of runs through an escape", async (t) => {
  const level = 0.04;
  const { points, escape: crossing, isMatched } = fluctuations({ ...ESCAPE, level }, { paths: 320 });
  const runs = escapingRuns();
  const times = runs.map((run) => {
    const after = run.findIndex(({ epsilon }) => epsilon <= level);
    if (after < 0) return ESCAPE.time;
    const [a, b] = run.slice(after - 1);
    return a.time + ((b.time - a.time) * (a.epsilon - level)) / (a.epsilon - b.epsilon);
  });
  near(t, [crossing.low, crossing.median], [quantile(times, 0.1), quantile(times, 0.5)], { relative: 0.06 });
  near(t, crossing.high, quantile(times, 0.9), { relative: 0.12 });
  t.ok(isMatched);
  const matched = matchRuns({ experiment: ESCAPE, mode: "online", runs: runs.map((points) => ({ points })) });
  // At t = 6 the runs are still Gaussian, and at t = 36 half of them have left.
  for (const j of [2, 12]) {
    const { time, epsilonStd, RStd, QStd } = points[j];
    const { Q, R } = combineOverlaps(
      matched.map((run) => run[j]),
      standardDeviation,
    );
    near(
      t,
      [epsilonStd, RStd[0][0], QStd[0][1]],
      [standardDeviation(errorsAt(runs, j)), R[0][0], Q[0][1]],
      { relative: 0.17 },
      `t = ${time}`,
    );
  }
});

t.test("near the critical η the mean has the shift of order 1/N that runs have", async (t) => {
  const input = { activation: "linear", K: 1, eta: 1.6, noise: 0.3, N: 100, init: headStart, times: [10] };
  const { points, leastN } = fluctuations(input, { paths: 200 });
  const [{ epsilon, epsilonLimit }] = points;
  const ofRuns = mean(errorsAt(simulated(input, 400), 0));
  near(t, epsilon, ofRuns, { relative: 0.035 });
  t.ok(leastN > 500, "though its spread needs a larger N");
  t.ok(ofRuns > 1.06 * epsilonLimit);
});

/** The judges of runs with all their overlaps, and of ε_g alone. */
function judgesFor(input) {
  const { experiment, times } = planSimulation(input);
  const expectation = expectationOf(experiment, times, {});
  return [expectation.names, ["epsilon"]].map((names) => judgeOf(expectation, { names }));
}

const alarms = (judge, runs, size) =>
  tabulate(runs.length / size, (j) => judge(runs.slice(j * size, (j + 1) * size))).filter(
    ({ outcome }) => outcome !== "agree",
  ).length;

const SETTINGS = {
  "random starts": { K: 2, eta: 1, N: 100, time: 4, points: 11 },
  "near the largest stable η": {
    activation: "linear",
    K: 1,
    eta: 1.6,
    N: 540,
    time: 10,
    points: 11,
    init: symmetric,
  },
  "an escape that noise decides": ESCAPE,
};

for (const [name, input] of Object.entries(SETTINGS)) {
  t.test(`false alarms are rare: ${name}`, async (t) => {
    const [judge] = judgesFor(input);
    const runs = (input === ESCAPE ? escapingRuns() : simulated(input, 400)).map(columnsOf);
    // At a rate of 1%, more than these come by chance less than once in a hundred times.
    t.ok(alarms(judge, runs, 1) <= 9, "of 400 single runs");
    t.ok(alarms(judge, runs, 4) <= 4, "of 100 sets of 4");
    t.equal(judge(runs).outcome, "agree", "and all together are not refused for their bias of order 1/N");
  });
}

t.test("planted errors are caught, from ε_g alone too", async (t) => {
  const input = { K: 2, eta: 0.5, N: 2000, time: 5, points: 21, init: { R: 0.1, S: 0, Q: 0.5, C: 0 } };
  // A batch divides the η² term, and leaves the others.
  const planted = [{}, { eta: 0.525 }, { eta: 0.475 }, { batch: 10 }].map((error) =>
    simulated({ ...input, ...error }, 10).map(columnsOf),
  );
  for (const judge of judgesFor(input)) {
    t.strictSame(
      planted.map((runs) => judge(runs).outcome),
      ["agree", "disagree", "disagree", "disagree"],
    );
  }
});

t.test("random starts do not hide a wrong η, since each run's own start is allowed for", async (t) => {
  const input = { K: 2, eta: 0.5, N: 500, time: 5, points: 11 };
  const runs = simulated({ ...input, eta: 0.525 }, 60).map(columnsOf);
  const [judge] = judgesFor(input);
  t.equal(alarms(judge, runs, 20), 3);
});

t.test("compare gives a band that holds 80% of the runs, or says why it has no verdict", async (t) => {
  const input = { K: 1, eta: 1, N: [10, 400], times: [2], runs: 200 };
  const [small, large] = (await compare(input, { threads: 1 })).simulations;
  t.strictSame([small.verdict.outcome, small.band, large.verdict.outcome], ["undecided", null, "agree"]);
  t.match(small.verdict.reason, /^N is too small/);
  const [[{ low, high }], [{ std }]] = [large.band, large.points];
  // The 10% and 90% quantiles of a normal variable are 2.563 standard deviations apart.
  t.ok(Math.abs((high - low) / (2.563 * std.epsilon) - 1) < 0.15);
  const [{ verdict }] = (await compare({ ...input, N: 400, runs: 1, order: "small-eta" })).simulations;
  t.match(verdict.reason, /small-eta/);
});

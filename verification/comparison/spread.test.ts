// The theory of fluctuations against simulated runs. Tolerances are three to four standard errors of the runs.
import t from "tap";
import { quantile, standardDeviation } from "../../lib/statistics.js";
import { near } from "../../lib/testing.js";
import { fluctuations } from "../../theory/fluctuations/fluctuations.js";
import { predictRuns } from "../../theory/fluctuations/predict.js";
import { combineOverlaps } from "../../theory/model/matching.js";
import { simulate } from "../runs/simulate.js";
import { matchRuns } from "../runs/summary.js";

const symmetric = { R: 0, S: 0, Q: 0.5, C: 0 };
const headStart = { ...symmetric, R: 0.4 };

t.test("the spread is that of runs, under every option", async (t) => {
  const options = [
    { init: headStart, batch: 2, noise: 0.3, weightDecay: 0.05 },
    { init: headStart, drift: 0.2, spherical: true, etaOutput: 0.3, activation: "relu" },
    { K: 1, init: { Q: 0.5, bias: 0.2 }, etaBias: 0.5, teacherBias: 0.4 },
    { K: 1, spectrum: { values: [3, 0.5] }, drift: 0.1 },
    { init: headStart, eta: "1/(1+t)", noise: 0.3, etaOutput: 0.2, stages: [{ from: 1, head: "new", a: [1, 0.5] }] },
  ];
  for (const [index, option] of options.entries()) {
    const input = { K: 2, eta: 0.5, N: 100, times: [1.2], ...option };
    const [runs] = (await simulate({ ...input, runs: 400 }, { threads: 1 })).points;
    // Paths share their noise with the Gaussian picture, but go through the stages by themselves.
    for (const how of index === options.length - 1 ? [{}, { allPaths: true, paths: 400 }] : [{}]) {
      const [{ epsilon, epsilonStd }] = predictRuns(input, how).points;
      const name = JSON.stringify({ ...option, ...how });
      near(t, epsilonStd, runs.epsilonStd, { relative: how.allPaths ? 0.2 : 0.14 }, name);
      near(t, epsilon, runs.epsilon, { absolute: 0.28 * epsilonStd }, name);
    }
  }
});

t.test("the band and the escape times are those of runs through an escape", async (t) => {
  const input = { activation: "relu", K: 2, eta: 0.5, N: 150, init: symmetric, level: 0.04, time: 70, points: 36 };
  const { points, escape: crossing, isMatched } = fluctuations(input, { paths: 400 });
  const { level, ...setting } = input;
  const simulated = await simulate({ ...setting, runs: 300 }, { threads: 1 });
  const times = simulated.runs.map((run) => {
    const after = run.points.findIndex(({ epsilon }) => epsilon <= level);
    if (after < 0) return input.time;
    const [a, b] = run.points.slice(after - 1);
    return a.time + ((b.time - a.time) * (a.epsilon - level)) / (a.epsilon - b.epsilon);
  });
  near(t, [crossing.low, crossing.median], [quantile(times, 0.1), quantile(times, 0.5)], { relative: 0.06 });
  near(t, crossing.high, quantile(times, 0.9), { relative: 0.12 });
  t.ok(isMatched);
  const matched = matchRuns(simulated);
  // At t = 6 the runs are still Gaussian, and at t = 40 half of them have left.
  for (const j of [3, 20]) {
    const { time, epsilonStd, RStd, QStd } = points[j];
    const { Q, R } = combineOverlaps(
      matched.map((run) => run[j]),
      standardDeviation,
    );
    near(
      t,
      [epsilonStd, RStd[0][0], QStd[0][1]],
      [simulated.points[j].epsilonStd, R[0][0], Q[0][1]],
      { relative: 0.17 },
      `t = ${time}`,
    );
  }
});

t.test("near the critical η the mean has the shift of order 1/N that runs have", async (t) => {
  const input = { activation: "linear", K: 1, eta: 1.6, noise: 0.3, N: 100, init: headStart, times: [10] };
  const { points, leastN } = fluctuations(input, { paths: 200 });
  const [{ epsilon, epsilonLimit }] = points;
  const [runs] = (await simulate({ ...input, runs: 400 }, { threads: 1 })).points;
  near(t, epsilon, runs.epsilon, { relative: 0.035 });
  t.ok(leastN > 500, "though its spread needs a larger N");
  t.ok(runs.epsilon > 1.06 * epsilonLimit);
});

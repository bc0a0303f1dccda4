import t from "tap";
import { tabulate } from "../../../lib/arrays.js";
import { planSimulation } from "../../simulation/plan.js";
import { runJobs } from "../../simulation/run.js";
import { compare } from "../index.js";
import { expectationOf } from "./expectation.js";
import { columnsOf } from "./simulated.js";
import { judgeOf } from "./verdict.js";

function runsOf(input, runs) {
  const plan = planSimulation({ ...input, runs, seed: 1 });
  const records = [...runJobs({ ...plan, snapshots: [] }, plan.jobs)].filter((event) => event.points);
  return records.map(({ points }) => columnsOf(points));
}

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
    init: { R: 0, S: 0, Q: 0.5, C: 0 },
  },
  "an escape that noise decides": {
    activation: "relu",
    K: 2,
    eta: 0.5,
    N: 100,
    time: 40,
    points: 11,
    init: { R: 0, S: 0, Q: 0.5, C: 0 },
  },
};

for (const [name, input] of Object.entries(SETTINGS)) {
  t.test(`false alarms are rare: ${name}`, async (t) => {
    const [[judge], runs] = [judgesFor(input), runsOf(input, 400)];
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
    runsOf({ ...input, ...error }, 10),
  );
  for (const judge of judgesFor(input)) {
    t.strictSame(
      planted.map((runs) => judge(runs).outcome),
      ["agree", "disagree", "disagree", "disagree"],
    );
  }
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

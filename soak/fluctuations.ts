// Predicted spreads are in order, and are those of simulated runs.
import { simulate } from "../entry/verification.js";
import { lastOf } from "../lib/arrays.js";
import { FORMULAS } from "./experiments.js";
import { demand } from "./invariants.js";

const RUNS = 24;
/** Runs are simulated if each has at most this many steps. */
const MOST_STEPS = 2e4;
/** The mean of the runs may miss by this many standard errors, and their spread by this factor. */
const ALLOWED = { errors: 6, factor: 2.5 };
/** Smaller spreads of ε_g are not resolved. */
const RESOLVED = 1e-9;

export const fluctuationsInput = (input, { pick, between }) => ({
  ...input,
  ...(FORMULAS.includes(input.activation) && { activation: "erf" }),
  ...{ order: undefined, times: undefined, points: 5, N: pick([1000, 1000, 1e6]), time: between(1, 40) },
});

export async function judgeFluctuations({ experiment, points, escape: crossing, leastN }) {
  for (const { time, epsilonStd, epsilonLow, epsilonMedian, epsilonHigh, QStd, RStd } of points) {
    demand(
      [epsilonStd, QStd, RStd].flat(2).every((spread) => spread >= 0),
      `a spread at t = ${time} is negative`,
    );
    demand(epsilonLow <= epsilonMedian && epsilonMedian <= epsilonHigh, `the band at t = ${time} is out of order`);
  }
  const last = lastOf(points);
  const times = [0, crossing?.low, crossing?.median, crossing?.high, last.time].filter(
    (time) => typeof time === "number",
  );
  demand(
    times.every((time, j) => !j || time >= times[j - 1]),
    "the escape times are out of order",
  );
  const { N } = experiment;
  if (N < leastN || N * last.time > MOST_STEPS || last.method !== "gaussian" || last.epsilonStd < RESOLVED) return;
  const { epsilon, epsilonStd } = lastOf((await simulate({ ...experiment, runs: RUNS }, { threads: 1 })).points);
  demand(
    Math.abs(epsilon - last.epsilon) < (ALLOWED.errors * last.epsilonStd) / Math.sqrt(RUNS),
    `runs end at ε_g = ${epsilon}, not ${last.epsilon}`,
  );
  demand(
    Math.abs(Math.log(epsilonStd / last.epsilonStd)) < Math.log(ALLOWED.factor),
    `runs end with a spread of ${epsilonStd}, not ${last.epsilonStd}`,
  );
}

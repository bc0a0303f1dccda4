// Short curves of the fixed-set theory, judged by simulation.
import { simulate } from "../entry/verification.js";
import { lastOf } from "../lib/arrays.js";
import { mean, standardDeviation } from "../lib/statistics.js";
import { createChooser, isCostly } from "./experiments.js";
import { checkCovariance, demand, modelOf } from "./invariants.js";

const RUNS = 6;
/** What N = 300 may add to the standard errors, as a share of an error. */
const FINITE_SIZE = 0.06;

/** Puts some experiments on a fixed set. That has a stream of its own, and changes no other choice. */
export function sometimesOnFixedSet(input) {
  const { chance, between } = createChooser(input.seed + 2e6);
  if (!chance(0.15) || isCostly(input) || input.order) return input;
  return { ...input, alpha: between(0.5, 30), accuracy: 0.1, time: Math.min(between(1, 8) / input.eta, 40) };
}

export async function judgeFixedSet(result) {
  const { accuracy, ...experiment } = result.experiment;
  const end = lastOf(result.points);
  checkCovariance(modelOf(result), end);
  if (!end.resolved || end.epsilon > result.points[0].epsilon || experiment.time < 1) return;
  const { runs } = await simulate({ ...experiment, N: 300, runs: RUNS, points: 2 }, { threads: 1 });
  for (const name of ["epsilon", "trainingError"]) {
    const values = runs.map(({ points }) => lastOf(points)[name]);
    const allowed =
      5 * Math.hypot(standardDeviation(values) / Math.sqrt(RUNS), end.standardError[name]) + FINITE_SIZE * end[name];
    demand(Math.abs(mean(values) - end[name]) <= allowed, `${name} is ${end[name]}, and ${mean(values)} in simulation`);
  }
}

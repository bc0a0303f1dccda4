// How finely a problem is first solved, and what that takes. The times are those of one core of a present-day machine.
// They only share out the work, and nothing reads a clock, so a result is the same on every machine.
import { clamp, linspace, matrix, sum } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import { teacherOverlaps, teacherWeights } from "../model/model.js";
import { modelAt } from "../model/stages.js";
import { newExampleAverages } from "./new-example.js";
import { busySteps, liftedStart, type Problem, type Resolution, visitsToStore } from "./solve.js";
import { fastestRate } from "./steps.js";
import { commonMultiple } from "./twins.js";
import { LANES } from "./workspace.js";

export const DEFAULT_ACCURACY = 0.02;
/** The pace that gives the default accuracy, and the most that leaves its check stable. */
const USUAL_PACE = 0.32;
const FASTEST_PACE = 0.42;
/** The pace of the check, within these multiples of the other. Beyond it, errors grow faster than its square. */
const COARSE = { pace: 0.53, least: 1.4, most: 2 };
/** Sampling biases a solution by about its rows of history over N, and needs some examples at a small α too. */
const LEAST_N = { always: 512, perRow: 8, examples: 2048 };
/** Cohorts are as large as leaves this many of them, and this many visits to them in a unit of time. */
const COHORT_SIZES = [64, 32];
const LEAST_COHORTS = { inAll: 48, visited: 12 };
/** The start and the end of a curve take about this many steps at a pace of 1, beside those of its fastest mode. */
const EXTRA_STEPS = 16;
/** A solution may take this many times the steps that are expected, as when the second layer grows. */
const SPARE_STEPS = 16;
export const MOST = { bytes: 1e9, seconds: 3600 };
/** Nanoseconds for a product in the kernel, for a field's activation and its normal, and for the bookkeeping. */
const NANOSECONDS = { product: 0.2, field: 9, cohort: 500, row: 6, step: 90_000 };

export interface Cost {
  seconds: number;
  bytes: number;
}

/** The steps of a solution at a pace of 1, from the fastest rate at the start and at a student of the teacher's size. */
export function stepsAtUnitPace(problem: Problem): number {
  const { model, symmetry, kappa, end } = problem;
  const start = liftedStart(problem);
  const { K, M } = model;
  const norm = mean(teacherOverlaps(model).map((row, n) => row[n]));
  const weight = Math.sqrt(sum(teacherWeights(model).map((a) => a * a)) / K);
  const grown = {
    Q: matrix(K, K, (i, k) => (i === k ? (model.spherical ? start.Q[i][i] : norm) : 0)),
    R: matrix(K, M, () => 0),
    v: start.v.map((v) => (model.etaOutput ? Math.max(Math.abs(v), weight) : v)),
  };
  const averages = [start, grown].map(newExampleAverages(model, symmetry));
  // Near a kink a small student bends fast, but it soon grows.
  if (!model.spherical) averages[0].bending.fill(0);
  const rates = linspace(0, end, model.schedules ? 101 : 2).map((time) => {
    const now = modelAt(model, time);
    const shrinking = start.v.map(() => now.weightDecay);
    return Math.max(...averages.map((each) => fastestRate(now, kappa, each, shrinking)));
  });
  return EXTRA_STEPS + end * mean(rates);
}

export function resolutionOf({ kappa, symmetry }: Problem, unitSteps: number, pace: number, N: number): Resolution {
  const steps = Math.ceil(unitSteps / pace);
  const largest = N * Math.min(kappa / LEAST_COHORTS.inAll, 1 / LEAST_COHORTS.visited);
  const wanted = COHORT_SIZES.find((size) => size <= largest) ?? LANES;
  const smallest = commonMultiple([LANES, symmetry.twins]);
  const cohortSize = smallest * Math.ceil(wanted / smallest);
  return { pace, N, cohortSize, steps, mostSteps: SPARE_STEPS * steps };
}

/** A check on `fine`, whose errors of the step and of the sample's size are both larger by `factor`. */
export function coarser(problem: Problem, fine: Resolution): { coarse: Resolution; factor: number } {
  const pace = clamp(COARSE.pace, COARSE.least * fine.pace, COARSE.most * fine.pace);
  const factor = (pace / fine.pace) ** 2;
  return { coarse: resolutionOf(problem, fine.steps * fine.pace, pace, fine.N / factor), factor };
}

/** The seconds for the weights, which do not depend on N. */
function weightSeconds({ model: { K, M }, symmetry }: Problem, steps: number): number {
  const products = sum(symmetry.sectors.map(({ size }) => (2 / 3) * (steps * size) ** 3 + 40 * steps ** 2 * size ** 2));
  return 1e-9 * (NANOSECONDS.product * (products + 200 * steps * K * (K + M) ** 2) + NANOSECONDS.step * steps);
}

/** Of one solution. */
export function costOf(problem: Problem, { N, cohortSize, steps }: Resolution): Cost {
  const { model, symmetry, kappa, end } = problem;
  const { K, M } = model;
  const busy = busySteps(end / kappa, steps);
  const stored = visitsToStore(end / kappa, steps);
  const cohorts = (N * kappa) / cohortSize;
  const perSector = (amount: (size: number, width: number) => number): number =>
    sum(symmetry.sectors.map(({ size, copies }) => amount(size, copies * cohortSize)));

  const products = perSector((size, width) => 2 * busy * size ** 2 * width + (busy ** 2 * size ** 3) / 1.5);
  const visit =
    NANOSECONDS.product * (products + 4 * K * K * cohortSize) +
    perSector((size) => size * (NANOSECONDS.cohort + NANOSECONDS.row * busy * size)) +
    NANOSECONDS.field * K * cohortSize;
  const examples = cohorts * busy * visit + (N * end * K * NANOSECONDS.field) / 2;

  const cohort =
    perSector((size, width) => 2 * stored * size * width + (stored * size) ** 2 / 2) + (2 * M + 1) * cohortSize;
  const weights = perSector((size) => (steps * size) ** 2 + 10 * SPARE_STEPS * steps * size ** 2);
  return {
    seconds: weightSeconds(problem, steps) + 1e-9 * examples,
    bytes: 8 * (weights - cohorts * Math.expm1(-end / kappa) * (cohort + M * M)),
  };
}

/** The resolution with which to begin. */
export function firstResolution(problem: Problem, accuracy: number): Resolution {
  const { symmetry, kappa, end } = problem;
  const finer = DEFAULT_ACCURACY / accuracy;
  const pace = Math.min(USUAL_PACE / Math.sqrt(finer), FASTEST_PACE);
  const unitSteps = stepsAtUnitPace(problem);
  const rows = busySteps(end / kappa, unitSteps / pace) * symmetry.sectors[0].size;
  const N = Math.max(LEAST_N.always, finer * Math.max(LEAST_N.always, LEAST_N.perRow * rows), LEAST_N.examples / kappa);
  return resolutionOf(problem, unitSteps, pace, N);
}

/** Refuses a job whose least `cost` is too large. */
export function checkFits(cost: Cost, { end, kappa }: Problem, { steps }: Resolution): void {
  if (cost.bytes <= MOST.bytes && cost.seconds <= MOST.seconds) return;
  const rough = (value: number): string => formatNumber(Number(value.toPrecision(2)));
  throw new InputError(
    `time: the fixed-set theory keeps every pair of its time steps. This job has about ${rough(steps)} steps and ${rough(end / kappa)} passes over the set, and would take ${rough(cost.bytes / 1e9)} GB and ${rough(cost.seconds / 60)} minutes. The limits are ${MOST.bytes / 1e9} GB and ${MOST.seconds / 60} minutes. Ask for a shorter time, a larger accuracy or a site-symmetric init, or use simulate.`,
  );
}

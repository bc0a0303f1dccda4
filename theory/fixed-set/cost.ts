// How finely a problem is first solved, and what that takes. The times are those of one core of a busy present-day machine.
// They only share out the work, and nothing reads a clock, so a result is the same on every machine.
import { clamp, linspace, matrix, sum } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { mean } from "../../lib/statistics.js";
import { teacherOverlaps, teacherWeights } from "../model/model.js";
import { modelAt } from "../model/stages.js";
import { newExampleAverages } from "./new-example.js";
import { SOBOL_LANES } from "./normals.js";
import { WORTHWHILE } from "./relabelling.js";
import { busySteps, type Floats, groupsOf, LASTING, type Resolution, visitsToStore } from "./resolution.js";
import { liftedStart, type Problem } from "./solve.js";
import { fastestRate } from "./steps.js";
import { commonMultiple } from "./twins.js";
import { LANES } from "./workspace.js";

export const DEFAULT_ACCURACY = 0.02;
/** The pace that gives the default accuracy, and the most that leaves its check stable. */
const USUAL_PACE = 0.32;
const FASTEST_PACE = 0.42;
/** The pace of the check, within these multiples of the other. Beyond it, errors grow faster than its square. */
const COARSE = { pace: 0.53, least: 1.4, most: 4.5 };
/** Sampling biases a solution by about its rows of history over N, and needs some examples at a small α, and some visits in a short step. */
const LEAST_N = { always: 512, perRow: 8, examples: 2048, perStep: 128 };
/**
 * Large cohorts are quick, but add noise, since their examples share the times of their visits. A size of this multiple of
 * √N lets both costs fall with N, and a long step has room for more. It leaves this many cohorts in all, and in a step.
 */
const COHORT = { perRootN: 2, most: 512, inAll: 48, inStep: 2 };
/**
 * The least sample takes less time than the weights, and seldom meets an aim near the default. A first round with a
 * `larger` sample, and if possible `shorter` steps, is only a little `slower`, and is often the last.
 */
const AMPLE = { from: 0.75, larger: [2, 3, 4, 5, 6, 8, 12, 16], shorter: 1.28, slower: 1.8, bytes: 100e6 };
/** The start and the end of a curve take about this many steps at a pace of 1, beside those of its fastest mode. */
const EXTRA_STEPS = 16;
/** A solution may take this many times the steps that are expected, as when the second layer grows. */
const SPARE_STEPS = 16;
/** The transposed copies of C and G, where they pay and fit, are kept for this many times the steps that are expected. */
const COPIED_STEPS = 1.25;
export const MOST = { bytes: 1e9, seconds: 3600 };
/**
 * Nanoseconds for a product of floats in an example's history and in the cache, for a field's activations and normal,
 * for a product in the weights, and for the bookkeeping.
 */
const NANOSECONDS = { history: 0.2, cached: 0.09, field: 11, weights: 0.55, cohort: 1000, row: 6, step: 80_000 };

/** Without transposed copies, C and G are read whole but only once. That takes as long as this share with the copies. */
const DENSE = { always: 0.25, perShare: 0.1 };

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

/** Twins differ by less than floats can tell. */
const firstFloats = ({ symmetry: { twins } }: Problem): Floats => ({ examples: twins === 1, weights: twins === 1 });

export function resolutionOf(
  problem: Problem,
  unitSteps: number,
  pace: number,
  N: number,
  { floats, thinFrom } = { floats: firstFloats(problem), thinFrom: Number.POSITIVE_INFINITY },
): Resolution {
  const { kappa, symmetry, end } = problem;
  const steps = Math.ceil(unitSteps / pace);
  const balanced = COHORT.perRootN * Math.sqrt(N) * Math.max(1, pace / USUAL_PACE);
  const lanes = floats.examples ? 2 * LANES : LANES;
  const smallest = commonMultiple([lanes, SOBOL_LANES * symmetry.twins]);
  const wanted = Math.min(balanced, COHORT.most, (N * kappa) / COHORT.inAll, (N * end) / steps / COHORT.inStep);
  const cohortSize = smallest * Math.ceil((lanes * Math.max(1, Math.floor(wanted / lanes))) / smallest);
  const plain = { pace, N, thinFrom, cohortSize, floats, steps, mostSteps: SPARE_STEPS * steps, copiedSteps: 0 };
  const copied = { ...plain, copiedSteps: COPIED_STEPS * steps };
  const { seconds, bytes } = costOf(problem, copied);
  return bytes <= MOST.bytes && seconds < costOf(problem, plain).seconds ? copied : plain;
}

/** The same with another pace and sample. */
export const adjusted = (problem: Problem, from: Resolution, pace: number, N: number): Resolution =>
  resolutionOf(problem, from.steps * from.pace, pace, N, from);

/** A check on `fine`, whose errors of the step and of the sample's size are both larger by `factor`. */
export function coarser(problem: Problem, fine: Resolution): { coarse: Resolution; factor: number } {
  const pace = clamp(COARSE.pace, COARSE.least * fine.pace, COARSE.most * fine.pace);
  const factor = (pace / fine.pace) ** 2;
  return { coarse: adjusted(problem, fine, pace, fine.N / factor), factor };
}

/** The seconds for the weights. A step reads the share of C and G at which its cohorts have had visits. */
function weightSeconds(
  { model: { K, M }, symmetry, kappa, end }: Problem,
  { N, thinFrom, cohortSize, steps, copiedSteps, floats }: Resolution,
): number {
  const shareAt = (visits: number): number => -Math.expm1((-visits * (end / steps) ** 2) / (cohortSize * kappa));
  const early = Math.min(1, thinFrom / end) ** 3;
  const share = early * shareAt(N) + (1 - early) * shareAt(LASTING * N);
  const read = (floats.weights ? 1 / 2 : 1) * (copiedSteps ? share : DENSE.always + DENSE.perShare * share);
  const products = sum(
    symmetry.sectors.map(({ size }) => (2 / 3) * read * (steps * size) ** 3 + 30 * (steps * size) ** 2),
  );
  return 1e-9 * (NANOSECONDS.weights * (products + 70 * steps * K * (K + M) ** 2) + NANOSECONDS.step * steps);
}

const relabellingProducts = (M: number): number => (M <= WORTHWHILE.units ? (M - 1) * (2 * M * M + 20) : 0);

/** Of the examples, if all of them are followed up to `end`. */
function exampleCost(problem: Problem, resolution: Resolution, end: number): Cost {
  const { N, cohortSize, floats } = resolution;
  const { model, symmetry, kappa } = problem;
  const steps = (resolution.steps * end) / problem.end;
  const { K, M } = model;
  const busy = busySteps(end / kappa, steps);
  const stored = visitsToStore(end / kappa, steps);
  const cohorts = (N * kappa) / cohortSize;
  const perSector = (amount: (size: number, width: number) => number): number =>
    sum(symmetry.sectors.map(({ size, copies }) => amount(size, copies * cohortSize)));

  const wordsEach = floats.examples ? 1 / 2 : 1;
  const history = perSector((size, width) => 2 * busy * size ** 2 * width);
  const cached = (4 * K * K + (symmetry.breaksTeacherSymmetry ? relabellingProducts(M) : 0)) * cohortSize;
  const visit =
    2 * wordsEach * (NANOSECONDS.history * history + NANOSECONDS.cached * cached + NANOSECONDS.field * K * cohortSize) +
    perSector((size) => (NANOSECONDS.cached * busy ** 2 * size ** 3) / 1.5) +
    perSector((size) => size * (NANOSECONDS.cohort + NANOSECONDS.row * busy * size));
  const examples =
    cohorts * busy * visit + Math.max(0, N * end - cohorts * cohortSize * busy) * K * NANOSECONDS.field * wordsEach;

  const numbers = perSector((size, width) => 2 * stored * size * width) + (2 * M + 2) * cohortSize;
  const cohort = wordsEach * numbers + perSector((size) => (stored * size) ** 2 / 2);
  return { seconds: 1e-9 * examples, bytes: -8 * cohorts * Math.expm1(-end / kappa) * (cohort + M * M) };
}

/** Of one solution. */
export function costOf(problem: Problem, resolution: Resolution): Cost {
  const { steps, copiedSteps } = resolution;
  const words = problem.symmetry.sectors.map(
    ({ size }) => (copiedSteps ? 2 : 1) * (steps * size) ** 2 + 10 * SPARE_STEPS * steps * size ** 2,
  );
  const cost = { seconds: weightSeconds(problem, resolution), bytes: 8 * sum(words) };
  for (const { share, until } of groupsOf(resolution, problem.end)) {
    const { seconds, bytes } = exampleCost(problem, resolution, until);
    cost.seconds += share * seconds;
    cost.bytes += share * bytes;
  }
  return cost;
}

/** Of one solution and of its check, one after the other. */
export function checkedCost(problem: Problem, fine: Resolution, { coarse } = coarser(problem, fine)): Cost {
  const { seconds, bytes } = costOf(problem, fine);
  return { seconds: seconds + costOf(problem, coarse).seconds, bytes };
}

/** The resolution with which to begin. */
export function firstResolution(problem: Problem, accuracy: number): Resolution {
  const { symmetry, kappa, end } = problem;
  const finer = DEFAULT_ACCURACY / accuracy;
  const pace = Math.min(USUAL_PACE / Math.sqrt(finer), FASTEST_PACE);
  const unitSteps = stepsAtUnitPace(problem);
  const rows = busySteps(end / kappa, unitSteps / pace) * symmetry.sectors[0].size;
  const N = Math.max(LEAST_N.always, finer * Math.max(LEAST_N.always, LEAST_N.perRow * rows), LEAST_N.examples / kappa);
  const at = (pace: number, N: number): Resolution =>
    resolutionOf(problem, unitSteps, pace, Math.max(N, (LEAST_N.perStep * unitSteps) / pace / end));
  const least = at(pace, N);
  if (finer < AMPLE.from) return least;
  const { seconds, bytes } = checkedCost(problem, least);
  const isCheap = (resolution: Resolution): boolean => {
    const cost = checkedCost(problem, resolution);
    return cost.seconds <= AMPLE.slower * seconds && cost.bytes <= Math.min(bytes + AMPLE.bytes, MOST.bytes);
  };
  const ample = [1, AMPLE.shorter].flatMap((shorter) => AMPLE.larger.map((larger) => at(pace / shorter, larger * N)));
  return ample.findLast(isCheap) ?? least;
}

/** Refuses a job whose least `cost` is too large. */
export function checkFits(cost: Cost, { end, kappa }: Problem, { steps }: Resolution): void {
  if (cost.bytes <= MOST.bytes && cost.seconds <= MOST.seconds) return;
  const rough = (value: number): string => formatNumber(Number(value.toPrecision(2)));
  throw new InputError(
    `time: the fixed-set theory keeps every pair of its time steps. This job has about ${rough(steps)} steps and ${rough(end / kappa)} passes over the set, and would take ${rough(cost.bytes / 1e9)} GB and ${rough(cost.seconds / 60)} minutes. The limits are ${MOST.bytes / 1e9} GB and ${MOST.seconds / 60} minutes. Ask for a shorter time, a larger accuracy or a site-symmetric init, or use simulate.`,
  );
}

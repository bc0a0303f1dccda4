// The curve and its standard errors. Independent solutions give the error of sampling. As many coarser ones, with longer
// steps and fewer examples, give the error that all of them share. The sample grows until the accuracy is met.
import { median } from "d3-array";
import { clamp, highest, lastOf, leastBy, vector } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { ExperimentInput } from "../experiment/schema.js";
import type { Overlaps } from "../model/overlaps.js";
import { type Batch, solveBatch, type Work } from "./batch.js";
import {
  type Cost,
  checkedCost,
  checkFits,
  coarser,
  DEFAULT_ACCURACY,
  firstResolution,
  MOST,
  refined,
  withStepError,
} from "./cost.js";
import { type Floats, LASTING, type Resolution } from "./resolution.js";
import type { Problem, Solution } from "./solve.js";
import { COLUMNS, countFor, Tally, worth } from "./tally.js";
import { createWorkspace } from "./workspace.js";

export interface Request {
  input: ExperimentInput;
  times: number[];
  accuracy: number;
  seed: number;
  /** The most work at the default accuracy, if less than the usual `BUDGET`. */
  seconds?: number;
  /** The numbers of a state that are wanted. */
  overlapsOf(state: Overlaps): number[];
  onProgress?(fraction: number): void;
}

export interface Values {
  epsilon: number;
  trainingError: number;
  overlaps: number[];
}

export interface Estimate extends Values {
  standardError: Values;
  /** Twice the standard error over what the accuracy allows, for the worst of ε_g and the overlaps. */
  shortfall: number;
  /** The factor by which the sample should grow to meet it. */
  growth: number;
  /** Whether ε_g falls exponentially, and has fallen so far that its exponent is what sampling must resolve, and whether it is lost in rounding. */
  isSmall: boolean;
  isLost: boolean;
}

export interface Effort {
  /** The independent solutions, and the time steps and visited sample examples of each. */
  solutions: number;
  steps: number;
  examples: number;
}

/** The solutions with which to begin, and those that do from a rough accuracy on. */
const LEAST_SOLUTIONS = { usual: 8, rough: 5, from: 0.1 };
/** The seconds that the default accuracy may take, and those if it would be missed even so, at most of the points that miss it now. */
const BUDGET = { all: 150, outOfReach: 30 };
/** The same for a tail of small errors, of which any work would resolve only a little more. */
const TAIL_BUDGET = { all: 6, outOfReach: 1.5 };
/** A job whose least solutions take long gets this many times their seconds in any case. */
const LEAST_ROUNDS = 2;
/** The seconds that are left are used in steps of the sample's size by these factors. */
const GROWTH_STEPS = [2, 1.25, 1.05];
/** A plan has at most this many times the examples of the round before, whose errors tell only roughly what is needed. */
const MOST_GROWTH = 128;
/** An error that falls exponentially is small below this share of the curve's largest. */
const SMALL_ERROR = 0.005;
/** The share of the work that remains which the first round usually is, and a later one that has all that seems needed. */
const ROUND_SHARE = { first: 0.2, later: 0.8 };
/** More solutions are planned than the errors so far ask for, so that the work does not end on a lucky scatter. */
const MARGIN = 1.1;
/** An ensemble's solutions grow by at most this factor in a round, since a few tell only roughly how many are needed. */
const ROUND_GROWTH = 2;
/** The check's estimate of the shared error is mostly noise at first, so it asks for at most this growth. */
const CHECK_GROWTH = 1.4;
/** A difference between the two resolutions is no accident from this many of its standard errors. */
const SIGNIFICANT = 3;
/** A step in which ε_g falls by the share Δ errs by about this times pace · Δ², as the exact linear solution shows. */
const FALL_ERROR = 0.1;
/** The workspace has room for this many times the memory of the first solutions. Later ones leave a margin, also for doubles. */
const ROOM = { factor: 6, least: 600e6, most: 2e9, margin: 2.2 };

/** Solutions at a resolution and at its coarser check. */
class Ensemble {
  readonly fine: Tally;
  private readonly coarse: Tally;
  readonly check: { coarse: Resolution; factor: number };
  /** Of one solution of each kind. */
  readonly cost: Cost;
  steps = 0;
  /** Where floats have been enough for every solution. */
  private floats: Floats;

  constructor(
    private readonly problem: Problem,
    readonly request: Request,
    readonly resolution: Resolution,
  ) {
    [this.fine, this.coarse] = [0, 1].map(() => new Tally(request.times, request.overlapsOf));
    this.floats = resolution.floats;
    this.check = coarser(problem, resolution);
    this.cost = checkedCost(problem, resolution);
  }

  get leastSolutions(): number {
    return this.request.accuracy < LEAST_SOLUTIONS.from ? LEAST_SOLUTIONS.usual : LEAST_SOLUTIONS.rough;
  }

  get leastCost(): Cost {
    return { ...this.cost, seconds: this.leastSolutions * this.cost.seconds };
  }

  add([fine, coarse]: Solution[]): void {
    this.steps = fine.errorRatios.length;
    const { examples, weights } = this.floats;
    this.floats = { examples: examples && fine.floats.examples, weights: weights && fine.floats.weights };
    this.fine.add(fine);
    this.coarse.add(coarse);
  }

  /** The error that the fine solutions share, by Richardson's rule, and the variance of this estimate. */
  private bias(index: number, column: number): { bias: number; variance: number } {
    const { fine, coarse } = this;
    const excess = this.check.factor - 1;
    return {
      bias: (coarse.means[index][column] - fine.means[index][column]) / excess,
      variance: (coarse.variance(index, column) + fine.variance(index, column)) / excess ** 2,
    };
  }

  /** The error that the steps leave in ln ε_g at least. The difference of the resolutions can hide it in its noise. */
  private leastBias(index: number, column: number): number {
    return column === COLUMNS.logError ? FALL_ERROR * this.resolution.pace * this.fine.squaredFalls[index] : 0;
  }

  private standardError(index: number, column: number): number {
    const { bias, variance } = this.bias(index, column);
    return Math.sqrt(
      this.fine.variance(index, column) + Math.max(this.leastBias(index, column) ** 2, bias ** 2 - variance),
    );
  }

  /** Whether the shared error alone takes most of what the accuracy allows, so that more solutions would not help. */
  isTooCoarse(index: number): boolean {
    return this.allowedErrors(index).some((allowed, column) => {
      const { bias, variance } = this.bias(index, column);
      const known = Math.max(
        this.leastBias(index, column) ** 2,
        bias ** 2 > SIGNIFICANT ** 2 * variance ? bias ** 2 : 0,
      );
      return known > allowed ** 2 / 2;
    });
  }

  /** Half of the accuracy: relative in ε_g, and in the overlaps half of that again, in units of the largest above 1. */
  private allowedErrors(index: number): number[] {
    const means = this.fine.means[index];
    const size = highest([1, ...means.subarray(COLUMNS.overlaps).map(Math.abs)]);
    const { accuracy } = this.request;
    return [
      accuracy / 2,
      Number.POSITIVE_INFINITY,
      ...vector(means.length - COLUMNS.overlaps, () => (size * accuracy) / 4),
    ];
  }

  estimates(): Estimate[] {
    const { times } = this.request;
    const noiseError = this.problem.model.noise ** 2 / 2;
    const largest = this.fine.largestError;
    return this.fine.means.map(([logError, ratio, ...overlaps], index) => {
      const errors = vector(COLUMNS.overlaps + overlaps.length, (column) => this.standardError(index, column));
      const isLost = times[index] >= this.fine.lostAt;
      const epsilon = Math.exp(logError) - Number.MIN_VALUE;
      const epsilonError = epsilon * (isLost ? 1 : Math.sinh(errors[COLUMNS.logError]));
      const trainingError = Math.hypot(ratio * epsilonError, errors[COLUMNS.errorRatio] * (epsilon + noiseError));
      const allowed = this.allowedErrors(index);
      const shortfall = highest(allowed.map((most, column) => errors[column] / most));
      const sampling = highest(allowed.map((most, column) => this.fine.variance(index, column) / most ** 2));
      return {
        ...{ epsilon, trainingError: Math.max(0, ratio) * (epsilon + noiseError), overlaps },
        standardError: { epsilon: epsilonError, trainingError, overlaps: errors.slice(COLUMNS.overlaps) },
        shortfall: isLost ? Number.POSITIVE_INFINITY : shortfall,
        growth: MARGIN * Math.max(sampling, Math.min(shortfall ** 2, CHECK_GROWTH)),
        isSmall: isLost || (this.fine.isFalling[index] && epsilon < SMALL_ERROR * largest),
        isLost,
      };
    });
  }

  /** A new ensemble of `solutions` with `larger` times the examples, and steps that are `shorter` by a factor. */
  changed(solutions: number, larger: number, shorter: number, thinFrom = Number.POSITIVE_INFINITY): Stage {
    const { problem, request, resolution, floats } = this;
    const finer = refined(problem, { ...resolution, floats, thinFrom }, { solutions, larger, shorter });
    return { ensemble: new Ensemble(problem, request, finer), solutions };
  }
}

function firstEnsemble(problem: Problem, request: Request): Ensemble {
  const ensemble = new Ensemble(problem, request, firstResolution(problem, request.accuracy));
  checkFits(ensemble.leastCost, problem, ensemble.resolution);
  return ensemble;
}

/** The least that `estimate` takes. It refuses a job that cannot fit. */
export const leastCost = (problem: Problem, request: Request): Cost => firstEnsemble(problem, request).leastCost;

/** A way to go on: an ensemble, and the solutions that it is to have. */
interface Stage {
  ensemble: Ensemble;
  solutions: number;
  /** The seconds that it and the rounds after it are expected to take. */
  foreseen?: number;
}

interface Change {
  growth: number;
  shorter: number;
  thinFrom: number;
}

type HasRoom = (ensemble: Ensemble) => boolean;

const secondsLeft = ({ ensemble, solutions }: Stage): number =>
  (solutions - ensemble.fine.count) * ensemble.cost.seconds;

/** The quickest way to `growth` times the examples: more solutions, or new and larger ones, as `shorter` steps need. */
function grown(ensemble: Ensemble, { growth, shorter, thinFrom }: Change, hasRoom: HasRoom): Stage | undefined {
  const wanted = growth * worth(ensemble.fine.count);
  const solutions = countFor(wanted);
  const least = ensemble.leastSolutions;
  const fresh: Stage[] = [];
  if (shorter > 1) {
    // The shared error has a part from the sample's size, so that grows alike if there is room.
    const [alike, same] = [shorter ** 2, 1].map((larger) =>
      ensemble.changed(Math.max(least, Math.ceil(solutions / larger)), larger, shorter, thinFrom),
    );
    fresh.push(hasRoom(alike.ensemble) ? alike : same);
  }
  for (let count = least; count * shorter ** 2 < solutions; count += Math.floor(count / 2))
    fresh.push(ensemble.changed(count, wanted / worth(count), shorter, thinFrom));
  const stages = [
    ...(shorter === 1 ? [{ ensemble, solutions }] : []),
    ...fresh.filter((each) => hasRoom(each.ensemble)),
  ];
  const price = (stage: Stage): number =>
    secondsLeft(stage) * withStepError(stage.ensemble.resolution, stage.solutions);
  return stages.length ? leastBy(stages, price) : undefined;
}

type Budget = typeof BUDGET;
type Budgets = Record<"usual" | "tail", Budget>;

function budgetsOf({ accuracy, seconds = BUDGET.all }: Request, least: Cost): Budgets {
  const effort = (DEFAULT_ACCURACY / accuracy) ** 2;
  const rounds = Math.max(1, Math.min(1, effort) * LEAST_ROUNDS);
  const scaled = ({ all, outOfReach }: Budget, floor: number): Budget => {
    const scale = (each: number): number => Math.min(MOST.seconds, Math.max(effort * Math.min(each, seconds), floor));
    return { all: scale(all), outOfReach: scale(outOfReach) };
  };
  return { usual: scaled(BUDGET, rounds * least.seconds), tail: scaled(TAIL_BUDGET, 0) };
}

/** What to do next, after the seconds that are `spent`, if anything would help. */
function nextStage(ensemble: Ensemble, budgets: Budgets, spent: number, hasRoom: HasRoom): Stage | undefined {
  const points = [...ensemble.estimates().entries()].filter(([, { isLost }]) => !isLost);
  const missed = points.filter(([, { shortfall }]) => shortfall > 1);
  if (!missed.length) return undefined;
  const [large, small] = [false, true].map((wanted) => missed.filter(([, { isSmall }]) => isSmall === wanted));

  /** The sample is thinned after the last point that needs most of it. The tail counts only where the work is for it. */
  const stageFor = (growth: number, shorter: number, isForTail: boolean): Stage | undefined => {
    const last = points.findLast(([, point]) => point.growth > LASTING * growth && (isForTail || !point.isSmall));
    const thinFrom = last && last !== lastOf(points) ? ensemble.request.times[last[0] + 1] : Number.POSITIVE_INFINITY;
    return grown(ensemble, { growth, shorter, thinFrom }, hasRoom);
  };
  const fits = (growth: number, shorter: number, some: typeof missed, seconds: number): boolean => {
    const stage = stageFor(growth, shorter, some === small);
    return stage !== undefined && secondsLeft(stage) <= seconds - spent;
  };
  const secondsFor = (some: typeof missed, { all, outOfReach }: Budget): number => {
    const typical = median(some, ([, { growth }]) => growth / MARGIN);
    return typical && fits(typical, 1, some, all) ? all : outOfReach;
  };
  const [seconds, tailSeconds] = [secondsFor(large, budgets.usual), secondsFor(small, budgets.tail)];
  const isTooCoarse = large.some(([index]) => ensemble.isTooCoarse(index));
  const shorter = isTooCoarse && fits(1, Math.SQRT2, large, seconds) ? Math.SQRT2 : 1;

  /** The growth that the points need, and the most of it that this round can have. */
  const growthFor = (some: typeof missed, allowed: number): { needs: number[]; most: number } => {
    const needs = some.map(([, { growth }]) => growth);
    const wanted = Math.min(highest([1, ...needs]), MOST_GROWTH);
    if (wanted === 1 || fits(wanted, shorter, some, allowed)) return { needs, most: wanted };
    let most = 1;
    for (const factor of GROWTH_STEPS)
      while (most * factor < wanted && fits(most * factor, shorter, some, allowed)) most *= factor;
    return { needs, most };
  };
  const [usual, tail] = [growthFor(large, seconds), growthFor(small, tailSeconds)];
  const affordable = tail.needs.map((needed) => Math.min(needed, MOST_GROWTH)).filter((each) => each <= tail.most);
  const growth = highest([usual.most, ...affordable]);
  const stage = growth > 1 || shorter > 1 ? stageFor(growth, shorter, growth > usual.most) : undefined;
  if (!stage) return undefined;
  const foreseen = (secondsLeft(stage) * highest([growth, ...usual.needs])) / growth / ROUND_SHARE.later;
  return { ...stage, foreseen: Math.min(foreseen, seconds - spent) };
}

export function* estimate(problem: Problem, request: Request): Work<{ estimates: Estimate[]; effort: Effort }> {
  const { input, seed, accuracy } = request;
  const pilot = firstEnsemble(problem, request);
  let stage: Stage = { ensemble: pilot, solutions: pilot.leastSolutions };
  const first = pilot.leastCost;
  const effort = (DEFAULT_ACCURACY / accuracy) ** 2;
  const budgets = budgetsOf(request, first);
  const room = Math.min(ROOM.most, clamp(effort, 1 / ROOM.factor, 1) * ROOM.least + ROOM.factor * first.bytes);
  const space = createWorkspace(room);
  const hasRoom = ({ cost }: Ensemble): boolean => cost.bytes <= room / ROOM.margin;

  let [done, spent, stream] = [0, 0, 0];
  for (;;) {
    const { ensemble, solutions } = stage;
    const { cost, resolution, check } = ensemble;
    const round = Math.max(ensemble.leastSolutions, Math.ceil(ROUND_GROWTH * ensemble.fine.count));
    const count = Math.min(solutions, round) - ensemble.fine.count;
    const batch: Batch = { resolutions: [resolution, check.coarse], seed, firstStream: stream, count, room };
    const { foreseen = Math.min(secondsLeft(stage) / ROUND_SHARE.first, budgets.usual.all - spent) } = stage;
    const [from, part] = [done, (count * cost.seconds) / Math.max(foreseen, secondsLeft(stage))];
    const onProgress = (share: number): void => {
      // A solution can start again.
      done = clamp(from + (1 - from) * part * share, done, 1);
      request.onProgress?.(done);
    };
    const outcomes = yield {
      batch,
      cost,
      input,
      solveHere: (take) => solveBatch(space, problem, batch, onProgress, take),
    };

    // Threads go on past another's failure, and what they find there must not count.
    const failed = outcomes.find(({ failure }) => failure);
    const used = failed ? outcomes.indexOf(failed) + 1 : outcomes.length;
    stream += used;
    spent += used * cost.seconds;
    if (failed) {
      // Shorter steps help if only the check diverges.
      stage = ensemble.changed(ensemble.leastSolutions, 2, Math.SQRT2);
      if (!failed.solutions.length || spent > budgets.usual.all || !hasRoom(stage.ensemble))
        throw new ComputationError(failed.failure as string);
      continue;
    }
    for (const outcome of outcomes) ensemble.add(outcome.solutions);
    const next = nextStage(ensemble, budgets, spent, hasRoom);
    if (!next) {
      request.onProgress?.(1);
      const examples = Math.round(-resolution.N * problem.kappa * Math.expm1(-problem.end / problem.kappa));
      return {
        estimates: ensemble.estimates(),
        effort: { solutions: ensemble.fine.count, steps: ensemble.steps, examples },
      };
    }
    stage = next;
  }
}

// The curve and its standard errors. Independent solutions give the error of sampling. As many coarser ones, with longer
// steps and fewer examples, give the error that all of them share. The sample grows until the accuracy is met.
import { clamp, highest, leastBy, vector } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { Overlaps } from "../model/overlaps.js";
import { type Cost, checkFits, coarser, costOf, DEFAULT_ACCURACY, firstResolution, resolutionOf } from "./cost.js";
import { type Problem, type Resolution, solve } from "./solve.js";
import { COLUMNS, Tally } from "./tally.js";
import { createWorkspace, type Workspace } from "./workspace.js";

export interface Request {
  times: number[];
  accuracy: number;
  seed: number;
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
  /** Whether ε_g has fallen so far that its exponent is what sampling must resolve, and whether it is lost in rounding. */
  isSmall: boolean;
  isLost: boolean;
}

export interface Effort {
  /** The independent solutions, and the time steps and visited sample examples of each. */
  solutions: number;
  steps: number;
  examples: number;
}

const LEAST_SOLUTIONS = 8;
/** The seconds that the default accuracy may take: at least these, and this many times those of the least solutions. */
const BUDGET = { seconds: 2.4, rounds: 2 };
/** Errors below this share of the curve's largest are small, and get only this share of the budget. */
const SMALL = { error: 0.005, budget: 0.3 };
/** More solutions are planned than the errors so far ask for, so that one more round is usually the last. */
const MARGIN = 1.25;
/** A difference between the two resolutions is no accident from this many of its standard errors. */
const SIGNIFICANT = 3;
/** A step in which ε_g falls by the share Δ errs by about this times pace · Δ², as the exact linear solution shows. */
const FALL_ERROR = 0.1;
/** The workspace has room for this many times the memory of the first solutions. Later ones leave a margin. */
const ROOM = { factor: 6, least: 300e6, most: 2e9, margin: 1.5 };

/** Solutions at a resolution and at its coarser check. */
class Ensemble {
  readonly fine: Tally;
  private readonly coarse: Tally;
  private readonly check: { coarse: Resolution; factor: number };
  /** Of one solution of each kind. */
  readonly cost: Cost;
  steps = 0;

  constructor(
    private readonly problem: Problem,
    private readonly request: Request,
    readonly resolution: Resolution,
  ) {
    [this.fine, this.coarse] = [0, 1].map(() => new Tally(request.times, request.overlapsOf));
    this.check = coarser(problem, resolution);
    const [fine, coarse] = [resolution, this.check.coarse].map((each) => costOf(problem, each));
    this.cost = { seconds: fine.seconds + coarse.seconds, bytes: fine.bytes };
  }

  get leastCost(): Cost {
    return { ...this.cost, seconds: LEAST_SOLUTIONS * this.cost.seconds };
  }

  /** Adds a solution of each kind, from two streams of the seed. Returns the failure of the coarse one, if it fails. */
  extend(space: Workspace, stream: number, onStep: (share: number) => void): ComputationError | undefined {
    const { problem, request } = this;
    // Stream 0 draws a random start.
    space.seed(request.seed, 2 * stream + 1);
    const solution = solve(space, problem, this.resolution, onStep);
    this.steps = solution.errorRatios.length;
    this.fine.add(solution);
    space.seed(request.seed, 2 * stream + 2);
    try {
      this.coarse.add(solve(space, problem, this.check.coarse, () => onStep(1)));
    } catch (error) {
      if (error instanceof ComputationError) return error;
      throw error;
    }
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
      const shortfall = highest(this.allowedErrors(index).map((allowed, column) => errors[column] / allowed));
      return {
        ...{ epsilon, trainingError: Math.max(0, ratio) * (epsilon + noiseError), overlaps },
        standardError: { epsilon: epsilonError, trainingError, overlaps: errors.slice(COLUMNS.overlaps) },
        shortfall: isLost ? Number.POSITIVE_INFINITY : shortfall,
        isSmall: isLost || epsilon < SMALL.error * largest,
        isLost,
      };
    });
  }

  /** A new ensemble with `larger` times the examples, and steps that are `shorter` by a factor. */
  changed(larger: number, shorter = 1): Ensemble {
    const { pace, N, steps } = this.resolution;
    return new Ensemble(
      this.problem,
      this.request,
      resolutionOf(this.problem, steps * pace, pace / shorter, larger * N),
    );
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
}

const secondsLeft = ({ ensemble, solutions }: Stage): number =>
  (solutions - ensemble.fine.count) * ensemble.cost.seconds;

/** The quickest way to `growth` times the examples: more solutions, or new and larger ones. */
function grown(ensemble: Ensemble, growth: number, hasRoom: (ensemble: Ensemble) => boolean): Stage {
  const solutions = Math.ceil(growth * ensemble.fine.count);
  const stages = [{ ensemble, solutions }];
  for (let count = LEAST_SOLUTIONS; count < solutions; count *= 2) {
    const larger = ensemble.changed(solutions / count);
    if (hasRoom(larger)) stages.push({ ensemble: larger, solutions: count });
  }
  return leastBy(stages, secondsLeft);
}

/** What to do next with the seconds that are left of the budget, if anything would help. */
function nextStage(
  ensemble: Ensemble,
  budget: number,
  spent: number,
  hasRoom: (ensemble: Ensemble) => boolean,
): Stage | undefined {
  const missed = [...ensemble.estimates().entries()].filter(([, { shortfall, isLost }]) => shortfall > 1 && !isLost);
  const growthWithin = (seconds: number): number => {
    let growth = 1;
    while (secondsLeft(grown(ensemble, growth * MARGIN, hasRoom)) <= seconds) growth *= MARGIN;
    return growth;
  };
  if (!missed.length) return undefined;
  const [most, mostIfSmall] = [budget, SMALL.budget * budget].map((seconds) => growthWithin(seconds - spent));
  const growths = missed.map(([, { shortfall, isSmall }]) => {
    const needed = MARGIN * shortfall ** 2;
    return isSmall && needed > mostIfSmall ? 1 : Math.min(needed, most);
  });

  if (missed.some(([index, { isSmall }]) => !isSmall && ensemble.isTooCoarse(index))) {
    const refined = { ensemble: ensemble.changed(2, Math.SQRT2), solutions: LEAST_SOLUTIONS };
    if (hasRoom(refined.ensemble) && secondsLeft(refined) <= budget - spent) return refined;
  }
  return highest(growths) > 1 ? grown(ensemble, highest(growths), hasRoom) : undefined;
}

export function estimate(problem: Problem, request: Request): { estimates: Estimate[]; effort: Effort } {
  let stage: Stage = { ensemble: firstEnsemble(problem, request), solutions: LEAST_SOLUTIONS };
  const first = stage.ensemble.leastCost;
  const effort = (DEFAULT_ACCURACY / request.accuracy) ** 2;
  const budget = Math.max(effort * BUDGET.seconds, Math.max(1, Math.min(1, effort) * BUDGET.rounds) * first.seconds);
  const room = Math.min(ROOM.most, ROOM.least + ROOM.factor * first.bytes);
  const space = createWorkspace(room);
  const hasRoom = ({ cost }: Ensemble): boolean => cost.bytes <= room / ROOM.margin;

  let done = 0;
  for (let [spent, stream] = [0, 0]; ; stream++) {
    const { ensemble, solutions } = stage;
    const { seconds } = ensemble.cost;
    const failure = ensemble.extend(space, stream, (share) => {
      // A solution can start again.
      done = clamp((spent + share * seconds) / budget, done, 1);
      request.onProgress?.(done);
    });
    spent += seconds;
    if (failure) {
      // Only the longer steps diverge.
      stage = { ensemble: ensemble.changed(2, Math.SQRT2), solutions: LEAST_SOLUTIONS };
      if (spent > budget || !hasRoom(stage.ensemble)) throw failure;
    } else if (ensemble.fine.count === solutions) {
      const next = nextStage(ensemble, budget, spent, hasRoom);
      if (!next) {
        request.onProgress?.(1);
        const examples = Math.round(-ensemble.resolution.N * problem.kappa * Math.expm1(-problem.end / problem.kappa));
        return { estimates: ensemble.estimates(), effort: { solutions, steps: ensemble.steps, examples } };
      }
      stage = next;
    }
  }
}

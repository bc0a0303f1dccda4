// The curve and its standard errors. The sample grows, in rounds, until the accuracy is met.
import { clamp } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { type Batch, solveBatch, type Work } from "./batch.js";
import { type Cost, checkFits, DEFAULT_ACCURACY, firstResolution } from "./cost.js";
import { Ensemble, type Estimate, type Request } from "./ensemble.js";
import { budgetsOf, nextStage, type Stage, secondsLeft } from "./plan.js";
import type { Problem } from "./solve.js";
import { createWorkspace } from "./workspace.js";

export interface Effort {
  /** The independent solutions, and the time steps and visited sample examples of each. */
  solutions: number;
  steps: number;
  examples: number;
}

/** The share of the work that remains which the first round usually is, and a later stage. */
const ROUND_SHARE = { first: 0.2, later: 0.8 };
/** An ensemble's solutions grow by at most this factor in a round, since a few tell only roughly how many are needed. */
const ROUND_GROWTH = 1.5;
/** The workspace has room for this many times the memory of the first solutions. Later ones leave a margin, also for doubles. */
const ROOM = { factor: 6, least: 600e6, most: 2e9, margin: 2.2 };

function firstEnsemble(problem: Problem, request: Request): Ensemble {
  const ensemble = new Ensemble(problem, request, firstResolution(problem, request.accuracy));
  checkFits(ensemble.leastCost, problem, ensemble.resolution);
  return ensemble;
}

/** The least that `estimate` takes. It refuses a job that cannot fit. */
export const leastCost = (problem: Problem, request: Request): Cost => firstEnsemble(problem, request).leastCost;

export function* estimate(problem: Problem, request: Request): Work<{ estimates: Estimate[]; effort: Effort }> {
  const { input, seed, accuracy } = request;
  const pilot = firstEnsemble(problem, request);
  let stage: Stage = { ensemble: pilot, solutions: pilot.leastSolutions };
  const first = pilot.leastCost;
  const effort = (DEFAULT_ACCURACY / accuracy) ** 2;
  const budgets = budgetsOf(pilot);
  const room = Math.min(ROOM.most, clamp(effort, 1 / ROOM.factor, 1) * ROOM.least + ROOM.factor * first.bytes);
  const space = createWorkspace(room);
  const bytes = room / ROOM.margin;

  let [done, spent, stream] = [0, 0, 0];
  for (;;) {
    const { ensemble, solutions } = stage;
    const { cost, resolution, check } = ensemble;
    const round = Math.max(ensemble.leastSolutions, 2 * Math.ceil((ROUND_GROWTH * ensemble.fine.count) / 2));
    const count = Math.min(solutions, round) - ensemble.fine.count;
    const batch: Batch = { resolutions: [resolution, check.coarse], seed, firstStream: stream, count, room };
    const foreseen = Math.min(
      secondsLeft(stage) / (spent ? ROUND_SHARE.later : ROUND_SHARE.first),
      budgets.usual.all - spent,
    );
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
    if (failed?.failure) {
      stage = { ensemble: ensemble.changed(2, 2), solutions: ensemble.leastSolutions };
      if (!failed.failure.mayPass || spent > budgets.usual.all || stage.ensemble.cost.bytes > bytes)
        throw new ComputationError(failed.failure.message);
      continue;
    }
    for (const outcome of outcomes) ensemble.add(outcome.solutions);
    const next = nextStage(ensemble, budgets, spent, bytes);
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

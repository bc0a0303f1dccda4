// How to go on after a round of solutions: with more of them, or with a new ensemble of larger and finer ones. It is the
// quickest way that should meet the accuracy, or come nearest to it within the budget.
import { highest, lastOf, leastBy, tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { DEFAULT_ACCURACY, MOST } from "./cost.js";
import type { Ensemble, Estimate } from "./ensemble.js";
import { LASTING } from "./resolution.js";
import { countFor, worth } from "./tally.js";

/** The seconds that the default accuracy may take, and those if it would be missed even so, at most of the points that miss it now. */
const BUDGET = { all: 150, outOfReach: 30 };
/** The same for a tail of small errors, of which any work would resolve only a little more. */
const TAIL_BUDGET = { all: 5, outOfReach: 1.5 };
/** A job whose least solutions take long gets this many times their seconds in any case. */
const LEAST_ROUNDS = 2;
/** The factors by which a new ensemble's sample may be larger, and its steps' error smaller. A few solutions tell too little for more. */
const CHANGES = tabulate(15, (larger) =>
  tabulate(10, (finer) => [larger, finer]).filter(([, finer]) => finer <= larger && finer >= Math.min(larger, 10) - 6),
).flatMap((pairs) => pairs.map((powers) => powers.map((power) => 2 ** (power / 2))));
/** More solutions are planned than the errors so far ask for, so that the work does not end on a lucky scatter. */
const MARGIN = 1.05;
/**
 * As a plateau is left, the shared error is about this times pace² √N of the scatter of solutions at N. Both shift the time
 * of escape, so their ratio varies little. It is expected while the check is too noisy to show it.
 */
const STEP_ERROR = 0.06;
/** The check is half believed where the square of its estimate is this many times its variance. */
const DOUBT = 8;
/** A new ensemble is planned for this many times the square of the shared error, since a third one would cost far more. */
const CAUTION = 1.7;
/** An aim that is out of reach is eased in steps of this factor in the square of the error. */
const EASING = 1.2;

type Budget = typeof BUDGET;
export type Budgets = Record<"usual" | "tail", Budget>;

export function budgetsOf({ request: { accuracy, seconds = BUDGET.all }, leastCost }: Ensemble): Budgets {
  const effort = (DEFAULT_ACCURACY / accuracy) ** 2;
  const rounds = Math.max(1, Math.min(1, effort) * LEAST_ROUNDS);
  const scaled = ({ all, outOfReach }: Budget, floor: number): Budget => {
    const scale = (each: number): number => Math.min(MOST.seconds, Math.max(effort * Math.min(each, seconds), floor));
    return { all: scale(all), outOfReach: scale(outOfReach) };
  };
  return { usual: scaled(BUDGET, rounds * leastCost.seconds), tail: scaled(TAIL_BUDGET, 0) };
}

/** A way to go on: an ensemble, and the solutions that it is to have. */
export interface Stage {
  ensemble: Ensemble;
  solutions: number;
}

export const secondsLeft = ({ ensemble, solutions }: Stage): number =>
  (solutions - ensemble.fine.count) * ensemble.cost.seconds;

type Point = Estimate & { index: number };

const difficulty = ({ scatter, shared }: Point): number => scatter + shared;

/** The variance of the check's estimate, over that of the mean. */
const noiseShare = ({ check: { factor } }: Ensemble): number => (factor + 1) / (factor - 1) ** 2;

/** The solutions of `next` that bring the square of the points' errors to `aim` times what the accuracy allows. */
function solutionsFor(now: Ensemble, next: Ensemble, points: Point[], aim: number): number {
  const { count } = now.fine;
  const { pace, N } = now.resolution;
  const larger = next.resolution.N / N;
  const less = Math.min(larger, (pace / next.resolution.pace) ** 2);
  const wanted = points.map(({ scatter, shared }) => {
    const variance = scatter * worth(count);
    const expected = (STEP_ERROR * pace ** 2) ** 2 * N * variance;
    const trust = shared && shared / (shared + DOUBT * noiseShare(now) * scatter);
    const bias = (next === now ? 1 : CAUTION) * Math.max(trust * shared, (1 - trust) * expected);
    return (MARGIN * (1 + noiseShare(next) / 2) * variance) / larger / Math.max(0, aim - bias / less ** 2);
  });
  // Two threads then finish together.
  return 2 * Math.ceil(Math.max(next.leastSolutions, next.fine.count + 1, countFor(highest(wanted))) / 2);
}

/** What to do next, after the seconds that are `spent`, if anything would help. A solution may take so many `bytes`. */
export function nextStage(now: Ensemble, budgets: Budgets, spent: number, bytes: number): Stage | undefined {
  const points = now
    .estimates()
    .map((point, index) => ({ ...point, index }))
    .filter(({ isLost }) => !isLost);
  const fresh = cached(Number.POSITIVE_INFINITY, (thinFrom: number) =>
    CHANGES.map(([larger, finer]) => now.changed(larger, finer, thinFrom)).filter(({ cost }) => cost.bytes <= bytes),
  );

  /** The quickest stage for some points, if it ends within `seconds`. Its sample is thinned after the last that needs most of it. */
  const stageFor = (some: Point[], aim: number, seconds: number): Stage | undefined => {
    const hardest = [difficulty, ({ scatter }: Point) => scatter, ({ shared }: Point) => shared].map((score) =>
      leastBy(some, (point) => -score(point)),
    );
    const last = some.findLast(({ scatter }) => scatter >= LASTING * hardest[1].scatter) as Point;
    const thinFrom = last === lastOf(points) ? Number.POSITIVE_INFINITY : now.request.times[last.index + 1];
    const stages = [now, ...fresh(thinFrom)].map((ensemble) => ({
      ensemble,
      solutions: solutionsFor(now, ensemble, hardest, aim),
    }));
    const stage = leastBy(stages, secondsLeft);
    return secondsLeft(stage) <= seconds - spent ? stage : undefined;
  };
  const missedOf = (isSmall: boolean): Point[] =>
    points
      .filter((point) => point.shortfall > 1 && point.isSmall === isSmall)
      .sort((one, other) => difficulty(one) - difficulty(other));
  const secondsFor = (missed: Point[], { all, outOfReach }: Budget): number =>
    stageFor([missed[Math.floor((missed.length - 1) / 2)]], 1, all) ? all : outOfReach;

  const [large, small] = [false, true].map(missedOf);
  if (small.length) {
    const seconds = secondsFor(small, budgets.tail);
    const upTo = (hardest: Point): Stage | undefined =>
      stageFor(
        points.filter((point) => !point.isSmall || difficulty(point) <= difficulty(hardest)),
        1,
        seconds,
      );
    let stage: Stage | undefined;
    for (let [low, high] = [0, small.length]; low < high; ) {
      const middle = (low + high) >> 1;
      const found = upTo(small[middle]);
      [stage, low, high] = found ? [found, middle + 1, high] : [stage, low, middle];
    }
    if (stage) return stage;
  }
  if (!large.length) return undefined;
  const [seconds, usual] = [secondsFor(large, budgets.usual), points.filter(({ isSmall }) => !isSmall)];
  for (let aim = 1; aim === 1 || EASING * aim < difficulty(lastOf(large)); aim *= EASING) {
    const stage = stageFor(usual, aim, seconds);
    if (stage) return stage;
  }
  return undefined;
}

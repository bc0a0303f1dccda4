import { clamp, lastOf, linspace, rising, sum } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import { InputError } from "../../lib/errors.js";
import { checkResultSize } from "../../theory/experiment/access.js";
import { LIMITS } from "../../theory/experiment/limits.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import { doHere, type Work } from "../../theory/fixed-set/batch.js";
import { initialModel } from "../../theory/model/stages.js";
import { DEFAULT_N, initialOverlaps, isRandomStart } from "../../theory/model/start.js";
import { dynamics } from "../../theory/online/dynamics.js";
import type { RunOptions } from "../run-options.js";
import { numbersPerPoint, type Plan } from "../simulation/plan.js";
import { type FixedSetCurve, fixedSetCurves } from "./fixed-set.js";
import type { Theory } from "./measure.js";
import { echoSettings, planSettings, risingValues } from "./settings.js";
import { type Expectation, expectationOf, type VerdictOptions } from "./verdict/expectation.js";

/** The theory's learning curve, and the simulations to set beside it. */
export interface ComparisonPlan {
  experiment: ExperimentInput;
  /** On a fixed set, that of the largest α in `fixedSet`, unless that is empty. */
  theory: Theory & { notes: string[] };
  fixedSet: FixedSetCurve[];
  /** One for each N, and on a fixed set for each α. Pass one to `runPoints`, or its `experiment` to a Web Worker. */
  simulations: Plan[];
  /** For each on-line simulation, what the theory of fluctuations expects, or why it cannot say. Found when first asked. */
  expectations: (() => Expectation | string)[];
  notes: string[];
}

const KEYS = ["N", "alpha"] as const;
/** The theory's line has at least this many pieces, however few times are simulated. */
const PIECES = 100;
/** The simulator's own default differs with α, and deviations compare only over the same times. */
const FIXED_SET_POINTS = 41;

/** The states that a result has at each simulated time: four statistics and the first run. */
const STATES_PER_TIME = 5;

const numbersPerState = ({ model: { K, M } }: Plan): number => K * (K + M + 1);

/** The most points at which all the runs fit the limit on a result, and so do their statistics with the theory. */
function pointsThatFit(plans: readonly Plan[]): number {
  const ofRuns = sum(plans.map((plan) => plan.jobs.length * numbersPerPoint(plan)));
  const ofResult = sum(plans.map((plan) => (STATES_PER_TIME + 1) * numbersPerState(plan)));
  return Math.max(2, Math.floor(LIMITS.resultNumbers / Math.max(ofRuns, ofResult)));
}

/** Every time that a simulation records, which is that of a whole step, and enough between them for a smooth line, within `room`. */
function theoryTimes(plans: readonly Plan[], room: number): number[] {
  const times = rising([0, ...plans.flatMap((plan) => plan.times)]);
  if (times.length > LIMITS.points) {
    throw new InputError(
      `points, N: the runs record ${times.length} different times, and the limit is ${LIMITS.points}.`,
    );
  }
  const parts = clamp(Math.floor(room / times.length), 1, Math.ceil(PIECES / plans[0].times.length));
  const between = times.slice(1).flatMap((time, i) => linspace(times[i], time, parts + 1));
  return rising([0, ...between]);
}

/** Validates a comparison of learning curves, and solves the theory. It simulates nothing. */
export function planComparison(input: ExperimentInput, options: VerdictOptions & RunOptions = {}): ComparisonPlan {
  return doHere(planning(input, options));
}

/** The same, for a caller that has threads. */
export function* planning(input: ExperimentInput, options: VerdictOptions & RunOptions): Work<ComparisonPlan> {
  const given = parseExperiment(input);
  if (given.alpha !== undefined && given.beta !== undefined) {
    throw new InputError("beta: Gibbs sampling has no learning curve to plan. Call compare, or leave beta out.");
  }
  // A start drawn at the smallest N has an asymmetry that the noise at the larger ones does not drown.
  const [N = DEFAULT_N] = risingValues(given, "N");
  const isRandom = isRandomStart(given.init);
  const init = isRandom ? initialOverlaps({ ...given, N }, initialModel(given)) : given.init;
  const isOpen = !given.times && !given.points;
  const most = isOpen ? pointsThatFit(planSettings(given, KEYS, { init, points: 2 })) : undefined;
  const points = most && given.alpha !== undefined && { points: Math.min(FIXED_SET_POINTS, most) };
  const simulations = planSettings(given, KEYS, { init, ...(points || {}) }, most);
  const size = numbersPerState(simulations[0]);
  const states = STATES_PER_TIME * sum(simulations.map((plan) => plan.times.length));
  const times = theoryTimes(simulations, LIMITS.resultNumbers / size - states);
  checkResultSize((states + times.length) * size, ["K", "points"]);
  const setting = { ...given, init, times, time: undefined, points: undefined, N, alpha: undefined };
  const { curves: fixedSet, notes: fixedSetNotes } = yield* fixedSetCurves(
    setting,
    risingValues(given, "alpha"),
    options,
  );
  const theory = fixedSet.length
    ? { points: lastOf(fixedSet).points, plateau: null, plateaus: [], notes: [] }
    : dynamics(setting);
  const notes = [
    isRandom &&
      `The start is random, drawn at N = ${N} from seed ${given.seed}. The theory and every run share it, so the error bars leave out the spread between starts, which simulate shows.`,
    ...fixedSetNotes,
  ].filter((note) => typeof note === "string");
  const expectations = simulations
    .filter(({ mode }) => mode === "online")
    .map((plan) => lazy(() => expectationOf({ ...plan.experiment, order: given.order }, plan.times, options)));
  const experiment = {
    ...echoSettings(given, KEYS, simulations),
    order: given.order,
    ...(fixedSet.length > 0 && { accuracy: given.accuracy }),
  };
  return { experiment, theory, fixedSet, simulations, expectations, notes };
}

// SGD on a fixed set of P = αKN examples as N → ∞, by dynamical mean-field theory. docs/fixed-set.md has the equations.
import { lastOf, matrix } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { version } from "../../lib/version.js";
import { checkResultSize, echoTimes, outputTimes, type Result, single } from "../experiment/access.js";
import { LIMITS } from "../experiment/limits.js";
import { RULE_DEFAULTS, type RuleKey, type ScheduledKey } from "../experiment/rule-keys.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { echoModel, type Model } from "../model/model.js";
import { expandOverlaps, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";
import { buildStages } from "../model/stages.js";
import { DEFAULT_N, initialOverlaps, isRandomStart, symmetricStart } from "../model/start.js";
import { doHere, type Work } from "./batch.js";
import { type Cost, DEFAULT_ACCURACY } from "./cost.js";
import type { Request, Values } from "./ensemble.js";
import { type Effort, estimate, leastCost } from "./estimate.js";
import { accuracyNotes } from "./notes.js";
import { symmetryOf } from "./sectors.js";
import type { Problem } from "./solve.js";

type State = Overlaps | SymmetricOverlaps;
type Errors = { epsilon: number; trainingError: number };

export type FixedSetPoint<Of extends State = State> = { time: number } & Errors &
  Of & {
    /** Of each number. It includes the errors of the time step and of the sample's size. */
    standardError: Errors & Of;
    /** Whether two standard errors are within the accuracy, in ε_g and in every overlap. */
    resolved: boolean;
    /** The present values of the rates that change. */
    rates?: Partial<Record<ScheduledKey, number>>;
  };

export interface FixedSetResult<Of extends State = State> extends Result {
  /** Numbers R, S, Q, C if `init` gave numbers and the problem keeps their symmetry; otherwise matrices. */
  points: FixedSetPoint<Of>[];
  statistics: Effort;
}

export interface FixedSetOptions {
  /** Called now and then with the fraction that is done of the work that is foreseen. */
  onProgress?(fraction: number): void;
}

const NAME = "the fixed-set theory (dynamics with alpha)";
/** The keys of a model that the theory covers. It refuses any other, so also each that is added later. */
const COVERED = [
  ...["activation", "teacherActivation", "K", "M", "T", "a", "scaling", "noise", "spherical"],
  ...["eta", "etaOutput", "weightDecay", "init.R", "init.S", "init.Q", "init.C", "init.v"],
];

function checkCoverage(experiment: Experiment, model: Model): void {
  const parts = Object.entries(experiment.init ?? {}).filter(([, value]) => [value].flat().some(Boolean));
  const set = Object.entries(echoModel(experiment, model)).filter(
    ([key, value]) => value !== RULE_DEFAULTS[key as RuleKey],
  );
  const key = [...set.map(([name]) => name), ...parts.map(([name]) => `init.${name}`)].find(
    (name) => !COVERED.includes(name),
  );
  if (key)
    throw new InputError(`${key}: is not covered by ${NAME}. Use simulate, or leave out alpha for on-line learning.`);
  const fields = model.K + model.M;
  if (fields > LIMITS.fields)
    throw new InputError(`K: K + M = ${fields} is above the limit of ${LIMITS.fields} for ${NAME}.`);
}

/** A state as the list of its numbers, and back. */
interface Layout {
  overlapsOf(state: Overlaps): number[];
  stateOf(numbers: number[]): State;
}

const SITE_LAYOUT: Layout = {
  overlapsOf: ({ R, Q, v }) => [R[0][0], R[0][1] ?? 0, Q[0][0], Q[0][1] ?? 0, v[0]],
  stateOf: ([R, S, Q, C, v]) => ({ R, S, Q, C, v }),
};

const matrixLayout = ({ K, M }: Model): Layout => ({
  overlapsOf: ({ Q, R, v }) => [...Q.flat(), ...R.flat(), ...v],
  stateOf: (numbers) => ({
    Q: matrix(K, K, (i, k) => numbers[K * Math.min(i, k) + Math.max(i, k)]),
    R: matrix(K, M, (i, n) => numbers[K * K + M * i + n]),
    v: numbers.slice(K * (K + M)),
  }),
});

function prepare(input: ExperimentInput) {
  const experiment = parseExperiment(input);
  const times = outputTimes(experiment);
  const alpha = single(experiment, "alpha");
  const { accuracy = DEFAULT_ACCURACY, seed } = experiment;
  // A curve that ends at 0 is read from the first instant of a longer one.
  const end = lastOf(times) || Number.EPSILON;
  const [{ model }] = buildStages(experiment, end);
  checkCoverage(experiment, model);

  const symmetric = symmetricStart(experiment, model);
  const { Q, R, v } = symmetric ? expandOverlaps(model, symmetric) : initialOverlaps(experiment, model);
  const start = { Q, R, v };
  const layout = symmetric ? SITE_LAYOUT : matrixLayout(model);
  checkResultSize(2 * times.length * layout.overlapsOf(start).length, ["K", experiment.times ? "times" : "points"]);
  const drawn = isRandomStart(experiment.init) && { N: single(experiment, "N", DEFAULT_N) };
  const problem: Problem = { model, start, symmetry: symmetryOf(model, start), kappa: alpha * model.K, end };
  const request: Request = { input, times, accuracy, seed, overlapsOf: layout.overlapsOf };
  const echo = { ...echoModel(experiment, model), ...echoTimes(experiment), init: symmetric ?? start };
  return { problem, request, layout, drawn, echo: { ...echo, ...drawn, seed, alpha, accuracy } };
}

export const problemOf = (input: ExperimentInput): Problem => prepare(input).problem;

/** Validates an experiment without solving it, and gives the least that it takes. */
export function fixedSetCost(input: ExperimentInput): Cost & { rows: number; columns: number } {
  const { problem, request } = prepare(input);
  return {
    ...leastCost(problem, request),
    rows: request.times.length,
    columns: 6 + 2 * request.overlapsOf(problem.start).length,
  };
}

/**
 * The learning curve of SGD on a fixed training set, as N → ∞.
 *
 * @example fixedSetDynamics({ K: 2, eta: 0.7, alpha: 3, time: 50 }).points.at(-1).trainingError
 */
export function fixedSetDynamics(
  input: ExperimentInput,
  { onProgress, ...others }: FixedSetOptions = {},
): FixedSetResult {
  const [option] = Object.entries(others).flatMap(([name, value]) => (value === undefined ? [] : name));
  if (option) throw new InputError(`${option}: is not an option of ${NAME}, which takes only onProgress.`);
  return doHere(fixedSetWork(input, { onProgress }));
}

/** The same, for a caller that has threads, or less patience. */
export function* fixedSetWork(
  input: ExperimentInput,
  options: Pick<Request, "onProgress" | "seconds">,
): Work<FixedSetResult> {
  const { problem, request, layout, drawn, echo } = prepare(input);
  const { estimates, effort } = yield* estimate(problem, { ...request, ...options });
  const timed = estimates.map((each, index) => ({ time: request.times[index], ...each }));
  const numbersOf = ({ epsilon, trainingError, overlaps }: Values) => ({
    epsilon,
    trainingError,
    ...layout.stateOf(overlaps),
  });
  const { schedules } = problem.model;
  const points = timed.map((point) => {
    const { time, standardError, shortfall } = point;
    const rates = schedules && {
      rates: Object.fromEntries(Object.entries(schedules).map(([key, { at }]) => [key, at(time)])),
    };
    return { time, ...numbersOf(point), ...rates, standardError: numbersOf(standardError), resolved: shortfall <= 1 };
  });
  const notes = accuracyNotes(timed, request.accuracy);
  if (problem.symmetry.isPartedByNoise && timed.some(({ shortfall, isSmall }) => shortfall > 1 && !isSmall))
    notes.push(
      "Some students start so nearly alike that sampling noise parts them. Where points are not resolved, it may have ended the plateau too early, by more than the standard error says. Start them further apart, or exactly alike.",
    );
  if (drawn)
    notes.unshift(
      `The start is random, drawn at N = ${drawn.N} from seed ${request.seed}. Another seed or N gives another curve.`,
    );
  return { experiment: echo, version, points, statistics: effort, notes };
}

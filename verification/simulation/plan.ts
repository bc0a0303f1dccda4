import { clamp, distinct, highest, lastOf, sum, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { createRandom } from "../../lib/random.js";
import { thin } from "../../lib/table.js";
import { checkResultSize, echoTimes, outputTimes, single, valuesOf } from "../../theory/experiment/access.js";
import { RULE_DEFAULTS, RULE_KEYS, type RuleKey } from "../../theory/experiment/rule-keys.js";
import {
  canonicalInput,
  type Experiment,
  type ExperimentInput,
  parseExperiment,
} from "../../theory/experiment/schema.js";
import { buildModel, checkMatrixSize, echoModel, type Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { checkDimension, DEFAULT_N, initialOverlaps } from "../../theory/model/start.js";
import { type Costs, costsOf } from "./cost.js";
import { leapfrogSteps } from "./gibbs.js";
import { type Schedule, scheduleOf, snapshotSteps } from "./schedule.js";
import { setBytes } from "./training-set.js";

export type SimulationMode = "online" | "fixed-set" | "gibbs";

/** One run to do. */
export interface Job {
  seed: number;
  alpha?: number;
  /** The number of stored examples, and 0 on-line. */
  P: number;
}

/** A validated simulation. */
export interface Plan extends Schedule {
  mode: SimulationMode;
  experiment: ExperimentInput;
  model: Model;
  /** The first run's start. All runs have its output weights and, on the sphere, its norms. */
  start: Overlaps;
  /** The start of the run with this seed: `init`, or its own random weights. */
  startOf(seed: number): Overlaps;
  N: number;
  beta?: number;
  /** The steps between the output points at which a run of SGD is looked at, to judge it. */
  snapshots: number[];
  jobs: Job[];
  /** The memory that the largest run needs. */
  bytes: number;
  costs: Costs;
}

const SIMULATION_LIMITS = {
  /** Over all runs. In Gibbs sampling, each visit to an example counts as a step. */
  steps: 1e12,
  /** One training set, which must fit WebAssembly's addresses. */
  setBytes: 4.2e9,
};
const DEFAULT_RUNS: Record<SimulationMode, number> = { online: 10, "fixed-set": 10, gibbs: 4 };
const DEFAULT_MOVES = 200;
/** The default output points keep a result to about this many numbers. */
const DEFAULT_NUMBERS = 4e6;
/** The weights of all snapshots may take this much memory, or this share of the set's. */
const SNAPSHOT_MEMORY = { bytes: 4e6, ofSet: 1 / 20 };
/** The options of the learning rule that mean something to a sampler. */
const GIBBS_OPTIONS: RuleKey[] = ["noise", "spherical"];
/** αKN this near to a whole number differs from it only by rounding. */
const WHOLE = 1e-6;
const SEED_STREAM = 2;

export const gigabytes = (bytes: number): string => `${formatNumber(bytes / 1e9, 3)} GB`;

/** How many numbers a run records at one time. */
export const numbersPerPoint = ({ K, M }: Model): number => 3 + K * (K + M + 1);

/** Gibbs sampling has no learning rule, lives on the sphere, and takes the equilibrium theory's scaling by default. */
function forGibbs(experiment: Experiment, input: ExperimentInput): Experiment {
  const beta = single(experiment, "beta");
  if (!(beta > 0 && Number.isFinite(beta))) {
    throw new InputError("beta: must be finite and above 0 in a simulation. Only the theory takes its limits.");
  }
  const scaling = "scaling" in canonicalInput(input) ? experiment.scaling : "sqrt";
  const time = experiment.times ? undefined : (experiment.time ?? DEFAULT_MOVES);
  return { ...experiment, ...RULE_DEFAULTS, eta: undefined, noise: experiment.noise, spherical: true, scaling, time };
}

function setSize(alpha: number, { K }: Model, N: number): number {
  const P = Math.round(alpha * K * N);
  if (P < 1)
    throw new InputError(`alpha: ${alpha} gives P = αKN = ${formatNumber(alpha * K * N)}, less than one example.`);
  const bytes = setBytes(K, N, P);
  if (bytes > SIMULATION_LIMITS.setBytes) {
    throw new InputError(
      `alpha, N: a set of ${formatNumber(P)} examples in ${N} dimensions needs ${gigabytes(bytes)} of memory, and the limit is ${gigabytes(SIMULATION_LIMITS.setBytes)}.`,
    );
  }
  return P;
}

/**
 * Up to 200 intervals, and no more than `room`. Each training error is a pass over the set, so on a fixed set the
 * passes visit about a quarter as many examples as SGD does, unless the run is short.
 */
function defaultPoints(mode: SimulationMode, steps: number, P: number, room: number): number {
  const epochs = mode === "fixed-set" ? steps / P : Number.POSITIVE_INFINITY;
  const intervals = epochs < 20 ? 10 : 20 * clamp(Math.floor(epochs / 80), 1, 10);
  return 1 + clamp(Math.floor(Math.min(steps, room)), 1, intervals);
}

/** On a fixed set each snapshot keeps its weights as floats, and all of them together must take little memory. */
function snapshotsThatFit({ steps }: Schedule, { K }: Model, N: number, bytes: number): number[] {
  const room = bytes ? Math.max(SNAPSHOT_MEMORY.bytes, SNAPSHOT_MEMORY.ofSet * bytes) / (4 * K * N) : Infinity;
  return room < 2 ? [] : thin(snapshotSteps(steps), Math.floor(room));
}

/** The first run has the experiment's seed, so that any run can be repeated alone. */
function runSeeds(seed: number, runs: number): number[] {
  const random = createRandom(seed, SEED_STREAM);
  return tabulate(runs, (run) => (run ? random.uniform() * 2 ** 53 : seed));
}

/** What the result should say about keys that a simulation cannot follow to the letter. */
function remarks(given: Experiment, unitSize: number): string[] {
  const rounded = valuesOf(given, "alpha").find(
    (alpha) => Math.abs(Math.round(alpha * unitSize) - alpha * unitSize) > WHOLE,
  );
  return [
    !given.init && "The start is random: each run draws its own from its seed.",
    rounded && `P = αKN is rounded to a whole number: α = ${rounded} gives P = ${Math.round(rounded * unitSize)}.`,
  ].filter((note) => typeof note === "string");
}

/** Validates a simulation and fills in its defaults. It does no long work, so a refusal comes at once. */
export function planSimulation(input: ExperimentInput): Plan {
  const given = parseExperiment(input);
  const mode = given.alpha === undefined ? "online" : given.beta === undefined ? "fixed-set" : "gibbs";
  if (mode === "online" && given.beta !== undefined && given.eta === undefined) {
    throw new InputError("alpha: is required beside beta, to give the size of the training set.");
  }
  const experiment = mode === "gibbs" ? forGibbs(given, input) : given;
  const model = buildModel(experiment, mode === "gibbs" ? 0 : undefined);
  const { K } = model;
  const N = single(experiment, "N", DEFAULT_N);
  checkMatrixSize(model);
  checkDimension(model, N);
  if (model.weightDecay >= N) {
    throw new InputError(`weightDecay: must be below N = ${N}, since a step multiplies the weights by 1 − γ/N.`);
  }
  const alphas = distinct(valuesOf(experiment, "alpha"));
  const sets = mode === "online" ? [{ P: 0 }] : alphas.map((alpha) => ({ alpha, P: setSize(alpha, model, N) }));
  const sizes = sets.map(({ P }) => P);
  const largest = highest(sizes);

  const stepsPerTime = mode === "gibbs" ? 1 : N;
  const steps = lastOf(outputTimes(experiment)) * stepsPerTime;
  const { runs = DEFAULT_RUNS[mode], seed, alpha, init } = experiment;
  const total = runs * steps * (mode === "gibbs" ? leapfrogSteps(K) * sum(sizes) : sets.length);
  if (total > SIMULATION_LIMITS.steps) {
    const limit = SIMULATION_LIMITS.steps.toExponential();
    throw new InputError(
      `time, N, runs: the simulation would take ${total.toPrecision(2)} steps, and the limit is ${limit}.`,
    );
  }
  const numbersPerTime = runs * sets.length * numbersPerPoint(model);
  const points = experiment.points ?? defaultPoints(mode, steps, largest, DEFAULT_NUMBERS / numbersPerTime);
  const timed = { ...experiment, points };
  const schedule = scheduleOf(timed, stepsPerTime);
  checkResultSize(numbersPerTime * schedule.steps.length, ["runs", "points"]);

  const start = initialOverlaps(experiment, model);
  const unused: string[] =
    mode === "gibbs" ? ["eta", ...RULE_KEYS.filter((key) => !GIBBS_OPTIONS.includes(key))] : ["order"];
  const keys = Object.entries(echoModel(experiment, model)).filter(([key]) => !unused.includes(key));
  const beta = mode === "gibbs" ? single(experiment, "beta") : undefined;
  const bytes = largest && setBytes(K, N, largest);
  const seeds = runSeeds(seed, runs);
  return {
    ...{ mode, model, start, N, beta, ...schedule },
    experiment: {
      ...Object.fromEntries(keys),
      ...(mode === "gibbs" && { beta }),
      ...(alpha !== undefined && { alpha }),
      ...(init && { init }),
      ...{ ...echoTimes(timed), N, runs, seed },
    },
    startOf: (own) => (init ? start : initialOverlaps({ ...experiment, seed: own }, model)),
    jobs: sets.flatMap((set) => seeds.map((seed) => ({ seed, ...set }))),
    bytes,
    snapshots: mode === "gibbs" ? [] : snapshotsThatFit(schedule, model, N, bytes),
    costs: costsOf(model, N),
    notes: [...schedule.notes, ...remarks(given, K * N)],
  };
}

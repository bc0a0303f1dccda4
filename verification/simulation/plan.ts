import { clamp, distinct, highest, lastOf, sum, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { createRandom } from "../../lib/random.js";
import { thin } from "../../lib/table.js";
import { checkResultSize, echoTimes, outputTimes, single, valuesOf } from "../../theory/experiment/access.js";
import { RULE_DEFAULTS, RULE_KEYS, type RuleKey, SCHEDULED_KEYS } from "../../theory/experiment/rule-keys.js";
import { isSchedule } from "../../theory/experiment/schedule-input.js";
import {
  canonicalInput,
  type Experiment,
  type ExperimentInput,
  parseExperiment,
} from "../../theory/experiment/schema.js";
import { checkMatrixSize, echoModel, type Model } from "../../theory/model/model.js";
import type { Overlaps } from "../../theory/model/overlaps.js";
import { buildStages } from "../../theory/model/stages.js";
import { checkDimension, DEFAULT_N, initialOverlaps, isRandomStart } from "../../theory/model/start.js";
import { costsOf, meanOverSteps } from "./cost.js";
import { leapfrogSteps } from "./gibbs.js";
import type { Setting } from "./learner.js";
import { inputParts, partNotes } from "./parts.js";
import { checkStage, inSteps, overallModel, relabels } from "./protocol.js";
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
export interface Plan extends Schedule, Setting {
  mode: SimulationMode;
  experiment: ExperimentInput;
  /** The start of the run with this seed: `init`, or its own random weights. */
  startOf(seed: number): Overlaps;
  jobs: Job[];
}

const SIMULATION_LIMITS = {
  /** Over all runs. Each example of a batch counts as a step, and in Gibbs sampling each visit to one. */
  steps: 1e12,
  /** One training set, which must fit WebAssembly's addresses. */
  setBytes: 4.2e9,
};
export const DEFAULT_RUNS: Record<SimulationMode, number> = { online: 10, "fixed-set": 10, gibbs: 4 };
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
export function numbersPerPoint({ model, stages }: Pick<Plan, "model" | "stages">): number {
  const { K, M, spectrum, hasBiases } = model;
  return 2 + stages.length + K * ((spectrum ? 2 : 1) * (K + M) + (hasBiases ? 2 : 1));
}

/** Gibbs sampling has no learning rule, lives on the sphere, and takes the equilibrium theory's scaling by default. */
function forGibbs(experiment: Experiment, input: ExperimentInput): Experiment {
  const beta = single(experiment, "beta");
  if (!(beta > 0 && Number.isFinite(beta))) {
    throw new InputError("beta: must be finite and above 0 in a simulation. Only the theory takes its limits.");
  }
  const protocol =
    SCHEDULED_KEYS.find((key) => isSchedule(experiment[key])) ??
    (["stages", "drift", "etaBias"] as const).find((key) => experiment[key]) ??
    (experiment.batch > 1 && "batch");
  if (protocol)
    throw new InputError(`${protocol}: describes a course of training, which Gibbs sampling does not have.`);
  if (experiment.spectrum) throw new InputError("spectrum: Gibbs sampling takes isotropic input only.");
  const scaling = "scaling" in canonicalInput(input) ? experiment.scaling : "sqrt";
  const time = experiment.times ? undefined : (experiment.time ?? DEFAULT_MOVES);
  return { ...experiment, ...RULE_DEFAULTS, eta: 0, noise: experiment.noise, spherical: true, scaling, time };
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
    isRandomStart(given.init) && "The start is random: each run draws its own from its seed.",
    rounded && `P = αKN is rounded to a whole number: α = ${rounded} gives P = ${Math.round(rounded * unitSize)}.`,
  ].filter((note) => typeof note === "string");
}

/** Validates a simulation and fills in its defaults. It does no long work, so a refusal comes at once. */
export const planSimulation = (input: ExperimentInput): Plan => planWithin(input, Number.POSITIVE_INFINITY);

/** The same as part of a larger result, which has room for `mostPoints` unless more are asked for. */
export function planWithin(input: ExperimentInput, mostPoints: number): Plan {
  const given = parseExperiment(input);
  const mode = given.alpha === undefined ? "online" : given.beta === undefined ? "fixed-set" : "gibbs";
  if (mode === "online" && given.beta !== undefined && given.eta === undefined) {
    throw new InputError("alpha: is required beside beta, to give the size of the training set.");
  }
  const experiment = mode === "gibbs" ? forGibbs(given, input) : given;
  const N = single(experiment, "N", DEFAULT_N);
  const stepsPerTime = mode === "gibbs" ? 1 : N;
  const end = lastOf(outputTimes(experiment));
  const steps = end * stepsPerTime;
  const stages = inSteps(buildStages(experiment, end), N, Math.round(steps));
  const [initial, model] = [stages[0].model, overallModel(stages)];
  const { K, M } = model;
  checkMatrixSize(model);
  checkDimension(model, N);
  for (const stage of stages) checkStage(stage, N, mode !== "online");
  const parts = inputParts(model, N, M + Math.max(K, stages.some((stage) => stage.model.drift) ? M : 0));
  const alphas = distinct(valuesOf(experiment, "alpha"));
  const sets = mode === "online" ? [{ P: 0 }] : alphas.map((alpha) => ({ alpha, P: setSize(alpha, model, N) }));
  const sizes = sets.map(({ P }) => P);
  const largest = highest(sizes);

  const batch = meanOverSteps(stages, (each) => each.batch);
  const { runs = DEFAULT_RUNS[mode], seed, alpha, init } = experiment;
  const total = runs * steps * (mode === "gibbs" ? leapfrogSteps(K) * sum(sizes) : sets.length * batch);
  if (total > SIMULATION_LIMITS.steps) {
    const limit = SIMULATION_LIMITS.steps.toExponential();
    throw new InputError(
      `time, N, runs${batch > 1 ? ", batch" : ""}: the simulation would take ${total.toPrecision(2)} steps, and the limit is ${limit}.`,
    );
  }
  const numbersPerTime = runs * sets.length * numbersPerPoint({ model, stages });
  const room = Math.min(DEFAULT_NUMBERS / numbersPerTime, mostPoints - 1);
  const points = experiment.points ?? defaultPoints(mode, steps, largest, room);
  const timed = { ...experiment, points };
  const schedule = scheduleOf(timed, stepsPerTime);
  checkResultSize(numbersPerTime * schedule.steps.length, ["runs", "points"]);

  const start = initialOverlaps(experiment, initial);
  const isRandom = isRandomStart(init);
  const unused: string[] =
    mode === "gibbs" ? ["eta", ...RULE_KEYS.filter((key) => !GIBBS_OPTIONS.includes(key))] : ["order"];
  const keys = Object.entries(echoModel(experiment, initial)).filter(([key]) => !unused.includes(key));
  const beta = mode === "gibbs" ? single(experiment, "beta") : undefined;
  const bytes = largest && setBytes(K, N, largest);
  const seeds = runSeeds(seed, runs);
  // The training error of a snapshot is found after the run, and needs the labels of its own time.
  const losesLabels = mode === "fixed-set" && stages.some((stage) => relabels(stages[0], stage));
  return {
    ...{ mode, model, stages, parts, start, isRandom, N, beta, ...schedule },
    experiment: {
      ...Object.fromEntries(keys),
      ...(mode === "gibbs" && { beta }),
      ...(alpha !== undefined && { alpha }),
      ...(init && { init }),
      ...{ ...echoTimes(timed), N, runs, seed },
    },
    startOf: (own) => (isRandom ? initialOverlaps({ ...experiment, seed: own }, initial) : start),
    jobs: sets.flatMap((set) => seeds.map((seed) => ({ seed, ...set }))),
    bytes,
    snapshots: mode === "gibbs" || losesLabels ? [] : snapshotsThatFit(schedule, model, N, bytes),
    costs: costsOf(stages, parts, N, mode === "online"),
    notes: [...schedule.notes, ...remarks(given, K * N), ...partNotes(model, N, parts)],
  };
}

// A result's `experiment` has every default filled in. Read back, a default that follows other keys must follow them again.
import { InputError } from "../../lib/errors.js";
import { toJson } from "../../lib/format.js";
import { alternatives } from "../../theory/experiment/alternatives.js";
import { isMapping } from "../../theory/experiment/names.js";
import { canonicalInput, type MatrixInit, parseExperiment } from "../../theory/experiment/schema.js";
import { drawnFrom } from "../../theory/model/drawn-start.js";
import { buildModel, type Model } from "../../theory/model/model.js";
import { expandOverlaps, withBias } from "../../theory/model/overlaps.js";
import { symmetricStart } from "../../theory/model/start.js";

type Keyed = Record<string, unknown>;

/** What `--json` prints. `given` names the keys that were typed although they look derived. */
export interface SavedResult extends Keyed {
  experiment: Keyed;
  given?: string[];
}

/** The keys to put in place of a derived value, or false if the value is not the one that would be derived. */
type Undo = (experiment: Keyed, result: SavedResult) => Keyed | false | Promise<Keyed | false>;

/** Another machine may round the last digits of a derived number otherwise. */
const LAST_DIGITS = 1e-13;
const FIRST_AND_LAST = [0, -1];

/** Whether numbers or matrices agree. One number stands for a list of equal ones. */
function agree(saved: unknown, derived: unknown): boolean {
  const [values, expected] = [[saved].flat(2), [derived].flat(2)] as number[][];
  if (expected.length > 1 && values.length !== expected.length) return false;
  return values.every((value, i) => Math.abs(value - (expected[i] ?? expected[0])) <= LAST_DIGITS * Math.abs(value));
}

/** One setting of an experiment with lists: each key's value at `index`. */
function settingAt({ pair: _pair, ...experiment }: Keyed, index: number): Keyed {
  const pick = ([key, value]: [string, unknown]) => [key, alternatives(key, value, experiment)?.at(index) ?? value];
  return Object.fromEntries(Object.entries(experiment).map(pick));
}

/** The model of the sizes and the scaling alone, in the first setting and in the last. */
const scaledModels = ({ K, M, scaling }: Keyed): Model[] =>
  FIRST_AND_LAST.map((index) => buildModel(parseExperiment(settingAt({ K, M, scaling }, index)), 1));

const sameAs =
  (key: string, leader: string): Undo =>
  (experiment) =>
    !Array.isArray(experiment[key]) && experiment[key] === experiment[leader] && { [key]: undefined };

const drawnStart: Undo = ({ K, M, T, scaling, spherical, stages, taskOverlap, N, seed, init }) => {
  if (seed === undefined) return false;
  // A comparison draws its start at the smallest N.
  const setting = settingAt({ K, M, T, scaling, spherical, stages, taskOverlap, N, seed }, 0);
  const options = drawnFrom(parseExperiment({ ...setting, init }));
  return options !== undefined && { init: Object.keys(options).length ? options : undefined };
};

const scaledStart: Undo = (experiment) => {
  const { v, ...init } = experiment.init as Keyed;
  return scaledModels(experiment).every((model) => agree(v, model.v)) && { init };
};

/** A start given as numbers is echoed as matrices where the problem lacks its symmetry. */
const expandedStart: Undo = ({ K, M, T, a, init }) => {
  const experiment = parseExperiment({ K, M, T, a, init });
  const { Q, R, v, bias } = experiment.init as MatrixInit;
  if (!(Q.length > 1 && R.length > 1) || Array.isArray(v)) return false;
  const model = buildModel(experiment, 1);
  const numbers = { R: R[0][0], S: R[1][0], Q: Q[0][0], C: Q[1][0], v, ...withBias(bias) };
  const expanded = expandOverlaps(model, { ...numbers, v: 0, bias: 0 });
  const isExpanded = toJson([Q, R]) === toJson([expanded.Q, expanded.R]);
  return isExpanded && !symmetricStart({ ...experiment, init: numbers }, model) && { init: numbers };
};

/** A simulation chooses these by its kind and its length. */
const simulationDefault =
  (key: "runs" | "points" | "time"): Undo =>
  async (experiment, result) => {
    const isComparison = "theory" in result || result.command === "compare";
    if (!experiment.runs || (key === "points" && isComparison && experiment.alpha !== undefined)) return false;
    const { planSimulation } = await import("../../verification/simulation/plan.js");
    const chosen = (index: number) => planSimulation({ ...settingAt(experiment, index), [key]: undefined }).experiment;
    return FIRST_AND_LAST.every((index) => chosen(index)[key] === experiment[key]) && { [key]: undefined };
  };

/** The keys whose default follows other keys. */
const DERIVED: Record<string, Undo> = {
  init: drawnStart,
  "init.v": scaledStart,
  "init.Q": expandedStart,
  points: simulationDefault("points"),
  runs: simulationDefault("runs"),
  time: simulationDefault("time"),
  a: (experiment) => scaledModels(experiment).every(({ a }) => agree(experiment.a, a)) && { a: undefined },
  M: sameAs("M", "K"),
  teacherActivation: sameAs("teacherActivation", "activation"),
  order: ({ order, eta }) => order === "small-eta" && eta === undefined && { order: undefined },
  scaling: ({ scaling, beta }) => scaling === "unit" && beta === undefined && { scaling: undefined },
};

/** Whether an experiment has one of the keys of `DERIVED`. Only a start that has matrices can be derived. */
function has(experiment: Keyed, key: string): boolean {
  const [outer, inner] = key.split(".");
  const value = inner ? (experiment[outer] as Keyed | undefined)?.[inner] : experiment[outer];
  if (key === "init") return Array.isArray((value as Keyed | undefined)?.R);
  return key === "init.Q" ? Array.isArray(value) : value !== undefined;
}

async function undo(key: string, experiment: Keyed, result: SavedResult): Promise<Keyed | false> {
  try {
    return has(experiment, key) && (await DERIVED[key](experiment, result));
  } catch (error) {
    // No value could have been derived. If the experiment is at fault, its command says so.
    if (error instanceof InputError) return false;
    throw error;
  }
}

export const isSavedResult = (value: unknown): value is SavedResult =>
  isMapping(value) && "version" in value && isMapping(value.experiment);

/** The experiment that a result was computed from, without the values that were derived from it. */
export async function originalExperiment(result: SavedResult, { isChanged }: { isChanged: boolean }): Promise<Keyed> {
  let experiment = canonicalInput(result.experiment);
  // Runs draw a start each, so a result whose runs shared a drawn one is repeated only with it.
  const kept = [result.given ?? [], !isChanged && experiment.runs ? ["init", "init.v"] : []].flat();
  for (const key of Object.keys(DERIVED).filter((key) => !kept.includes(key))) {
    experiment = { ...experiment, ...(await undo(key, experiment, result)) };
  }
  return experiment;
}

/** The flags that repeat a survey of activations. Another `activation` makes its list anew. */
export function originalFlags({ options }: SavedResult, overrides: Keyed): Keyed {
  if (!isMapping(options)) return {};
  return { mixtures: options.mixtures, of: "activation" in overrides ? undefined : options.activations };
}

/** A result with `given`, if `input` has keys that `originalExperiment` would otherwise take for derived. */
export async function withGiven(result: object, input: Keyed): Promise<object> {
  if (!isSavedResult(result)) return result;
  const given: string[] = [];
  for (const key of Object.keys(DERIVED)) {
    if (has(input, key) && (await undo(key, result.experiment, result))) given.push(key);
  }
  const { experiment, ...rest } = result;
  return given.length ? { experiment, given, ...rest } : result;
}

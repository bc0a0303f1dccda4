import { z } from "zod";
import { InputError } from "../../lib/errors.js";
import type { Key } from "./key.js";
import { KEYS } from "./keys.js";
import { canonicalKeys, isMapping } from "./names.js";
import { canonicalPoint, isPoint, startOf } from "./point.js";
import { STAGE_KEYS, taskCount } from "./stage-input.js";
import { WEIGHTS_PARTS, type WeightsInput, withoutWeights } from "./weights.js";

export type { MatrixInit, RandomInit, SymmetricInit, UniformOverlaps } from "./keys.js";

export type ExperimentKey = keyof typeof KEYS;
export const EXPERIMENT_KEYS = Object.keys(KEYS) as ExperimentKey[];

type Shape = { [Name in ExperimentKey]: (typeof KEYS)[Name]["value"] };
const schema = z.object(Object.fromEntries(EXPERIMENT_KEYS.map((key) => [key, KEYS[key].value])) as Shape);

/** A valid experiment with its fixed defaults. */
export type Experiment = z.output<z.ZodObject<Shape>>;
/** What users give: any key may be left out, and numbers, lists and ranges such as "2:50" may be text. */
export type ExperimentInput = { [Name in ExperimentKey]?: Experiment[Name] | string } & { weights?: WeightsInput };

/** What users can give beside the keys: `weights` stands for other keys, and `pair` belongs to a grid. */
export const INPUT_KEYS = [...EXPERIMENT_KEYS, "weights", "pair"];

/** The entry of a key in its own spelling. */
export const keyOf = (name: string): Key => KEYS[name as ExperimentKey];

/** The stages with their keys in their own spelling. One stage may stand for a list of one. */
function canonicalStages(stages: unknown): unknown {
  const canonical = (stage: unknown, index: number): unknown => {
    if (Array.isArray(stage)) return stage.map(canonical);
    if (!isMapping(stage)) return stage;
    const place = `stages, entry ${index + 1}.`;
    const keyed = canonicalKeys(stage, [...STAGE_KEYS, ...EXPERIMENT_KEYS], place);
    const fixed = Object.keys(keyed).find((key) => !STAGE_KEYS.includes(key));
    if (!fixed) return keyed;
    throw new InputError(`${place}${fixed}: cannot change during a run. A stage takes ${STAGE_KEYS.join(", ")}.`);
  };
  return canonical(isMapping(stages) ? [stages] : stages, 0);
}

/** The input with every key in its own spelling. The values are not yet read. */
export function canonicalInput(input: unknown): Record<string, unknown> {
  const keyed = canonicalKeys(input, INPUT_KEYS);
  for (const [key, value] of Object.entries(keyed)) {
    const parts = keyOf(key)?.parts;
    if (key === "weights") keyed[key] = canonicalKeys(value, WEIGHTS_PARTS, "weights.");
    else if (key === "init" && isPoint(value)) keyed[key] = canonicalPoint(value);
    else if (parts && isMapping(value)) keyed[key] = canonicalKeys(value, Object.keys(parts), `${key}.`);
  }
  if ("stages" in keyed) keyed.stages = canonicalStages(keyed.stages);
  return keyed;
}

/** An input in its own spelling, with overlaps in place of weights, and starts in place of points. */
export function withPlainStart(keyed: Record<string, unknown>): Record<string, unknown> {
  const input = withoutWeights(keyed);
  const { init } = input;
  if (![init].flat().some(isPoint)) return input;
  return { ...input, init: Array.isArray(init) ? init.map((each) => startOf(each, input)) : startOf(init, input) };
}

/** `base` with the keys of `overrides` on top. Either of `time` and `times` replaces the other. */
export function mergeInputs(base: unknown, overrides: unknown): Record<string, unknown> {
  const [under, over] = [canonicalInput(base), canonicalInput(overrides)];
  if ("time" in over || "points" in over) delete under.times;
  if ("times" in over) for (const key of ["time", "points"]) delete under[key];
  if (isMapping(over.weights)) {
    // Weights replace what follows from them.
    for (const key of ["T", "N"]) delete under[key];
    if ("student" in over.weights && isMapping(under.init)) under.init = { v: under.init.v, bias: under.init.bias };
    over.weights = { ...(under.weights as object), ...over.weights };
  }
  if (isMapping(under.init) && isMapping(over.init) && !isPoint(over.init)) {
    const { S, C, ...matrices } = under.init;
    over.init = { ...(Array.isArray(over.init.Q) ? matrices : under.init), ...over.init };
  }
  // A power law keeps its other number, and listed values stay beside new fractions.
  const isPowerLaw = (spectrum: object): boolean => "exponent" in spectrum || "count" in spectrum;
  if (isMapping(under.spectrum) && isMapping(over.spectrum) && !("values" in over.spectrum)) {
    if (isPowerLaw(under.spectrum) === isPowerLaw(over.spectrum))
      over.spectrum = { ...under.spectrum, ...over.spectrum };
  }
  return { ...under, ...over };
}

/** K and M where they are not given, from the shapes of the matrices. */
function impliedSizes(experiment: Experiment): Pick<Experiment, "K" | "M"> {
  const { T, init } = experiment;
  const K = experiment.K ?? (Array.isArray(init?.Q) ? init.Q.length : undefined);
  // With several tasks, R may have columns for any number of them.
  const R = Array.isArray(init?.R) && taskCount(experiment) === 1 ? init.R : undefined;
  // A transposed R is refused later, against the shape that was meant.
  const columns = R && (R.length !== K && R[0].length === K ? R.length : R[0].length);
  const M = experiment.M ?? (Array.isArray(T) ? T.length : columns);
  return { ...(K !== undefined && { K }), ...(M !== undefined && { M }) };
}

/** Validates an experiment from the library, a file or flags. Throws an `InputError` that names the key. */
export function parseExperiment(input: unknown): Experiment {
  const keyed = withPlainStart(canonicalInput(input));
  if ("pair" in keyed) throw new InputError("pair: joins the lists of a grid, and this takes one setting. Use sweep.");
  const parsed = schema.safeParse(keyed, { jitless: true });
  if (parsed.error) {
    const { path, message } = parsed.error.issues[0];
    const place = path.map((part, i) =>
      typeof part === "number" ? `, entry ${part + 1}` : `${i ? "." : ""}${String(part)}`,
    );
    throw new InputError(`${place.join("")}: ${message}.`);
  }
  if (parsed.data.times && (parsed.data.time !== undefined || parsed.data.points !== undefined)) {
    throw new InputError("times: gives the output times, so it cannot stand beside time or points.");
  }
  return Object.assign(parsed.data, impliedSizes(parsed.data));
}

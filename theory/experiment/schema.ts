import { z } from "zod";
import type { Matrix } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import type { ActivationInput } from "../activations/index.js";
import { LIMITS } from "./limits.js";
import { canonicalKeys, isMapping } from "./names.js";
import { RULE_SCHEMA, type RuleOptions } from "./rule-keys.js";
import { byForm, choice, list, number, refuse, series } from "./values.js";

/** Teacher overlaps with one value on the diagonal and another off it. */
export interface UniformOverlaps {
  diagonal: number;
  offDiagonal: number;
}

/** A site-symmetric state: R_in = R or S, and Q_ik = Q or C, on or off the diagonal. */
export interface SymmetricInit {
  R: number;
  S: number;
  Q: number;
  C: number;
  v?: number;
}

export interface MatrixInit {
  Q: Matrix;
  R: Matrix;
  v?: number | number[];
}

/** A valid experiment with its fixed defaults. `docs/experiments.md` explains each key. */
export interface Experiment extends RuleOptions {
  activation: ActivationInput;
  teacherActivation?: ActivationInput;
  K?: number | number[];
  M?: number | number[];
  /** A matrix, its diagonal, or one value on and one off the diagonal. */
  T?: Matrix | number[] | UniformOverlaps;
  a?: number | number[];
  scaling: "unit" | "sqrt" | "mean";
  eta?: number | number[];
  init?: SymmetricInit | MatrixInit;
  time?: number;
  times?: number[];
  points?: number;
  N?: number | number[];
  runs?: number;
  seed: number;
  alpha?: number | number[];
  /** 0 stands for the limit β → 0, which is written "0+". */
  beta?: number | number[];
}

export type ExperimentKey = keyof Experiment;
/** What users give: any key may be left out, and numbers, lists and ranges such as "2:50" may be text. */
export type ExperimentInput = { [Key in ExperimentKey]?: Experiment[Key] | string };

export const INIT_KEYS = ["R", "S", "Q", "C", "v"];
const TEACHER_KEYS = ["diagonal", "offDiagonal"];

const real = number();
const notNegative = number({ min: 0 });
const reals = list(real);
const rows = list(reals);
const units = series({ whole: true, min: 1, max: LIMITS.units, infinite: true });
const activation = z.custom<ActivationInput>(
  (value) => typeof value === "function" || typeof value === "string",
  "must be a name such as erf or relu, or a formula in x",
);
const uniformTeacher = z.object({ diagonal: notNegative.default(1), offDiagonal: real.default(0) });
const symmetricInit = z.object({ R: real, S: real, Q: notNegative, C: real, v: real.optional() });
const offDiagonal = refuse("belongs to a site-symmetric start, where Q and R are numbers").optional();
const matrixInit = z.object({ Q: rows, R: rows, S: offDiagonal, C: offDiagonal, v: series({}).optional() });
const notATime = refuse("is the teacher's overlap matrix, not a number; for the end time, use the key time");
const positiveBeta = number({ above: 0, max: 1e12, infinite: true });
const beta = byForm<number>((value) => (value === "0+" ? z.unknown().transform(() => 0) : positiveBeta));

const schema = z.object({
  activation: activation.default("erf"),
  teacherActivation: activation.optional(),
  K: units.optional(),
  M: units.optional(),
  T: byForm<Experiment["T"]>((value) => {
    if (Array.isArray(value)) return value.some(Array.isArray) ? rows : reals;
    return isMapping(value) ? uniformTeacher : notATime;
  }).optional(),
  a: series({}).optional(),
  scaling: choice(["unit", "sqrt", "mean"]).default("unit"),
  eta: series({ above: 0 }).optional(),
  ...RULE_SCHEMA,
  init: byForm<Experiment["init"]>((value) => {
    const { Q, R } = value as Record<string, unknown>;
    return Array.isArray(Q) || Array.isArray(R) ? matrixInit : symmetricInit;
  }).optional(),
  time: number({ above: 0, max: LIMITS.time }).optional(),
  times: series({ min: 0, max: LIMITS.time })
    .transform((times) => [times].flat())
    .refine((times) => times.every((time, i) => i === 0 || time > times[i - 1]), "must rise from each to the next")
    .optional(),
  points: number({ whole: true, min: 2, max: LIMITS.points }).optional(),
  N: series({ whole: true, min: 2, max: LIMITS.N }).optional(),
  runs: number({ whole: true, min: 1, max: LIMITS.runs }).optional(),
  seed: number({ whole: true, min: 0, max: Number.MAX_SAFE_INTEGER }).default(0),
  alpha: series({ above: 0, max: 1e15 }).optional(),
  beta: series({}, beta).optional(),
} satisfies Record<ExperimentKey, z.ZodType>);

export const EXPERIMENT_KEYS = Object.keys(schema.shape) as ExperimentKey[];

/** The input with every key in its own spelling. The values are not yet read. */
export function canonicalInput(input: unknown): Record<string, unknown> {
  const keyed = canonicalKeys(input, EXPERIMENT_KEYS);
  if ("init" in keyed) keyed.init = canonicalKeys(keyed.init, INIT_KEYS, "init.");
  if (isMapping(keyed.T)) keyed.T = canonicalKeys(keyed.T, TEACHER_KEYS, "T.");
  return keyed;
}

/** `base` with the keys of `overrides` on top. Either of `time` and `times` replaces the other. */
export function mergeInputs(base: unknown, overrides: unknown): Record<string, unknown> {
  const [under, over] = [canonicalInput(base), canonicalInput(overrides)];
  if ("time" in over || "points" in over) delete under.times;
  if ("times" in over) for (const key of ["time", "points"]) delete under[key];
  if (under.init && over.init) over.init = { ...under.init, ...over.init };
  return { ...under, ...over };
}

/** Validates an experiment from the library, a file or flags. Throws an `InputError` that names the key. */
export function parseExperiment(input: unknown): Experiment {
  const parsed = schema.safeParse(canonicalInput(input), { jitless: true });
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
  return parsed.data;
}

import { type Matrix, matrix, tabulate } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { countOf, formatNumber } from "../../lib/format.js";
import type { Activation, Averages } from "../activations/activation.js";
import { averagesOf, biasedAveragesOf, resolveActivation } from "../activations/index.js";
import { changesInTime, single } from "../experiment/access.js";
import { withValues } from "../experiment/grid.js";
import { matrixExcess } from "../experiment/limits.js";
import {
  changedOptions,
  RULE_DEFAULTS,
  type RuleOptions,
  ruleOptionsOf,
  SCHEDULED_KEYS,
  type ScheduledKey,
  symbolOf,
} from "../experiment/rule-keys.js";
import { hasFormula, isSchedule, isTable } from "../experiment/schedule-input.js";
import type { Experiment, ExperimentInput, UniformOverlaps } from "../experiment/schema.js";
import { taskCount } from "../experiment/stage-input.js";
import { resolveSpectrum, type Spectrum } from "./input-spectrum.js";
import type { Schedule } from "./schedule.js";
import { checkTeacher } from "./teacher.js";

/** The two networks and the learning rule. Uniform `T` and `a` are not expanded, so any K fits. */
export interface Model extends RuleOptions {
  K: number;
  M: number;
  student: Activation;
  teacher: Activation;
  averages: Averages;
  T: UniformOverlaps | Matrix;
  a: number | number[];
  teacherBias: number | number[];
  /** Whether any unit ever has a bias. Exactly then do states carry `bias`, and `averages` read the fields' means. */
  hasBiases: boolean;
  /** Missing if the input is isotropic. */
  spectrum?: Spectrum;
  /** The student's output weight under the scaling. `init.v` overrides it. */
  v: number;
  eta: number;
  /** The rates that change in time, which `rateOf` reads. The plain number of such a rate is its peak. */
  schedules?: Partial<Record<ScheduledKey, Schedule>>;
}

const SCALINGS: Record<Experiment["scaling"], (K: number, M: number) => { v: number; a: number }> = {
  unit: () => ({ v: 1, a: 1 }),
  sqrt: (K, M) => ({ v: K === M ? 1 / Math.sqrt(M) : Math.sqrt(M) / K, a: 1 / Math.sqrt(M) }),
  mean: (K, M) => ({ v: 1 / K, a: 1 / M }),
};

/** A value for each teacher unit, as one number if they are all alike. */
function perTeacher(key: string, values: number | number[], M: number): number | number[] {
  if (!Array.isArray(values)) return values;
  if (values.length !== M) throw new InputError(`${key}: has ${values.length} entries, but M is ${M}.`);
  return values.every((value) => value === values[0]) ? values[0] : values;
}

/** Whether an experiment gives or trains a bias, in any stage. */
export function usesBiases({ teacherBias, etaBias, init, stages = [] }: Experiment): boolean {
  return [teacherBias, etaBias, init?.bias, stages.map((stage) => [stage.teacherBias, stage.etaBias])]
    .flat(3)
    .some(Boolean);
}

export function withBiases<Kind extends Model>(model: Kind): Kind {
  return { ...model, hasBiases: true, averages: biasedAveragesOf(model.student, model.teacher) };
}

/**
 * The model of an experiment with one K, M and η. `eta` stands in where the experiment has none. It refuses what changes
 * in time, which `buildStages` takes.
 */
export function buildModel(experiment: Experiment, eta?: number): Model {
  const changing = experiment.stages ? "stages" : SCHEDULED_KEYS.find((key) => isSchedule(experiment[key]));
  if (changing) throw changesInTime(changing);
  const { T, a } = experiment;
  const spectrum = resolveSpectrum(experiment.spectrum);
  const K = single(experiment, "K");
  const M = single(experiment, "M", K);
  if (!Number.isFinite(K + M)) throw new InputError("K, M: must be finite here. Only equilibrium theory takes K = ∞.");
  const student = resolveActivation(experiment.activation);
  const teacher = resolveActivation(experiment.teacherActivation ?? experiment.activation, "teacherActivation");
  const scaling = SCALINGS[experiment.scaling](K, M);
  const hasBiases = usesBiases(experiment);
  const averages = (hasBiases ? biasedAveragesOf : averagesOf)(student, teacher);
  return {
    K,
    M,
    student,
    teacher,
    averages,
    hasBiases,
    T: checkTeacher(T, M),
    a: perTeacher("a", a ?? scaling.a, M),
    teacherBias: perTeacher("teacherBias", experiment.teacherBias, M),
    ...(spectrum && { spectrum }),
    v: scaling.v,
    eta: single(experiment, "eta", eta),
    ...(ruleOptionsOf(experiment) as RuleOptions),
  };
}

/** The keys that repeat a model, or the run whose first stage has it, with their defaults filled in. */
export function echoModel(experiment: Experiment, model: Model): ExperimentInput {
  const { activation, teacherActivation = activation, scaling, spectrum, stages } = experiment;
  const hasTasks = taskCount(experiment) > 1;
  // With several tasks, the keys describe one teacher.
  const { K, M, T, a, teacherBias } = hasTasks
    ? buildModel({ ...experiment, ...RULE_DEFAULTS, eta: 0, stages: undefined })
    : model;
  const schedules = SCHEDULED_KEYS.filter((key) => isSchedule(experiment[key])).map((key) => [key, experiment[key]]);
  return {
    ...{ activation, teacherActivation, K, M, T, a },
    ...(teacherBias !== 0 && { teacherBias }),
    ...(spectrum && { spectrum }),
    ...{ scaling, eta: model.eta, ...ruleOptionsOf(model), ...Object.fromEntries(schedules) },
    ...(stages && { stages }),
    ...(hasTasks && { taskOverlap: experiment.taskOverlap ?? 0 }),
  };
}

/** The teacher's overlaps and output weights, where they are not the defaults. */
function describeTeacher({ K, M = K, T, a, scaling, teacherBias }: ExperimentInput): string {
  const usual = SCALINGS[scaling as Experiment["scaling"]]?.(Number(K), Number(M)).a;
  const { diagonal = 1, offDiagonal = 0 } = (T ?? {}) as Partial<UniformOverlaps>;
  return [
    Array.isArray(T) && "unequal T",
    diagonal !== 1 && `T_nn = ${diagonal}`,
    offDiagonal !== 0 && `T_nm = ${offDiagonal}`,
    Array.isArray(a) && "unequal a",
    typeof a === "number" && a !== usual && `a = ${formatNumber(a)}`,
    teacherBias && (Array.isArray(teacherBias) ? "teacher biases" : `teacher bias = ${teacherBias}`),
  ]
    .filter(Boolean)
    .join(", ");
}

function describeSpectrum(spectrum: ExperimentInput["spectrum"]): string | false {
  if (!(spectrum instanceof Object)) return false;
  if ("exponent" in spectrum) return spectrum.exponent !== undefined && `input variances ∝ j^−${spectrum.exponent}`;
  return "values" in spectrum && Array.isArray(spectrum.values) && countOf(spectrum.values.length, "input variance");
}

/** One line that names the model, for tables and figures. It leaves out the `swept` keys. */
export function describeModel(listed: ExperimentInput, swept: readonly string[] = []): string {
  const experiment: ExperimentInput = withValues(listed, Object.fromEntries(swept.map((key) => [key, undefined])));
  const { activation, teacherActivation = activation, K, M, eta, scaling, stages } = experiment;
  const name = (input: unknown): string => (typeof input === "function" ? input.name || "g(x)" : String(input));
  const given = (symbol: string, value: unknown): string | false => {
    if (isTable(value)) return `${symbol}(t) from a table`;
    return (typeof value === "number" || hasFormula(value)) && `${symbol} = ${String(value).replace("Infinity", "∞")}`;
  };
  return [
    ...(teacherActivation === activation
      ? [activation && name(activation)]
      : [activation && `${name(activation)} student`, `${name(teacherActivation)} teacher`]),
    given("K", K),
    M !== K && given("M", M),
    describeTeacher(experiment),
    given("η", eta),
    ...changedOptions(experiment)
      .filter((key) => key !== "order")
      .map((key) => (experiment[key] === true ? key : given(symbolOf(key), experiment[key]))),
    experiment.order === "small-eta" && "small η",
    describeSpectrum(experiment.spectrum),
    Array.isArray(stages) && `${stages.length + 1} stages`,
    given("task overlap", experiment.taskOverlap),
    scaling && `${scaling} scaling`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Refuses a model that is too large to hold as matrices. */
export function checkMatrixSize({ K, M }: Model): void {
  const excess = matrixExcess(K, M);
  if (!excess) return;
  throw new InputError(
    `K: ${excess} The theory takes larger K from a site-symmetric start: K = M and init: {R, S, Q, C}.`,
  );
}

export function teacherOverlaps({ T, M }: Model): Matrix {
  return Array.isArray(T) ? T : matrix(M, M, (n, m) => (n === m ? T.diagonal : T.offDiagonal));
}

export function teacherWeights({ a, M }: Model): number[] {
  return Array.isArray(a) ? a : tabulate(M, () => a);
}

export function teacherBiases({ teacherBias, M }: Model): number[] {
  return Array.isArray(teacherBias) ? teacherBias : tabulate(M, () => teacherBias);
}

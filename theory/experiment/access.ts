import { linspace } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { LIMITS } from "./limits.js";
import { isSchedule } from "./schedule-input.js";
import type { Experiment, ExperimentInput, ExperimentKey } from "./schema.js";

type SeriesKey = "K" | "M" | "eta" | "N" | "alpha" | "beta";

export const DEFAULT_POINTS = 201;

/** What every command's result has. */
export interface Result {
  /** The keys that were used, with their defaults filled in: enough to repeat the run. */
  experiment: ExperimentInput;
  version: string;
  /** What a reader of the numbers should know. The command prints these on standard error. */
  notes: string[];
}

/** The refusal of a schedule or of stages, by a computation that needs the same rule at all times. */
export const changesInTime = (key: string): InputError =>
  new InputError(
    `${key}: changes in time, and this result needs settings that do not. Give constant ones, or follow the run with dynamics.`,
  );

/** The values of a key that may hold several; none if it was left out. */
export function valuesOf(experiment: Experiment, key: SeriesKey): number[] {
  const value = experiment[key] ?? [];
  if (isSchedule(value)) throw changesInTime(key);
  return [value].flat();
}

/** The one value of a key, or `fallback` if it was left out. */
export function single(experiment: Experiment, key: SeriesKey, fallback?: number): number {
  const [value = fallback, ...more] = valuesOf(experiment, key);
  if (value === undefined) throw new InputError(`${key}: is required, and has no default.`);
  if (more.length) throw new InputError(`${key}: takes one value here. For several, use sweep.`);
  return value;
}

/** The output times: `times`, or `points` even steps from 0 to `time`. */
export function outputTimes({ time, times, points = DEFAULT_POINTS }: Experiment): number[] {
  if (times) return times;
  if (time === undefined) throw new InputError("time: is required. Give the end time, or the output times as times.");
  return linspace(0, time, points);
}

/** The last output time. It is 0 if there is none, so that the faults of a model can be named before that one. */
export const endTime = ({ time, times }: Pick<Experiment, "time" | "times">): number => times?.at(-1) ?? time ?? 0;

/** The keys that repeat `outputTimes`. */
export function echoTimes({ time, times, points = DEFAULT_POINTS }: Experiment): ExperimentInput {
  return times ? { times } : { time, points };
}

/** Refuses a result of more numbers than the limit. `keys` are those that would make it smaller. */
export function checkResultSize(numbers: number, keys: readonly ExperimentKey[]): void {
  if (numbers <= LIMITS.resultNumbers) return;
  const limit = `the limit is ${LIMITS.resultNumbers}`;
  throw new InputError(`${keys.join(", ")}: the result would hold ${numbers} numbers, and ${limit}. Ask for fewer.`);
}

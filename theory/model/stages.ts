// A run as a list of stages, each with a model of its own. The theory and the simulators both start from here.
import { clamp } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { SCHEDULED_KEYS, type ScheduledKey } from "../experiment/rule-keys.js";
import { isSchedule } from "../experiment/schedule-input.js";
import type { Experiment } from "../experiment/schema.js";
import { buildModel, type Model, usesBiases, withBiases } from "./model.js";
import { buildSchedule } from "./schedule.js";
import { perStudent } from "./start.js";
import { withTasks } from "./tasks.js";

/** The times from < t ≤ to of a run. A stage that begins after the run's end has `to` = `from`. */
export interface Stage {
  from: number;
  to: number;
  model: Model;
  /** The weights of the new output layer with which it begins, if it has one. */
  head?: number | number[];
}

/** A rate of the model as a function of time, whether or not it has a schedule. */
export function rateOf(model: Model, key: ScheduledKey): (time: number) => number {
  const constant = model[key];
  return model.schedules?.[key]?.at ?? (() => constant);
}

/** The model with its schedules held at their values at one time. One without any is returned as it is. */
export function modelAt(model: Model, time: number): Model {
  if (!model.schedules) return model;
  const { schedules, ...constant } = model;
  for (const key of SCHEDULED_KEYS) constant[key] = rateOf(model, key)(time);
  return constant;
}

/** Runs `build`, and puts the place at which the user wrote a key before the key that an error names. */
function placed<Built>(places: Record<string, string>, build: () => Built): Built {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError((places[error.message.split(":")[0]] ?? "") + error.message);
  }
}

/** The stage of some settings between two times. */
function stageOf(experiment: Experiment, settings: Experiment & { task?: number }, from: number, to: number): Stage {
  const constant = { ...settings, stages: undefined };
  const schedules: Model["schedules"] = {};
  for (const key of SCHEDULED_KEYS) {
    const input = settings[key];
    if (!isSchedule(input)) continue;
    schedules[key] = buildSchedule(key, input, from, to);
    constant[key] = schedules[key].peak;
  }
  const model = withTasks(buildModel(constant), experiment, settings.task ?? 1);
  if (Object.keys(schedules).length) model.schedules = schedules;
  return { from, to, model: usesBiases(experiment) ? withBiases(model) : model };
}

/** The stages of a run that ends at `end`. An experiment without `stages` has one. */
export function buildStages(experiment: Experiment, end: number): Stage[] {
  const changes = experiment.stages ?? [];
  const until = (next: number, from: number): number => clamp(changes[next]?.from ?? end, from, Math.max(from, end));
  const stages = [stageOf(experiment, experiment, 0, until(0, 0))];
  const places: Record<string, string> = {};
  let settings = experiment;
  for (const [index, { from, head, v, ...change }] of changes.entries()) {
    settings = { ...settings, ...change };
    for (const key of ["v", ...Object.keys(change)]) places[key] = `stages, entry ${index + 1}.`;
    placed(places, () => {
      const stage = stageOf(experiment, settings, from, until(index + 1, from));
      if (v !== undefined) stage.head = headOf("v", v, stage.model);
      else if (head === "new") stage.head = headOf("init.v", experiment.init?.v ?? stage.model.v, stage.model);
      stages.push(stage);
    });
  }
  return stages;
}

/** Output weights, as one number if they are all alike. */
function headOf(key: string, v: number | number[], model: Model): number | number[] {
  if (!Array.isArray(v)) return v;
  return perStudent(key, v, model).every((weight) => weight === v[0]) ? v[0] : v;
}

/** The stage to which a time belongs. A time equal to `from` belongs to the stage before. */
export const stageAt = (stages: readonly Stage[], time: number): Stage =>
  stages.findLast(({ from }) => from < time) ?? stages[0];

/** The model at t = 0, for what needs only the networks and the start. It does not need `eta`. */
export function initialModel(experiment: Experiment): Model {
  return modelAt(stageOf(experiment, { ...experiment, eta: experiment.eta ?? 0 }, 0, 0).model, 0);
}

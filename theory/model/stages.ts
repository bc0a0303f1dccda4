// A run as a list of stages, each with a model of its own. The theory and the simulators both start from here.
import { InputError } from "../../lib/errors.js";
import { SCHEDULED_KEYS, type ScheduledKey } from "../experiment/rule-keys.js";
import { isSchedule } from "../experiment/schedule-input.js";
import type { Experiment } from "../experiment/schema.js";
import { buildModel, type Model, usesBiases, withBiases } from "./model.js";
import { buildSchedule } from "./schedule.js";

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

/** The model with its schedules held at their values at one time. */
export function modelAt(model: Model, time: number): Model {
  const { schedules, ...constant } = model;
  for (const key of SCHEDULED_KEYS) constant[key] = rateOf(model, key)(time);
  return constant;
}

function stageModel(settings: Experiment, from: number, to: number): Model {
  const constant = { ...settings, stages: undefined };
  const schedules: Model["schedules"] = {};
  for (const key of SCHEDULED_KEYS) {
    const input = settings[key];
    if (!isSchedule(input)) continue;
    schedules[key] = buildSchedule(key, input, from, to);
    constant[key] = schedules[key].peak;
  }
  return { ...buildModel(constant), ...(Object.keys(schedules).length > 0 && { schedules }) };
}

/** Runs `build`, and puts the stage's place before the key that an error names. */
function inStage<Built>(place: string, build: () => Built): Built {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(place + error.message);
  }
}

/** The stages of a run that ends at `end`. An experiment without `stages` has one. */
export function buildStages(experiment: Experiment, end: number): Stage[] {
  const changes = experiment.stages ?? [];
  const placeOf = (index: number): string => (index < 0 ? "" : `stages, entry ${index + 1}.`);
  const endOf = (index: number, from: number): number => Math.max(from, Math.min(changes[index + 1]?.from ?? end, end));
  const stages: Stage[] = [{ from: 0, to: endOf(-1, 0), model: stageModel(experiment, 0, endOf(-1, 0)) }];
  let settings = experiment;
  for (const [index, { from, head, v, ...change }] of changes.entries()) {
    settings = { ...settings, ...change };
    const to = endOf(index, from);
    const model = inStage(placeOf(index), () => stageModel(settings, from, to));
    if (Array.isArray(v) && v.length !== model.K) {
      throw new InputError(`${placeOf(index)}v: has ${v.length} entries, but K is ${model.K}.`);
    }
    stages.push({ from, to, model, head: v ?? (head === "new" ? (experiment.init?.v ?? model.v) : undefined) });
  }
  return usesBiases(experiment) ? stages.map((stage) => ({ ...stage, model: withBiases(stage.model) })) : stages;
}

/** The stage to which a time belongs. A time equal to `from` belongs to the stage before. */
export const stageAt = (stages: readonly Stage[], time: number): Stage =>
  stages.findLast(({ from }) => from < time) ?? stages[0];

/** The model at t = 0, for what needs only the networks and the start. It does not need `eta`. */
export function initialModel(experiment: Experiment): Model {
  return modelAt(buildStages({ ...experiment, eta: experiment.eta ?? 0 }, 0)[0].model, 0);
}

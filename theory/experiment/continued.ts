import { InputError } from "../../lib/errors.js";
import { endTime } from "./access.js";
import { canonicalInput, type ExperimentInput, mergeInputs, parseExperiment } from "./schema.js";
import { STAGE_KEYS, taskCount } from "./stage-input.js";

/**
 * The experiment that carries a result's run on to a later time. Settings among the `changes` hold from the run's end.
 * It starts at t = 0 again, since a point of the result has only a part of the state: not the digits of a slight
 * asymmetry, the output layers that were put aside, or the weights of a simulation.
 *
 * @example dynamics(continued(result, { time: 500, eta: 0.1 }))
 */
export function continued(result: { experiment: ExperimentInput }, changes: ExperimentInput): ExperimentInput {
  const saved = parseExperiment(result?.experiment);
  const from = endTime(saved);
  if (!from) throw new InputError("continue: needs the result of a run over time.");
  const { time, times, points, stages, taskOverlap, ...settings } = canonicalInput(changes);
  const fixed = Object.keys(settings).find((key) => !STAGE_KEYS.includes(key));
  if (fixed) throw new InputError(`${fixed}: cannot change when a run is continued.`);
  if (taskOverlap !== undefined && taskCount(saved) > 1) {
    throw new InputError("taskOverlap: cannot change when a run is continued.");
  }
  const later = parseExperiment({ time, times, points, stages, taskOverlap });
  if (!(endTime(later) > from)) throw new InputError(`time: must be given, and after the saved run's end at ${from}.`);
  const early = later.stages?.find((stage) => stage.from < from);
  if (early) throw new InputError(`stages: from: ${early.from} is before the saved run's end at ${from}.`);

  const byTime = new Map<number, object>();
  const now = Object.keys(settings).length ? [{ from, ...settings }] : [];
  for (const stage of [...(saved.stages ?? []), ...now, ...(later.stages ?? [])]) {
    byTime.set(stage.from, { ...byTime.get(stage.from), ...stage });
  }
  const all = [...byTime].sort(([one], [other]) => one - other).map(([, stage]) => stage);
  const input = mergeInputs(result.experiment, {
    time,
    times,
    points,
    taskOverlap,
    stages: all.length ? all : undefined,
  });
  // The saved start stands, although the seed would draw another beside more teachers.
  const isRedrawn = !saved.runs && taskCount(parseExperiment(input)) > taskCount(saved);
  return isRedrawn ? { ...input, N: undefined, seed: undefined } : input;
}

import { clamp, lastOf } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { outputTimes } from "../../theory/experiment/access.js";
import type { Experiment } from "../../theory/experiment/schema.js";

/** When a run is recorded. */
export interface Schedule {
  steps: number[];
  /** The time after each of those numbers of steps. */
  times: number[];
  notes: string[];
}

/** Times that differ by this share are the same. */
const ROUNDING = 1e-14;
/** A snapshot costs about as much as a few dozen steps, so they are at least this many apart. */
const LEAST_SPACING = 300;
/** Beyond that, their spacing is this share of the steps so far, up to this share of the whole run. */
const SPACING = { ofPast: 1 / 20, ofRun: 1 / 200 };

/** The steps that fill the wide gaps between the output `steps`, so that a run is judged well however it is recorded. */
export function snapshotSteps(steps: readonly number[]): number[] {
  const widest = Math.max(LEAST_SPACING, SPACING.ofRun * lastOf(steps));
  const snapshots = steps[0] > 0 ? [0] : [];
  let step = 0;
  for (const output of steps) {
    for (;;) {
      const spacing = Math.round(clamp(SPACING.ofPast * step, LEAST_SPACING, widest));
      if (step + 2 * spacing >= output) break;
      step += spacing;
      snapshots.push(step);
    }
    step = output;
  }
  return snapshots;
}

/** Moves each output time to the nearest whole step. Times that meet at one step become one point. */
export function scheduleOf(experiment: Experiment, stepsPerTime: number): Schedule {
  const asked = outputTimes(experiment);
  const schedule: Schedule = { steps: [], times: [], notes: [] };
  const moved: string[] = [];
  for (const time of asked) {
    const steps = Math.round(time * stepsPerTime);
    const reached = steps / stepsPerTime;
    const exact = Math.abs(reached - time) <= ROUNDING * time;
    // Evenly spaced points are no one's choice, but the end time and listed times are.
    if (!exact && (experiment.times || time === experiment.time)) moved.push(`${time} became ${reached}`);
    if (steps === schedule.steps.at(-1)) continue;
    schedule.steps.push(steps);
    schedule.times.push(exact ? time : reached);
  }
  const [end, step] = [lastOf(asked), formatNumber(1 / stepsPerTime)];
  if (end > 0 && schedule.steps.at(-1) === 0) {
    throw new InputError(`${experiment.times ? "times" : "time"}: ${end} is less than one step, which takes ${step}.`);
  }
  if (moved.length) {
    const others = moved.length > 1 ? `, and ${moved.length - 1} more moved` : "";
    schedule.notes.push(`A step takes a time of ${step}, and times are those of whole steps: ${moved[0]}${others}.`);
  }
  if (schedule.steps.length < asked.length) {
    schedule.notes.push(`The ${asked.length} output times fall on only ${schedule.steps.length} different steps.`);
  }
  return schedule;
}

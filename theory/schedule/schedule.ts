import { lastOf, rising } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { endTime, outputTimes, type Result } from "../experiment/access.js";
import { LIMITS } from "../experiment/limits.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import { expandOverlaps } from "../model/overlaps.js";
import { buildSchedule } from "../model/schedule.js";
import { buildStages } from "../model/stages.js";
import { initialOverlaps } from "../model/start.js";
import { dynamics, symmetricRun } from "../online/dynamics.js";
import { search } from "./search.js";
import { type Problem, RESOLUTION } from "./trial.js";
import { variablesOf } from "./variables.js";

export interface ScheduleResult extends Result {
  /** ε_g at the end time under the best η(t). */
  epsilon: number;
  /** That η(t), linear between its points. It is also the `eta` of `experiment`. */
  schedule: SchedulePoint[];
  /** Whether, by Pontryagin's condition, no schedule near this one ends 1% lower. */
  converged: boolean;
  /** The best constant rate, and the ε_g at which it ends. */
  constant: { eta: number; epsilon: number };
  points: { time: number; eta: number; epsilon: number; constantEpsilon: number }[];
}

/** A search has converged if ln ε_g could gain less than this. */
const NOTABLE_GAIN = 0.01;
/** Rates are given to this many digits, and the reported curves are those of the rounded rates. */
const DIGITS = 6;
/** Progress is reported as if a search took about this many runs. */
const USUAL_RUNS = 80;

const rounded = (value: number): number => Number(value.toPrecision(DIGITS));

/** The experiment without its η, which any placeholder stands for. */
export const withoutRate = (input: ExperimentInput): Experiment =>
  parseExperiment({ ...input, eta: 1, alpha: undefined });

export function problemOf(experiment: Experiment): Problem {
  if (experiment.stages) throw new InputError("stages: the best schedule is found for a run of one stage.");
  if (experiment.order === "small-eta") {
    throw new InputError("order: without the η² term a larger rate is always better, so there is no best schedule.");
  }
  const end = endTime(experiment);
  if (end === 0) throw new InputError("times: must end after t = 0.");
  const stages = buildStages(experiment, end);
  const [{ model }] = stages;
  const symmetric = symmetricRun(experiment, stages);
  if (!symmetric) return { model, end, start: initialOverlaps(experiment, model) };
  return { model, end, start: model.K === 1 ? expandOverlaps(model, symmetric) : symmetric };
}

function notesOf({ points, epsilon, converged }: Omit<ScheduleResult, keyof Result>): string[] {
  if (epsilon < RESOLUTION) {
    const { time } = points.findLast((point) => point.epsilon >= RESOLUTION) ?? points[0];
    return [
      `This rate takes ε_g below ${RESOLUTION}, the accuracy of the ODEs, soon after t = ${formatNumber(time, 3)}, so no other can be told to be better. For a best schedule, ask for an earlier end time.`,
    ];
  }
  return converged
    ? []
    : ["The search has not converged. This is the best schedule that it found, and a better one may exist."];
}

/**
 * The learning rate η(t) that ends with the least ε_g at the end time, beside the best constant one.
 *
 * @example schedule({ K: 2, noise: 0.2, time: 80, init: { R: 0.02, S: 0, Q: 0.5, C: 0 } }).epsilon
 */
export function bestSchedule(
  input: ExperimentInput,
  { onProgress }: { onProgress?(fraction: number): void } = {},
): ScheduleResult {
  const experiment = withoutRate(input);
  const requested = outputTimes(experiment);
  let runs = 0;
  const problem = { ...problemOf(experiment), onRun: () => onProgress?.(1 - Math.exp(-++runs / USUAL_RUNS)) };
  const variables = variablesOf(problem);
  if (variables.system.size > LIMITS.controlled) {
    throw new InputError(
      `${experiment.spectrum ? "K, spectrum" : "K"}: the ODEs have ${variables.system.size} variables, and a best schedule takes at most ${LIMITS.controlled}. A site-symmetric start, init: {R, S, Q, C}, has the fewest.`,
    );
  }
  const { schedule: exact, least, constant } = search(problem, variables);

  const schedule = exact.map(({ time, value }) => ({ time, value: rounded(value) }));
  // By default the corners are among the points, whose rates are then the whole schedule.
  const corners = experiment.times || experiment.points ? [] : schedule.map(({ time }) => time);
  const times = rising([...requested, ...corners]);
  const [curve, constantCurve] = [schedule, rounded(constant.eta)].map((eta) =>
    dynamics({ ...input, alpha: undefined, time: undefined, points: undefined, eta, times }),
  );
  const { at } = buildSchedule("eta", schedule, 0, problem.end);
  const points = curve.points.map(({ time, epsilon }, j) => ({
    time,
    eta: at(time),
    epsilon,
    constantEpsilon: constantCurve.points[j].epsilon,
  }));
  const { epsilon, constantEpsilon } = lastOf(points);
  const found = {
    epsilon,
    schedule,
    // The reported curve counts, since at large K the rounding of the rates could delay its drop.
    converged: epsilon < RESOLUTION || Math.log(epsilon) - least < NOTABLE_GAIN,
    constant: { eta: rounded(constant.eta), epsilon: constantEpsilon },
    points,
  };
  const { times: _, ...echo } = curve.experiment;
  const { time, points: count } = experiment;
  onProgress?.(1);
  return {
    experiment: { ...echo, ...(experiment.times ? { times } : { time, ...(count && { points: count }) }) },
    version: curve.version,
    ...found,
    notes: [...curve.notes, ...notesOf(found)],
  };
}

// One run of the ODEs under a trial schedule.
import { lastOf } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import type { Model } from "../model/model.js";
import { largestNorm } from "../model/overlaps.js";
import { buildSchedule } from "../model/schedule.js";
import { isRough } from "../online/chart.js";
import type { CurvePoint } from "../online/curve-point.js";
import { type CurveStep, follow } from "../online/follow.js";
import { roughModel } from "../online/rough-model.js";
import type { State } from "../online/route.js";
import { toleranceOf } from "../online/tolerance.js";

/** What is to be optimized: all of a run but its η. */
export interface Problem {
  model: Model;
  start: State;
  end: number;
  /** Of its trials, if not `LOOSENESS`. */
  looseness?: number;
  /** Called before each trial. */
  onRun?(): void;
}

export interface Trial {
  /** ln ε_g at the end, and infinite if the run diverges. Runs that end unresolved are ranked by their `arrival`. */
  cost: number;
  points: CurvePoint[];
  /** The time from which ε_g stays below `RESOLUTION`, if it ends there. */
  arrival?: number;
}

/** The ODEs' absolute accuracy in ε_g. */
export const RESOLUTION = 1e-11;
/** Trials are compared to about 1e-4 of ε_g, so they can be this much looser than a result while ε_g is above `SMALL`. */
const LOOSENESS = 1000;
const SMALL = 1e-7;
/** Those that only pick guesses need about 1%. */
const SKETCHY = 1e4;
/** Averages may have this many times the solver's tolerance, since they err by about a tenth of theirs. */
const AVERAGES = 4;
/** A run whose norms have grown to this many times those at its least ε_g, and the teacher's, is not followed on. */
const LOST = 8;

/** A cheaper problem with about the same best rates. An η² term that takes a quadrature is factorized in it. */
export function sketchOf(problem: Problem): Problem {
  const { model } = problem;
  return { ...problem, model: isRough(model) ? roughModel(model) : model, looseness: SKETCHY };
}

/** Costly averages need be no more exact than the solver is, at a looseness above 1. */
export function modelWithin(model: Model, looseness = LOOSENESS): Model {
  const isCostly = looseness > 1 && isRough(model);
  const averages = isCostly && model.averages.within?.(AVERAGES * toleranceOf(model, looseness).tolerance.relative);
  return averages ? { ...model, averages } : model;
}

export const constantRate = (value: number): SchedulePoint[] => [{ time: 0, value }];

/** The run under `eta`, with its points at `times`, which rise to its end. */
export function runTrial(problem: Problem, eta: SchedulePoint[], times = [problem.end]): Trial {
  const { model, start, end, looseness = LOOSENESS } = problem;
  problem.onRun?.();
  const schedule = buildSchedule("eta", eta, 0, end);
  const teacherNorm = Array.isArray(model.T) ? Math.max(...model.T.flat()) : model.T.diagonal;
  const usualNorm = Math.max(1, largestNorm(start), teacherNorm);
  let best = { epsilon: Number.POSITIVE_INFINITY, norm: usualNorm };
  const points: CurvePoint[] = [];
  let arrival = 0;
  const observe = ({ to, at }: CurveStep): void => {
    while (times[points.length] <= to) points.push(at(times[points.length]));
    const last = at(to);
    if (last.epsilon < best.epsilon) best = { epsilon: last.epsilon, norm: Math.max(usualNorm, largestNorm(last)) };
    if (largestNorm(last) > LOST * best.norm) throw new ComputationError("The run diverged.");
    if (last.epsilon >= RESOLUTION) arrival = to;
  };
  try {
    follow(
      { ...modelWithin(model, looseness), eta: schedule.peak, schedules: { ...model.schedules, eta: schedule } },
      start,
      {
        end,
        looseness,
        observe,
        keepsParts: true,
      },
    );
  } catch (error) {
    if (error instanceof ComputationError) return { cost: Number.POSITIVE_INFINITY, points: [] };
    throw error;
  }
  const { epsilon } = lastOf(points);
  if (epsilon < SMALL && looseness > 1) return runTrial({ ...problem, looseness: 1 }, eta, times);
  if (epsilon >= RESOLUTION) return { cost: Math.log(epsilon), points };
  return { cost: Math.log(RESOLUTION) - (1 - arrival / end), points, arrival };
}

// One run of the ODEs under a trial schedule.
import { lastOf } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import type { Model } from "../model/model.js";
import { buildSchedule } from "../model/schedule.js";
import type { CurvePoint } from "../online/flat-stretches.js";
import { type CurveStep, follow } from "../online/follow.js";
import type { State } from "../online/route.js";

/** What is to be optimized: all of a run but its η. */
export interface Problem {
  model: Model;
  start: State;
  end: number;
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
const LOOSENESS = 100;
const SMALL = 1e-7;
/** A run whose norms have grown to this many times those of the start and the teacher is lost, and is not followed on. */
const LOST = 30;

const largestNorm = ({ Q }: State): number => (Array.isArray(Q) ? Math.max(...Q.map((row, i) => row[i])) : Q);

export const constantRate = (value: number): SchedulePoint[] => [{ time: 0, value }];

/** The run under `eta`, with its points at `times`, which rise to its end. */
export function runTrial(problem: Problem, eta: SchedulePoint[], times = [problem.end], looseness = LOOSENESS): Trial {
  const { model, start, end } = problem;
  problem.onRun?.();
  const schedule = buildSchedule("eta", eta, 0, end);
  const teacherNorm = Array.isArray(model.T) ? Math.max(...model.T.flat()) : model.T.diagonal;
  const bound = LOST * Math.max(1, largestNorm(start), teacherNorm);
  const points: CurvePoint[] = [];
  let arrival = 0;
  const observe = ({ to, at }: CurveStep): void => {
    while (times[points.length] <= to) points.push(at(times[points.length]));
    const last = at(to);
    if (largestNorm(last) > bound) throw new ComputationError("The run diverged.");
    if (last.epsilon >= RESOLUTION) arrival = to;
  };
  try {
    follow({ ...model, eta: schedule.peak, schedules: { ...model.schedules, eta: schedule } }, start, {
      end,
      looseness,
      observe,
      keepsParts: true,
    });
  } catch (error) {
    if (error instanceof ComputationError) return { cost: Number.POSITIVE_INFINITY, points: [] };
    throw error;
  }
  const { epsilon } = lastOf(points);
  if (epsilon < SMALL && looseness > 1) return runTrial(problem, eta, times, 1);
  if (epsilon >= RESOLUTION) return { cost: Math.log(epsilon), points };
  return { cost: Math.log(RESOLUTION) - (1 - arrival / end), points, arrival };
}

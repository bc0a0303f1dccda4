// A schedule's cost, and on demand how that responds to η at each time.
import { highest } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import { meshOf, type Progress, withTimes } from "./mesh.js";
import { movesOf, type Response, responsesOf, sampleTimes } from "./sensitivity.js";
import { type Problem, runTrial } from "./trial.js";
import type { Variables } from "./variables.js";

/**
 * How far a run may move in a step of the adjoint. Its error goes as the fifth power of that, and the drop after the
 * plateau, which is about K times as fast as the escape, magnifies it K times.
 */
const longestMove = (K: number): number => 2 / K ** (1 / 5);
/** A mesh is made for this share of that, so that it also fits the next run. One that does not is made anew, at most so often. */
const MARGIN = 0.7;
const MOST_MESHES = 8;

export interface Candidate {
  schedule: SchedulePoint[];
  cost: number;
  /** A run that diverges or ends unresolved has no responses. */
  analysis(): { responses: Response[]; progress?: Progress };
}

/** Runs a schedule, on a mesh for the progress that is `expected` of it. */
export type Try = (schedule: SchedulePoint[], expected?: Progress) => Candidate;

/** Every mesh has the times `fixed`. */
export function createTry(problem: Problem, variables: Variables, fixed: number[]): Try {
  const longest = longestMove(problem.model.K);
  return (schedule, expected) => {
    const coarse = withTimes(schedule, fixed);
    const runOn = (progress?: Progress) => {
      const mesh = progress ? meshOf(coarse, progress, MARGIN * longest) : coarse;
      return { mesh, ...runTrial(problem, schedule, sampleTimes(mesh)) };
    };
    let run = runOn(expected);
    const analysis: Candidate["analysis"] = lazy(() => {
      for (let count = 1; run.cost < Number.POSITIVE_INFINITY && run.arrival === undefined; count++) {
        const { progress, moves } = movesOf(variables, run.points);
        const isResolved = !(highest(moves) > longest) || count === MOST_MESHES;
        if (isResolved) return { responses: responsesOf(variables, run.mesh, run.points), progress };
        run = runOn(progress);
      }
      return { responses: [] };
    });
    return { schedule, cost: run.cost, analysis };
  };
}

import { ComputationError } from "../errors.js";
import { integrateStiff } from "./bdf.js";
import { integrateExplicit } from "./explicit.js";
import { type Course, type Flow, type OdeStatistics, type OdeSystem, Stalled } from "./system.js";

const MOST_REFUSALS = 4;

export function emptyStatistics(): OdeStatistics {
  return { explicitSteps: 0, stiffSteps: 0, evaluations: 0 };
}

/**
 * Advances a course to its end, or until its observer stops it: by odex while the system is not stiff, and then
 * by backward differentiation. Throws `Stalled` where neither can go on.
 */
export function integrate(system: OdeSystem, course: Course, statistics = emptyStatistics()): OdeStatistics {
  if (course.time >= course.end) return statistics;
  // A trial step may leave the range in which the flow can be computed. That only matters if no shorter step avoids it.
  let refusals = 0;
  const guarded =
    (flow: Flow, cost: number): Flow =>
    (y, out, time) => {
      statistics.evaluations += cost;
      try {
        flow(y, out, time);
      } catch (error) {
        if (!(error instanceof ComputationError)) throw error;
        if (++refusals > MOST_REFUSALS) throw new Stalled(course.time, course.y, error);
        out.fill(Number.NaN);
      }
    };
  const counted = {
    ...system,
    flow: guarded(system.flow, 1),
    cheapFlow: system.cheapFlow && guarded(system.cheapFlow, 0),
  };
  const fastest = integrateExplicit(counted, course, statistics);
  if (fastest === undefined) return statistics;
  const firstStep = Math.max(Math.sqrt(course.tolerance.floor) / fastest, 1e-12 * course.time);
  integrateStiff(counted, course, Math.min(firstStep, course.end - course.time), statistics);
  return statistics;
}

import { integrateStiff } from "./bdf.js";
import { integrateExplicit } from "./explicit.js";
import type { Course, OdeStatistics, OdeSystem } from "./system.js";

export function emptyStatistics(): OdeStatistics {
  return { explicitSteps: 0, stiffSteps: 0, evaluations: 0 };
}

/**
 * Advances a course to its end, or until its observer stops it: by odex while the system is not stiff, and then
 * by backward differentiation. Throws `Stalled` where neither can go on.
 */
export function integrate(system: OdeSystem, course: Course, statistics = emptyStatistics()): OdeStatistics {
  if (course.time >= course.end) return statistics;
  const flow: OdeSystem["flow"] = (y, out) => {
    statistics.evaluations++;
    system.flow(y, out);
  };
  const counted = { ...system, flow };
  const fastest = integrateExplicit(counted, course, statistics);
  if (fastest === undefined) return statistics;
  const firstStep = Math.max(Math.sqrt(course.tolerance.floor) / fastest, 1e-12 * course.time);
  integrateStiff(counted, course, Math.min(firstStep, course.end - course.time), statistics);
  return statistics;
}

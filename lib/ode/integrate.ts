import { changed } from "../changed.js";
import { ComputationError } from "../errors.js";
import { pulse } from "../pulse.js";
import { integrateStiff } from "./bdf.js";
import { integrateExplicit } from "./explicit.js";
import { Referee } from "./referee.js";
import { createRateGauge } from "./stiffness.js";
import { type Course, type Flow, type OdeStatistics, type OdeSystem, Stalled, type Step } from "./system.js";
import { WORK } from "./work.js";

/** A trial step may leave the range in which the flow can be computed. That only matters if it keeps happening. */
const MOST_REFUSALS = 4;
/** odex's dense output takes a time that grows as the square of their number. */
const MOST_EXPLICIT_VARIABLES = 300;
/** Up to this many variables, the full flow's Jacobian takes no more evaluations than it saves in Newton's iterations. */
const MOST_EXACT_VARIABLES = 20;

export function emptyStatistics(): OdeStatistics {
  return { explicitSteps: 0, stiffSteps: 0, evaluations: 0 };
}

/**
 * Advances a course to its end, or until its observer stops it, by odex or by backward differentiation, whichever
 * is the cheaper at the time. Throws `Stalled` where it cannot go on.
 */
export function integrate(system: OdeSystem, course: Course, statistics = emptyStatistics()): OdeStatistics {
  const meter = { work: 0 };
  let refusals = 0;
  const guarded =
    (flow: Flow, count: number, work: number): Flow =>
    (y, out, time) => {
      statistics.evaluations += count;
      meter.work += referee.isExplicit ? work + WORK.extrapolation : work;
      try {
        flow(y, out, time);
      } catch (error) {
        if (!(error instanceof ComputationError)) throw error;
        if (++refusals > MOST_REFUSALS) throw new Stalled(course.time, course.y, error);
        out.fill(Number.NaN);
      }
    };
  const flowWork = system.cheapFlow ? WORK.costlyFlow : WORK.plainFlow;
  const cheapFlow = system.isRough || system.size > MOST_EXACT_VARIABLES ? system.cheapFlow : undefined;
  const counted = changed(system, {
    flow: guarded(system.flow, 1, flowWork),
    cheapFlow: cheapFlow && guarded(cheapFlow, 0, WORK.plainFlow),
  });
  const gauge = createRateGauge(counted);
  const referee = new Referee(course, meter, gauge, flowWork);
  if (system.isRough || system.size > MOST_EXPLICIT_VARIABLES) referee.retireExplicit();

  let isStopped = false;
  const observe = (step: Step): boolean => {
    statistics[referee.isExplicit ? "explicitSteps" : "stiffSteps"]++;
    pulse();
    course.time = step.to;
    isStopped = !course.observe(step);
    return !isStopped && step.to !== course.end && referee.allows(step.to - step.from);
  };
  while (!isStopped && course.time < course.end) {
    const turn = changed(course, { observe });
    referee.nextTurn();
    if (!referee.isExplicit) integrateStiff(counted, turn, referee.fastest, meter);
    else if (!integrateExplicit(counted, turn, gauge)) referee.retireExplicit();
  }
  return statistics;
}

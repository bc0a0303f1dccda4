import { Solver } from "odex";
import { createRateGauge } from "./stiffness.js";
import type { Course, OdeStatistics, OdeSystem, Step } from "./system.js";

/** odex's steps are long, and its dense output is up to 50 times less accurate than its tolerance. */
const TIGHTENING = 0.001;
/** The longest step times the fastest rate. Beyond it the dense output's error estimate fails. */
const LONGEST = 2;
/** odex accepts a step of NaN, but rejects one with a huge derivative. */
const OUTSIDE = 1e100;
const MOST_EVALUATIONS_PER_STEP = 1500;
const MOST_STEPS = 2000;

class NoProgress extends Error {}

/**
 * Integrates with odex while the system is not stiff. Returns the fastest rate if the rest of the course is left
 * to a stiff method, and undefined if the course has ended or its observer has stopped it.
 */
export function integrateExplicit(system: OdeSystem, course: Course, statistics: OdeStatistics): number | undefined {
  const { size } = system;
  const { y, end, tolerance } = course;
  const vector = (): Float64Array => new Float64Array(size);
  const [trial, slope, moved, scale, rounding] = [vector(), vector(), vector(), vector(), vector()];
  const gauge = createRateGauge(system);
  let rates = gauge(y, course.time);
  let state: "running" | "stiff" | "stopped" = "running";
  let [steps, evaluations, motion] = [0, 0, 0];

  const allowedErrors = (h: number): number[] => {
    system.measure(y, scale, rounding, course.time);
    motion = 0;
    for (let i = 0; i < size; i++) motion = Math.max(motion, Math.abs(moved[i]) / scale[i]);
    const slack =
      Math.max(tolerance.floor / 10, 1e-15) +
      Math.min((tolerance.ceiling ?? 1) / 10, TIGHTENING * tolerance.relative * Math.min(motion, 1));
    return Array.from(scale, (value, i) => value * slack + rounding[i] * h);
  };

  system.flow(y, slope, course.time);
  system.measure(y, scale, rounding, course.time);
  const speed = slope.reduce((largest, value, i) => Math.max(largest, Math.abs(value) / scale[i]), 0);
  let h = Math.min(end - course.time, 0.5 / Math.max(rates.fastest, speed));
  for (let i = 0; i < size; i++) moved[i] = h * slope[i];

  // odex has fixed tolerances and no first step below 1e-4, so each leg has its own tolerances and unit of time.
  const leg = (): void => {
    const [origin, unit, pace] = [course.time, h, rates.fastest];
    const span = (end - origin) / unit;
    const allowed = allowedErrors(h);
    const solver = new Solver(size);
    Object.assign(solver, {
      absoluteTolerance: allowed,
      initialStepSize: 1.5,
      maxStepSize: LONGEST / (pace * unit),
      denseOutput: true,
    });
    // The relative tolerance only sets odex's first order. The absolute ones carry the demands.
    solver.relativeTolerance = allowed.map((_, i) => (i ? 0 : (0.1 * allowed[0]) / Math.max(scale[0], Math.abs(y[0]))));
    const derivative = (x: number, values: number[]): Float64Array => {
      if (++evaluations > MOST_EVALUATIONS_PER_STEP) throw new NoProgress();
      for (let i = 0; i < size; i++) trial[i] = values[i];
      system.flow(trial, slope, origin + x * unit);
      for (let i = 0; i < size; i++) slope[i] = Number.isFinite(slope[i]) ? unit * slope[i] : OUTSIDE;
      return slope;
    };
    solver.solve(derivative, 0, Array.from(y), span, (_count, _xOld, x, values, dense) => {
      if (!dense) return true;
      if (!values.every((value) => Math.abs(value) < OUTSIDE / 1e20)) throw new NoProgress();
      const to = x >= span * (1 - 1e-14) ? end : origin + x * unit;
      const at = (time: number): Float64Array => {
        for (let i = 0; i < size; i++) trial[i] = dense(i, (time - origin) / unit);
        return trial;
      };
      const step: Step = { from: course.time, to, y, at };
      for (let i = 0; i < size; i++) moved[i] = values[i] - y[i];
      y.set(values);
      [h, course.time, evaluations] = [to - course.time, to, 0];
      statistics.explicitSteps++;
      rates = gauge(y, to, moved);
      const { fastest, along } = rates;
      const wanted = allowedErrors(h);
      // Stiff: the fast modes have died out, yet they would go on limiting the step for long.
      const isStiff = (along < fastest / 3 || motion < 100 * tolerance.floor) && (end - to) * fastest > 30;
      if (!course.observe(step) || to === end) state = "stopped";
      else if (isStiff || ++steps > MOST_STEPS || !(h > 0)) state = "stiff";
      const isOutdated = (error: number, i: number): boolean => error < allowed[i] / 4 || error > allowed[i] * 50;
      return state === "running" && !wanted.some(isOutdated) && fastest >= pace / 3;
    });
  };

  try {
    if (!(h > 0)) throw new NoProgress();
    while (state === "running") leg();
  } catch (error) {
    if (!(error instanceof NoProgress)) throw error;
  }
  return (state as string) === "stopped" ? undefined : Math.max(rates.fastest, 1 / h || 0);
}

import { Solver } from "odex";
import { type RateGauge, scaledSize } from "./stiffness.js";
import type { Course, OdeSystem } from "./system.js";

/** odex's steps are long, and its dense output is up to 50 times less accurate than its tolerance. */
const TIGHTENING = 0.001;
/** The same for the floor and the ceiling of the tolerance, which do not grow with the step. */
const FIXED_TIGHTENING = 0.1;
/** Extrapolation cannot bring its rounding below this, in units of the scales. */
const LEAST_ERROR = 1e-15;
/** The longest step times the fastest rate. Beyond it the dense output's error estimate fails. */
export const LONGEST = 2;
/** The first unit of time, in relaxation times of the fastest mode. A step starts as 1.5 units. */
const FIRST_UNIT = 0.5;
/** odex accepts a step of NaN, but rejects one with a huge derivative. */
const OUTSIDE = 1e100;
/** A state this large comes from such a derivative in a step that odex accepted after all. */
const CORRUPT = 1e80;
/** About ten rejections in a row. */
const MOST_EVALUATIONS_PER_STEP = 1500;
/** A leg ends once its tolerances are this much too loose or too tight, or its longest step this much too short. */
const OUTDATED = { loose: 4, tight: 50, short: 3 };
/** A step that ends this close to the end, relatively, has reached it. */
const ARRIVAL = 1e-14;

class NoProgress extends Error {}

/** Integrates with odex to the end of the course, or until its observer stops it. False if odex cannot go on. */
export function integrateExplicit(system: OdeSystem, course: Course, gauge: RateGauge): boolean {
  const { size } = system;
  const { y, end, tolerance } = course;
  const vector = (): Float64Array => new Float64Array(size);
  const [trial, slope, moved, scale, rounding] = [vector(), vector(), vector(), vector(), vector()];
  let fastest = gauge(y, course.time);
  let isRunning = true;
  let evaluations = 0;

  const allowedErrors = (h: number): number[] => {
    const { relative, floor, ceiling = 1 } = tolerance;
    system.measure(y, scale, rounding, course.time);
    const motion = Math.min(scaledSize(moved, scale), 1);
    const slack =
      Math.max(FIXED_TIGHTENING * floor, LEAST_ERROR) +
      Math.min(FIXED_TIGHTENING * ceiling, TIGHTENING * relative * motion);
    return Array.from(scale, (value, i) => value * slack + rounding[i] * h);
  };

  system.flow(y, slope, course.time);
  system.measure(y, scale, rounding, course.time);
  let h = Math.min(end - course.time, FIRST_UNIT / Math.max(fastest, scaledSize(slope, scale)));
  for (let i = 0; i < size; i++) moved[i] = h * slope[i];

  // odex has fixed tolerances and no first step below 1e-4, so each leg has its own tolerances and unit of time.
  const leg = (): void => {
    if (!(h > 0)) throw new NoProgress();
    const [origin, unit, pace] = [course.time, h, fastest];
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
    const isOutdated = (error: number, i: number): boolean =>
      error < allowed[i] / OUTDATED.loose || error > allowed[i] * OUTDATED.tight;
    solver.solve(derivative, 0, Array.from(y), span, (_count, _xOld, x, values, dense) => {
      if (!dense) return true;
      const [from, to] = [course.time, x >= span * (1 - ARRIVAL) ? end : origin + x * unit];
      if (!(to > from && values.every((value) => Math.abs(value) < CORRUPT))) throw new NoProgress();
      const at = (time: number): Float64Array => {
        for (let i = 0; i < size; i++) trial[i] = dense(i, (time - origin) / unit);
        return trial;
      };
      for (let i = 0; i < size; i++) moved[i] = values[i] - y[i];
      y.set(values);
      [h, course.time, evaluations] = [to - from, to, 0];
      isRunning = course.observe({ from, to, y, at }) && to < end;
      if (!isRunning) return false;
      fastest = gauge(y, to);
      return !allowedErrors(h).some(isOutdated) && fastest >= pace / OUTDATED.short;
    });
  };

  try {
    while (isRunning) leg();
    return true;
  } catch (error) {
    if (!(error instanceof NoProgress)) throw error;
    return false;
  }
}

import { clamp } from "../arrays.js";
import { Differences, HARMONIC, MAX_ORDER } from "./differences.js";
import { ImplicitSolver } from "./implicit-solver.js";
import { type Course, type OdeStatistics, type OdeSystem, Stalled, type Step } from "./system.js";

const MOST_ATTEMPTS = 60_000;
const MOST_ITERATIONS = 4;
/** High differences amplify the flow's rounding error, which no shorter step would remove. */
const ROUNDING_GAIN = 6;
/** What Newton's iteration may leave, as a fraction of the allowed error. */
const LEFTOVER = 0.1;

/** Backward differentiation formulas of orders 1 to 6, with variable order and step. */
class Bdf implements Step {
  from: number;
  to: number;
  readonly y: Float64Array;
  private h = 0;
  private equalSteps = 0;
  /** The factor by which one Newton iteration shrinks the error; 1 while unknown. */
  private contraction = 1;
  /** The allowed error in units of the scales, without the rounding. */
  private slack = 0;
  private readonly history: Differences;
  private readonly solver: ImplicitSolver;
  private readonly trial: Float64Array;
  private readonly memory: Float64Array;
  private readonly correction: Float64Array;
  private readonly update: Float64Array;
  private readonly weight: Float64Array;
  /** The weights without the allowance for rounding. */
  private readonly strict: Float64Array;
  private readonly rounding: Float64Array;

  constructor(
    private readonly system: OdeSystem,
    private readonly course: Course,
    firstStep: number,
  ) {
    const vector = (): Float64Array => new Float64Array(system.size);
    [this.trial, this.memory, this.correction] = [vector(), vector(), vector()];
    [this.update, this.weight, this.strict, this.rounding] = [vector(), vector(), vector(), vector()];
    this.from = this.to = course.time;
    this.history = new Differences(system.size);
    this.y = this.history.rows[0];
    this.y.set(course.y);
    system.flow(this.y, this.history.rows[1], this.to);
    this.h = 1;
    this.resize(firstStep);
    this.solver = new ImplicitSolver(system);
    this.solver.refresh(this.y, this.to);
  }

  at(time: number): Float64Array {
    this.history.evaluate((time - this.to) / this.h, this.trial);
    return this.trial;
  }

  /** Tries a step. False if it was rejected, in which case the next try is shorter or has a better Jacobian. */
  attempt(): boolean {
    const { history, solver, course } = this;
    if (this.to + 1.001 * this.h > course.end) this.resize((course.end - this.to) / this.h);
    if (!(this.to + this.h > this.to)) throw new Stalled(this.to, this.y);
    if (solver.isOld) solver.refresh(this.y, this.to);
    this.weigh();
    if (!this.correct()) {
      this.contraction = 1;
      if (!solver.improve(this.y, this.to)) this.resize(0.3);
      return false;
    }
    const error = this.norm(this.correction) / (history.order + 1);
    if (error > 1) {
      if (this.equalSteps === 0 && history.order > 1) history.order--;
      this.resize(clamp(0.8 * error ** (-1 / (history.order + 1)), 0.2, 0.8));
      return false;
    }
    history.advance(this.correction);
    this.from = this.to;
    this.to = this.to + 1.0005 * this.h > course.end ? course.end : this.to + this.h;
    this.equalSteps++;
    solver.age++;
    return true;
  }

  /** Picks the order that allows the longest step, once the differences span enough equal steps to judge. */
  adapt(): void {
    const { history } = this;
    const { order } = history;
    if (this.equalSteps <= order + 1) return;
    let [best, gain] = [order, 0];
    for (let q = Math.max(1, order - 1); q <= Math.min(MAX_ORDER, order + 1); q++) {
      const factor = 0.85 * (this.norm(history.rows[q + 1]) / (q + 1)) ** (-1 / (q + 1));
      if (factor > gain) [best, gain] = [q, factor];
    }
    if (best === order && gain > 0.9 && gain < 1.2) {
      this.equalSteps -= 2;
      return;
    }
    history.order = best;
    this.resize(Math.min(gain, 10));
  }

  private resize(factor: number): void {
    this.history.rescale(factor);
    this.h *= factor;
    this.equalSteps = 0;
    this.contraction = 1;
  }

  /** Sets `weight` to one over each variable's allowed error. */
  private weigh(): void {
    const { weight, strict, rounding, h } = this;
    const { relative, floor, ceiling = 1 } = this.course.tolerance;
    const moved = this.history.rows[1];
    this.system.measure(this.y, weight, rounding, this.to);
    let motion = 0;
    for (let i = 0; i < weight.length; i++) motion = Math.max(motion, Math.abs(moved[i]) / weight[i]);
    this.slack = floor + Math.min(ceiling, relative * Math.min(motion, 1));
    for (let i = 0; i < weight.length; i++) {
      strict[i] = 1 / (weight[i] * this.slack);
      weight[i] = 1 / (weight[i] * this.slack + ROUNDING_GAIN * rounding[i] * h);
    }
  }

  private norm(x: Float64Array, weight = this.weight): number {
    let largest = 0;
    for (let i = 0; i < x.length; i++) largest = Math.max(largest, Math.abs(x[i]) * weight[i]);
    return largest;
  }

  /** Solves correction + memory = c·flow(prediction + correction) by Newton's iteration. */
  private correct(): boolean {
    const { trial, memory, correction, update, history } = this;
    const c = this.h / HARMONIC[history.order];
    history.predict(trial, memory);
    correction.fill(0);
    for (let iteration = 0, previous = 0; iteration < MOST_ITERATIONS; iteration++) {
      this.system.flow(trial, update, this.to + this.h);
      for (let i = 0; i < update.length; i++) update[i] = c * update[i] - memory[i] - correction[i];
      const residual = this.norm(update);
      if (!this.solver.solve(c, update, 4 * LEFTOVER * this.slack)) return false;
      // Rounding excuses a residual of its own size. It does not excuse a large update: a fast mode damps the rounding.
      const size = Math.min(this.norm(update, this.strict), residual);
      if (!Number.isFinite(size)) return false;
      for (let i = 0; i < update.length; i++) {
        trial[i] += update[i];
        correction[i] += update[i];
      }
      // An old measurement of the contraction is trusted less with every step.
      this.contraction = iteration ? Math.max(size / previous, 1e-4) : Math.min(1, this.contraction * 1.2);
      if (size * Math.min(1, 2 * this.contraction) <= LEFTOVER) return true;
      if (iteration && this.contraction > 0.5) return size < 1;
      previous = size;
    }
    return false;
  }
}

/** Integrates a stiff system to the end of the course, or until its observer stops it. */
export function integrateStiff(system: OdeSystem, course: Course, firstStep: number, statistics: OdeStatistics): void {
  const bdf = new Bdf(system, course, firstStep);
  for (let attempts = 0; bdf.to < course.end; attempts++) {
    if (attempts > MOST_ATTEMPTS) throw new Stalled(bdf.to, bdf.y);
    if (!bdf.attempt()) continue;
    statistics.stiffSteps++;
    course.time = bdf.to;
    course.y.set(bdf.y);
    if (!course.observe(bdf)) break;
    bdf.adapt();
  }
}

// Backward differentiation (BDF), blended with Adams's formula as by Skeel and Kong (1977). A step solves
//
//   (Adams's formula of order q + 1) − γ h J (BDF of order q) = 0
//
// so fast modes are damped as by BDF, while slow modes, in which errors add up, gain an order. J need not be exact.
import { clamp, tabulate } from "../arrays.js";
import { ADAMS_SUM, Differences, HARMONIC, MAX_ORDER } from "./differences.js";
import { ImplicitSolver, solverVectors } from "./implicit-solver.js";
import { START_VECTORS, startHistory } from "./start.js";
import { type Course, type OdeSystem, Stalled, type Step } from "./system.js";
import { type Meter, WORK } from "./work.js";
import { type Vector, Workspace } from "./workspace.js";

/** √γ for each order. It makes the matrix of Newton's iteration the square of 1 − √γ h J, and of two such is the stabler. */
const BLEND = HARMONIC.map((alpha, q) => (1 + Math.sqrt(1 - alpha * ADAMS_SUM[q])) / alpha);
/**
 * The estimated error is BDF's, x⁶/7 of the motion in a step of x e-folds. The blend leaves only x⁷/20, so the estimate
 * may exceed the tolerance by this factor.
 */
const allowance = (relative: number): number => 2 * relative ** (-1 / 7);
/**
 * That needs a history of real steps, so the first few have these factors. The first one's estimate sees little of a
 * start at which the solution is not smooth.
 */
const FIRST_ALLOWANCES = [0.1, 1, 1, 1, 1, 1];
/** The estimate overshoots after a change of step, so only a step this far beyond its aim is rejected. */
const REJECTED = 3;
/** Twenty times what the longest curves take. */
const MOST_ATTEMPTS = 60_000;
/** Newton's iteration is given up after this many rounds, or once a round shrinks the error by less than this. */
const MOST_ITERATIONS = 4;
const SLOWEST_CONTRACTION = 0.5;
/** A measured contraction is believed down to this, and trusted less by these factors with every step and change of step. */
const BEST_CONTRACTION = 1e-4;
const DISTRUST = { step: 1.2, change: 2 };
/** High differences amplify the flow's rounding error, which no shorter step would remove. */
const ROUNDING_GAIN = 6;
/** The ceiling bounds errors that do not decay, and our many steps add them up. */
const CEILING_SHARE = 0.3;
/** Measuring the scales costs about an evaluation. They serve for this many steps, or until the state has moved this far. */
const FRESH = { steps: 8, motion: 0.2 };
/** A step that moves less than this ages the Jacobian in proportion, but by no less than `least`, as the flow may depend on time. */
const AGEING = { motion: 0.002, least: 0.2 };
/** What Newton's iteration may leave, as a fraction of the allowed error. */
const LEFTOVER = 0.1;
/** The same for GMRES, whose residual lies in the slow modes too. */
const LINEAR_LEFTOVER = 0.05;
/** Factors on the step: after Newton's iteration has failed, and the range after too large an error. */
const AFTER_FAILURE = 0.3;
const AFTER_REJECTION = { least: 0.2, most: 0.8 };
/** The next step aims this far below the longest that the error allows. */
const SAFETY = 0.85;
/** A change of step costs an inverse and an iteration, so none is made between `least` and `most`. */
const KEPT = { least: 0.9, most: 1.1 };
const MOST_GROWTH = 10;
/** A step r times as long multiplies the rounding in the qth difference by r^q, and that would break a near symmetry. */
const MOST_AMPLIFICATION = 100;
/** A step that would end this close to the end of the course, relative to its length, is stretched to it. */
const STRETCH = 1e-3;
/** Orders up to this one damp every decaying mode at any step. */
const ALWAYS_STABLE = 2;
/**
 * Each difference of a resolved solution is far smaller than the one before. If it is above this fraction, it is the
 * formula's own oscillation at the edge of its stability, which would hold the step there for ever.
 */
const RINGING = 0.5;
/** A state that has not moved for this many times as long as it did move is not about to leave a saddle. */
const LONG_REST = 100;

/** The vectors of the history and of a step. */
const VECTORS = 19;

/** The blended formulas for q from 1 to 6, with variable order and step. */
class Bdf implements Step {
  from: number;
  to: number;
  readonly y: Float64Array;
  private h: number;
  private equalSteps = 0;
  /** The scales are measured again when this reaches 1. */
  private staleness = 0;
  /** The last time at which the state moved by more than rounding and the floor explain. */
  private lastMotion: number;
  /** The factor by which one Newton iteration shrinks the error; 1 while unknown. */
  private contraction = 1;
  /** The allowed error in units of the scales, without the rounding. */
  private slack = 0;
  private readonly allowance: number;
  private steps = 0;
  private readonly history: Differences;
  private readonly solver: ImplicitSolver;
  /** This and the next three follow one another in the kernel's memory. */
  private readonly trial: Vector;
  /** The step times the polynomial's derivative at the trial point. */
  private readonly slope: Vector;
  /** The step's change of the highest difference, and the share of that which is Adams's. */
  private readonly correction: Vector;
  private readonly adams: Vector;
  private readonly scale: Vector;
  private readonly weight: Vector;
  private readonly rounding: Vector;

  constructor(
    private readonly system: OdeSystem,
    private readonly course: Course,
    fastest: number,
    private readonly space: Workspace,
    meter: Meter,
  ) {
    [this.trial, this.slope, this.correction, this.adams] = tabulate(4, () => space.vector());
    [this.scale, this.weight, this.rounding] = [space.vector(1), space.vector(), space.vector()];
    this.allowance = allowance(course.tolerance.relative);
    this.from = this.to = this.lastMotion = course.time;
    this.history = new Differences(space, course.y);
    this.y = this.history.rows[0].values;
    system.measure(this.y, this.scale.values, this.rounding.values, this.to);
    this.h = startHistory(this.history, system, course, space, this.scale, fastest);
    this.solver = new ImplicitSolver(system, space, meter);
    this.solver.refresh(this.y, this.to);
  }

  at(time: number): Float64Array {
    this.history.evaluate((time - this.to) / this.h, this.trial);
    return this.trial.values;
  }

  /** Tries a step. False if it was rejected, in which case the next try is shorter or has a better Jacobian. */
  attempt(): boolean {
    const { history, solver, course } = this;
    if (this.to + (1 + STRETCH) * this.h > course.end) this.resize((course.end - this.to) / this.h);
    if (!(this.to + this.h > this.to)) throw new Stalled(this.to, this.y.slice());
    if (solver.isOld) solver.refresh(this.y, this.to);
    const motion = this.weigh();
    this.space.clear(this.correction);
    this.space.clear(this.adams);
    const rests = this.to > LONG_REST * this.lastMotion && this.rests();
    if (!(rests || this.correct())) {
      this.contraction = 1;
      if (!solver.improve(this.y, this.to)) this.resize(AFTER_FAILURE);
      return false;
    }
    const error = this.norm(this.correction) / (history.order + 1);
    if (error > REJECTED) {
      if (this.equalSteps === 0 && history.order > 1) history.lowerOrder();
      const { least, most } = AFTER_REJECTION;
      this.resize(clamp(most * error ** (-1 / (history.order + 1)), least, most));
      return false;
    }
    history.advance(this.correction, this.adams);
    this.from = this.to;
    this.to = this.to + (1 + STRETCH / 2) * this.h > course.end ? course.end : this.to + this.h;
    if (this.norm(history.rows[1]) > 1) this.lastMotion = this.to;
    this.equalSteps++;
    this.steps++;
    solver.age += clamp(motion / AGEING.motion, AGEING.least, 1);
    return true;
  }

  /** Picks the stable order that allows the longest step, once the differences span enough equal steps to judge. */
  adapt(): void {
    const { history } = this;
    const { order } = history;
    if (this.equalSteps <= order + 1) return;
    let [best, gain] = [order, 0];
    let previous = Number.POSITIVE_INFINITY;
    for (let q = Math.max(1, order - 1); q <= Math.min(MAX_ORDER, order + 1); q++) {
      const difference = this.norm(history.rows[q + 1]);
      if (q > ALWAYS_STABLE && difference > RINGING * previous) break;
      previous = difference;
      const factor = SAFETY * (difference / (q + 1)) ** (-1 / (q + 1));
      if (factor > gain) [best, gain] = [q, factor];
    }
    if (best === order && gain > KEPT.least && gain < KEPT.most) {
      this.equalSteps -= 2;
      return;
    }
    if (best > order) history.raiseOrder(this.adams);
    if (best < order) history.lowerOrder();
    this.resize(Math.min(gain, MOST_GROWTH, MOST_AMPLIFICATION ** (1 / best)));
  }

  private resize(factor: number): void {
    this.history.rescale(factor);
    this.h *= factor;
    this.equalSteps = 0;
    this.contraction = Math.min(1, this.contraction * DISTRUST.change * Math.max(1, factor));
  }

  /** Sets `weight` to one over each variable's allowed error, and returns the motion of a step in units of the scales. */
  private weigh(): number {
    const { scale, weight, rounding, h } = this;
    const { functions, line } = this.space;
    const { relative, floor, ceiling = 1 } = this.course.tolerance;
    const motion = functions.largestRatio(line, this.history.rows[1].at, scale.at);
    this.staleness += Math.max(motion / FRESH.motion, 1 / FRESH.steps);
    if (!(this.staleness < 1)) {
      this.system.measure(this.y, scale.values, rounding.values, this.to);
      this.staleness = 0;
    }
    const factor = this.steps < FIRST_ALLOWANCES.length ? FIRST_ALLOWANCES[this.steps] : this.allowance;
    this.slack = floor + factor * Math.min(CEILING_SHARE * ceiling, relative * Math.min(motion, 1));
    functions.weigh(line, this.slack, scale.at, ROUNDING_GAIN * h, rounding.at, weight.at);
    return motion;
  }

  private norm(x: Vector): number {
    return this.space.functions.largest(this.space.line, x.at, this.weight.at);
  }

  /**
   * Takes a step that changes nothing, for a state that has long been still, if the flow is zero to rounding. On a line of
   * fixed points Newton's iteration would follow the rounding along the line, and fail at long steps.
   */
  private rests(): boolean {
    const { y, lastMotion } = this;
    const [rates, rounding, scale] = [this.slope.values, this.rounding.values, this.scale.values];
    // A drift that sank below the rounding at a time t has about rounding × t still to go, which must not matter.
    if (rounding.some((size, i) => size * lastMotion > this.course.tolerance.relative * scale[i])) return false;
    this.system.flow(y, rates, this.to + this.h);
    if (!rates.every((rate, i) => Math.abs(rate) <= ROUNDING_GAIN * rounding[i])) return false;
    this.history.halt();
    return true;
  }

  /** Corrects the predicted polynomial by Newton's iteration, until its slope at the new point is the flow there. */
  private correct(): boolean {
    const { trial, slope, weight, scale, history, solver, h } = this;
    const { residual, once, twice, units } = solver;
    const { functions, line } = this.space;
    const alpha = HARMONIC[history.order];
    const beta = ADAMS_SUM[history.order];
    const blend = BLEND[history.order];
    history.predict(trial, slope);
    for (let iteration = 0, previous = 0; iteration < MOST_ITERATIONS; iteration++) {
      this.system.flow(trial.values, residual.values, this.to + h);
      const excess = functions.residual(line, h, residual.at, slope.at, units.at, weight.at);
      if (!solver.solve(blend * h, LINEAR_LEFTOVER * this.slack)) return false;
      const update = functions.correct(line, trial.at, alpha, beta, blend, once.at, twice.at, units.at, scale.at);
      // Rounding excuses a residual of its own size. It does not excuse a large update: a fast mode damps the rounding.
      const size = Math.min(update / this.slack, excess / alpha);
      if (!Number.isFinite(size)) return false;
      this.contraction = iteration
        ? Math.max(size / previous, BEST_CONTRACTION)
        : Math.min(1, this.contraction * DISTRUST.step);
      if (size * Math.min(1, 2 * this.contraction) <= LEFTOVER) return true;
      if (iteration && this.contraction > SLOWEST_CONTRACTION) return size < 1;
      previous = size;
    }
    return false;
  }
}

/** Integrates to the end of the course, or until its observer stops it. `fastest` is the fastest rate at its start. */
export function integrateStiff(system: OdeSystem, course: Course, fastest: number, meter: Meter): void {
  const space = new Workspace(system.size, VECTORS + START_VECTORS + solverVectors(system.size));
  try {
    const bdf = new Bdf(system, course, fastest, space, meter);
    for (let attempts = 0; bdf.to < course.end; attempts++) {
      if (attempts > MOST_ATTEMPTS) throw new Stalled(bdf.to, bdf.y.slice());
      meter.work += WORK.stiffStep;
      if (!bdf.attempt()) continue;
      course.time = bdf.to;
      course.y.set(bdf.y);
      if (!course.observe(bdf)) break;
      bdf.adapt();
    }
  } finally {
    space.release();
  }
}

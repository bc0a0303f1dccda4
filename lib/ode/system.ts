import type { Parts } from "../coupled/parts.js";

/**
 * Writes dy/dt. Outside its domain it may write NaN, and the solvers then shorten their step. The solvers always give
 * the time, and a flow that wraps another passes it on. Only a caller who knows the flow to be autonomous omits it.
 */
export type Flow = (y: Float64Array, out: Float64Array, time?: number) => void;

/** A system of ODEs, with the yardsticks for its errors. */
export interface OdeSystem {
  size: number;
  flow: Flow;
  /** A cheaper flow with the same fast modes. Only its Jacobian is used, so it does not affect the accuracy. */
  cheapFlow?: Flow;
  /** Set if the variables are many coupled parts, whose Jacobian then costs no more than they do. */
  parts?: Parts;
  /** Set if the flow has tiny jumps, as a quadrature's has. odex spends hundreds of evaluations on each, so BDF keeps the course. */
  isRough?: boolean;
  /** The step of finite differences, in units of the scales, if not 1e-7. */
  nudge?: number;
  /** A state well inside the flow's domain, if the flow bends sharply at its edge. Jacobians are then taken a little toward it. */
  centre?(y: Float64Array): Float64Array;
  /** Writes the positive size against which each variable's error counts, and the rounding error of its derivative. */
  measure(y: Float64Array, scale: Float64Array, rounding: Float64Array, time?: number): void;
}

/**
 * A step's error may be `relative` times the distance that it moves, plus `floor`, both in units of the scales.
 * Such an error is a small shift in time. Unlike a fixed tolerance it keeps resolving a slow drift off a saddle.
 */
export interface Tolerance {
  relative: number;
  floor: number;
  /** The most that the first part may be. An observer may change it as the integration goes. */
  ceiling?: number;
}

/** An accepted step. It and its arrays are reused after the observer returns. */
export interface Step {
  from: number;
  to: number;
  /** The state at `to`. */
  y: Float64Array;
  /** The state at a time within the step. */
  at(time: number): Float64Array;
}

/** Sees each step, and returns false to stop. */
export type Observer = (step: Step) => boolean;

/** A stretch of integration. The solvers advance `time` and `y` in place. */
export interface Course {
  time: number;
  y: Float64Array;
  end: number;
  tolerance: Tolerance;
  observe: Observer;
}

export interface OdeStatistics {
  explicitSteps: number;
  stiffSteps: number;
  /** Of the full flow. */
  evaluations: number;
}

/** The solver cannot advance from `time`. The caller, who knows what the state means, says why. */
export class Stalled extends Error {
  constructor(
    readonly time: number,
    readonly y: Float64Array,
    /** The flow's own reason, if it refused to be computed. */
    readonly refusal?: Error,
  ) {
    super(`The integration stalled at t = ${time}.`);
  }
}

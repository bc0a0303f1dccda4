import { clamp, dot, maxAbs } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { emptyStatistics, integrate } from "../../lib/ode/integrate.js";
import { magnifySystem } from "../../lib/ode/magnified.js";
import { reduceSystem, type Substitution } from "../../lib/ode/reduced.js";
import { rightmostRate } from "../../lib/ode/rightmost-rate.js";
import { type OdeStatistics, Stalled, type Step, type Tolerance } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import { describeRates, isStationary } from "../rule/rule.js";
import { type Chart, hasKinks } from "./chart.js";
import { type CurvePoint, curvePoint } from "./flat-stretches.js";
import { DIFFERENCE, routeOf, type State } from "./route.js";
import { checkSymmetry, findSymmetry } from "./symmetries.js";

/** The solver's relative tolerance is `perK`/K within these bounds, and its floor never goes below rounding. */
const TOLERANCE = { perK: 5e-8, least: 1e-12, most: 1e-8, floor: 2e-13, rounding: 4e-15 };

/** A step of the solver, in order parameters. */
export interface CurveStep {
  from: number;
  to: number;
  /** Whether odex took it. Such a step can span much of the curve's shape. */
  isExplicit: boolean;
  /** The point at a time within the step. */
  at(time: number): CurvePoint;
}

export interface FollowOptions {
  end: number;
  /** Multiplies the default tolerance. */
  looseness: number;
  observe(step: CurveStep): void;
}

export interface Trajectory {
  statistics: OdeStatistics;
  /** Whether a fixed point attracts among the states that have the start's exact symmetry. */
  isHeldBy(point: State): boolean;
}

/** A run has diverged when its variables have grown by this factor, or by `STALLED_RUNAWAY` where the solver stalls. */
const RUNAWAY = 1e12;
const STALLED_RUNAWAY = 1e4;
/** A deviation from symmetry this large no longer needs to be magnified. */
const PLAIN = 1e-3;
/** Below this share of its ε_g without overlaps, a student has met the teacher. */
const ARRIVED = 1e-3;
/** A term that changes in time may vanish at 0 or at a round time, so its symmetry is also tested at this share of the run. */
const GENERIC_SHARE = Math.SQRT1_2;
/** The stated accuracy of ε_g, and how many steps' errors may add up within it. */
const ACCURACY = { relative: 1e-6, absolute: 1e-11, steps: 30 };

/** About how much ε_g changes with the overlaps: Σ a², or 1 if that is more. */
function sensitivity({ M, a }: Model): number {
  return Math.max(1, Array.isArray(a) ? dot(a, a) : M * a * a);
}

/** The drop after the plateau is about K times as fast as the escape, so the escape needs K times the accuracy. */
function toleranceOf(model: Model, looseness: number): Tolerance {
  const relative = clamp(TOLERANCE.perK / model.K, TOLERANCE.least, TOLERANCE.most);
  return {
    relative: looseness * relative,
    floor: Math.max((looseness * TOLERANCE.floor) / sensitivity(model), TOLERANCE.rounding),
  };
}

function diverged(model: Model, time: number, norms: number[]): ComputationError {
  return new ComputationError(
    `The run diverged at t = ${formatNumber(time)}: the weights grow without bound (Q_ii = ${formatNumber(Math.max(...norms), 3)}), since ${describeRates(model)} is too large. Lower it; committee rates gives the critical value.`,
  );
}

function stopped({ time, refusal }: Stalled, norms: number[]): ComputationError {
  const range = `${formatNumber(Math.min(...norms), 3)} to ${formatNumber(Math.max(...norms), 3)}`;
  const reason =
    refusal?.message ??
    "The accuracy cannot be kept there, since the flow turns too abruptly or drifts by less than its rounding. Ask for an earlier end time.";
  return new ComputationError(
    `The integration stopped at t = ${formatNumber(time)}, with norms Q_ii from ${range}. ${reason}`,
  );
}

/** Integrates the chart in the substitution's variables `z`, from `time` until the end or until `isDone`. */
function advance(
  model: Model,
  chart: Chart<State>,
  { system, toOuter }: Pick<Substitution, "system" | "toOuter">,
  from: { time: number; z: Float64Array; statistics: OdeStatistics },
  options: FollowOptions,
  isDone: (z: Float64Array, time: number) => boolean,
): number {
  const { statistics } = from;
  const normsAt = (z: Float64Array): number[] => chart.norms(chart.decode(toOuter(z)));
  const size = Math.max(1, maxAbs(from.z));
  const tolerance = toleranceOf(model, options.looseness);
  let { explicitSteps } = statistics;
  const observe = (step: Step): boolean => {
    if (maxAbs(step.y) > RUNAWAY * size) throw diverged(model, step.to, normsAt(step.y));
    const pointOf = (time: number, z: Float64Array): CurvePoint => {
      const state = chart.decode(toOuter(z));
      return curvePoint(time, state, chart.error(state));
    };
    const last = pointOf(step.to, step.y);
    const at = (time: number): CurvePoint => (time === step.to ? last : pointOf(time, step.at(time)));
    options.observe({ from: step.from, to: step.to, isExplicit: statistics.explicitSteps > explicitSteps, at });
    explicitSteps = statistics.explicitSteps;
    // A small ε_g needs small errors even while the state drifts far along a direction that ε_g does not see.
    const allowed = ACCURACY.relative * last.epsilon + ACCURACY.absolute;
    tolerance.ceiling = (options.looseness * allowed) / (ACCURACY.steps * sensitivity(model));
    return !isDone(step.y, step.to);
  };
  const course = { time: from.time, y: from.z, end: options.end, tolerance, observe };
  try {
    integrate(system, course, statistics);
    return course.time;
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
    const hasRunAway = !error.refusal && maxAbs(error.y) > STALLED_RUNAWAY * size;
    throw hasRunAway ? diverged(model, error.time, normsAt(error.y)) : stopped(error, normsAt(error.y));
  }
}

/** Follows a start. Its exact symmetries are kept, and a slight asymmetry is magnified until it has grown. */
export function follow(model: Model, start: State, options: FollowOptions): Trajectory {
  const { chart, plain, kinds, encode } = routeOf(model, start);
  const y = encode(start);
  const mayChange = !isStationary(model);
  const times = mayChange ? [0, GENERIC_SHARE * options.end] : [0];
  const exact = findSymmetry(model, plain, kinds, y, "exact", times);
  const [reduced, reducedPlain] = [chart.system, plain].map((system) => reduceSystem(system, exact));
  const progress = { time: 0, z: reduced.toInner(y), statistics: emptyStatistics() };

  const reducedKinds = kinds.filter((_, j) => exact.leader[j] === j);
  const near = findSymmetry(model, reducedPlain.system, reducedKinds, progress.z, "near", times);
  const checkExact = (z: Float64Array, time: number): false => {
    if (mayChange) checkSymmetry(exact, plain, kinds, reduced.toOuter(z).slice(), time);
    return false;
  };
  // A student with a kink is not smooth where it meets a teacher, and by then it has left the plateaus.
  const hasArrived = (z: Float64Array): boolean =>
    hasKinks(model) && chart.error(chart.decode(reduced.toOuter(z))) < ARRIVED * chart.error(chart.centre(start));
  if (near.leader.some((head, j) => head !== j && reducedKinds[j] !== DIFFERENCE) && !hasArrived(progress.z)) {
    const { system, toInner, toOuter, deviation } = magnifySystem(reducedPlain.system, near, progress.z);
    const z = toInner(progress.z);
    const magnified = { system, toOuter: (inner: Float64Array) => reduced.toOuter(toOuter(inner)) };
    const isDone = (inner: Float64Array, time: number): boolean => {
      checkExact(toOuter(inner), time);
      if (mayChange) checkSymmetry(near, reducedPlain.system, reducedKinds, toOuter(inner).slice(), time);
      return deviation(inner) > PLAIN || hasArrived(toOuter(inner));
    };
    progress.time = advance(model, chart, magnified, { ...progress, z }, options, isDone);
    progress.z = toOuter(z);
  }
  advance(model, chart, reduced, progress, options, checkExact);
  return {
    statistics: progress.statistics,
    isHeldBy: (point) => rightmostRate(reducedPlain.system, reduced.toInner(encode(point))) <= 0,
  };
}

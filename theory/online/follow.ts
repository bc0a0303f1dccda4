import { clamp, inner, maxAbs } from "../../lib/arrays.js";
import { eachAlone } from "../../lib/coupled/parts.js";
import { interior } from "../../lib/formula/turning-points.js";
import { emptyStatistics, integrate } from "../../lib/ode/integrate.js";
import { reduceSystem, type Substitution } from "../../lib/ode/reduced.js";
import { rightmostRate } from "../../lib/ode/rightmost-rate.js";
import { type Flow, type OdeStatistics, type OdeSystem, Stalled, type Step } from "../../lib/ode/system.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { piecesOf } from "../model/schedule.js";
import { type Chart, hasKinks } from "./chart.js";
import { type CurvePoint, curvePoint } from "./curve-point.js";
import { Awakened, canLieDormant, dormantUnits, maskOf } from "./dormant-units.js";
import { failure } from "./failure.js";
import { flowError } from "./flow-error.js";
import { type Frame, frameOf } from "./frame.js";
import type { State } from "./route.js";
import { toleranceOf } from "./tolerance.js";

/** A step of the solver, in order parameters. */
export interface CurveStep {
  from: number;
  to: number;
  /** ε_g at `to`. While it changes steeply, only every few steps have it. */
  epsilon?: number;
  /** The point at a time within the step. */
  at(time: number): CurvePoint;
}

/** A state in the variables of a frame: the magnified ones, or else the reduced ones. */
interface Position {
  frame: Frame;
  z: Float64Array;
  isMagnified: boolean;
}

export interface FollowOptions {
  /** The time of the start, if not 0. */
  from?: number;
  end: number;
  /** Multiplies the default tolerance. */
  looseness: number;
  /** Multiplies its relative part alone. See `slackOf`. */
  slack?: number;
  observe(step: CurveStep): void;
  /** Whether every point lists its parts under a spectrum. They are many numbers, so by default only the last does. */
  keepsParts?: boolean;
  /** The time from which units that rest at w = 0 are held there. If one would leave again, `Awakened` is thrown. */
  holdsFrom?: number;
  /** False if another stage follows. */
  isLast?: boolean;
  /** Those of the stage before, which ended at this start. */
  position?: Position;
  statistics?: OdeStatistics;
}

export interface Trajectory {
  /** The state at the end, as overlaps and as the solver has it. */
  state: State;
  position: Position;
  statistics: OdeStatistics;
  /** The growth rate of the fastest mode at a state, among those that keep the start's exact symmetry. A `tolerance` asks for a rough one. */
  growthAt(point: State, tolerance?: number): number;
}

/** A run has diverged when its variables have grown by this factor, or by `STALLED_RUNAWAY` where the solver stalls. */
const RUNAWAY = 1e12;
const STALLED_RUNAWAY = 1e4;
/** A deviation from symmetry this large no longer needs to be magnified. */
const PLAIN = 1e-3;
/** Below this share of its ε_g without overlaps, a student has met the teacher. */
const ARRIVED = 1e-3;
/** With more variables than this, the η² term would make a rough growth rate cost a good part of the curve. */
const MOST_EXACT_VARIABLES = 200;
/** Times that are rounded by less than this do not disturb the solvers. */
const COARSE_TICK = 1e-12;

/** ε_g is computed after every few steps: more of them the more steeply it changes, since no plateau is then near. */
const STEEP = { change: 0.012, steps: 8 };

/**
 * The system between two breaks, on a clock that starts at the first, so that short steps are resolved however late that
 * is. At either end it has the rates from inside, also where they jump.
 */
function within(system: OdeSystem, from: number, to: number, hasSchedules = false): OdeSystem {
  const [first, last] = interior(from, to);
  const inside =
    (flow: Flow): Flow =>
    (y, out, elapsed = to - from) =>
      flow(y, out, clamp(from + elapsed, first, last));
  const flow = inside(system.flow);
  const [now, later] = [new Float64Array(system.size), new Float64Array(system.size)];
  const measure: OdeSystem["measure"] = (y, scale, rounding, elapsed = to - from) => {
    system.measure(y, scale, rounding, from + elapsed);
    const tick = Number.EPSILON * (from + elapsed);
    if (!hasSchedules || tick < COARSE_TICK) return;
    // So late, a schedule is a staircase from one representable time to the next, and its steps are rounding.
    flow(y, now, elapsed - tick);
    flow(y, later, elapsed + tick);
    for (let i = 0; i < rounding.length; i++) rounding[i] += Math.abs(later[i] - now[i]);
  };
  return { ...system, flow, cheapFlow: system.cheapFlow && inside(system.cheapFlow), measure };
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
  const size = Math.max(1, maxAbs(from.z));
  const { tolerance, ceilingAt } = toleranceOf(model, options.looseness, options.slack);
  let { explicitSteps } = statistics;
  let isStopped = false;
  const schedules = Object.values(model.schedules ?? {});
  let piece = { from: 0, to: 0 };
  /** The run's time, from that of the piece's clock. */
  const timeAt = (elapsed: number): number =>
    elapsed < piece.to - piece.from ? Math.min(piece.from + elapsed, piece.to) : piece.to;
  let now = from.time;
  const failedAt = (z: Float64Array, hasRunAway: boolean, refusal?: Error): Error => {
    const state = chart.decode(toOuter(z));
    return failure(model, { time: now, state, norms: chart.norms(state), hasRunAway, refusal });
  };
  const pointOf = (time: number, z: Float64Array): CurvePoint => {
    const y = toOuter(z);
    const state = chart.decode(y, time < options.end && !options.keepsParts);
    return curvePoint(time, state, chart.errorAt?.(y) ?? chart.error(state));
  };
  /** ε_g as last computed, the steps since then, and the steps after which it is computed again. */
  const measured = { epsilon: Number.NaN, age: 0, lifetime: 1 };
  const measure = (y: Float64Array): number => {
    const epsilon = chart.errorAt?.(y) ?? chart.error(chart.decode(y, true));
    const change = Math.abs(Math.log(epsilon / measured.epsilon)) / measured.age;
    measured.epsilon = epsilon;
    measured.age = 0;
    measured.lifetime = Math.min(Math.floor(change / STEEP.change) || 1, STEEP.steps);
    tolerance.ceiling = ceilingAt(epsilon);
    return epsilon;
  };
  const observe = (step: Step): boolean => {
    const before = now;
    const after = timeAt(step.to);
    now = after;
    if (inner(step.y, step.y) > (RUNAWAY * size) ** 2) throw failedAt(step.y, true);
    const isExplicit = statistics.explicitSteps > explicitSteps;
    explicitSteps = statistics.explicitSteps;
    const isMeasured = ++measured.age >= measured.lifetime || isExplicit || after === piece.to;
    const epsilon = isMeasured ? measure(toOuter(step.y)) : undefined;
    const at = (time: number): CurvePoint => pointOf(time, time === after ? step.y : step.at(time - piece.from));
    options.observe({ from: before, to: after, epsilon, at });
    isStopped = isDone(step.y, after);
    return !isStopped;
  };
  measure(toOuter(from.z));
  try {
    for (piece of piecesOf(schedules, options.from ?? 0, options.end)) {
      if (isStopped || piece.to <= now) continue;
      const course = { time: now - piece.from, y: from.z, end: piece.to - piece.from, tolerance, observe };
      integrate(
        schedules.length || piece.from ? within(system, piece.from, piece.to, schedules.length > 0) : system,
        course,
        statistics,
      );
    }
    return now;
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
    throw failedAt(error.y, maxAbs(error.y) > STALLED_RUNAWAY * size, error.refusal);
  }
}

/** A student with a kink is not smooth where it meets a teacher, and by then it has left the plateaus. */
function hasArrived(model: Model, { chart, reduced, origin }: Frame, z: Float64Array): boolean {
  return (
    hasKinks(model) && chart.error(chart.decode(reduced.toOuter(z), true)) < ARRIVED * chart.error(chart.centre(origin))
  );
}

/**
 * The position at which a start is taken up. Overlaps lose the digits of a slight asymmetry, so a stage goes on in the
 * variables of the one before, where those mean the same under its model.
 */
function startingPosition(model: Model, start: State, options: FollowOptions): Position {
  const { from = 0, end, position, isLast } = options;
  if (position && (position.isMagnified || "S" in start)) {
    const { origin, layout } = position.frame;
    const hasSameHead = String(start.v) === String(stateAt(position).v);
    const frame = hasSameHead && frameOf(model, origin, from, end, isLast);
    if (frame && frame.layout() === layout()) return { ...position, frame };
  }
  const frame = frameOf(model, start, from, end, isLast);
  const z = frame.reduced.toInner(frame.encode(start));
  if (frame.magnified && !hasArrived(model, frame, z))
    return { frame, z: frame.magnified.toInner(z), isMagnified: true };
  return { frame, z, isMagnified: false };
}

function stateAt({ frame: { chart, reduced, magnified }, z, isMagnified }: Position): State {
  return chart.decode(reduced.toOuter(magnified && isMagnified ? magnified.toOuter(z) : z));
}

/** The reduced system without the overlaps of the `dormant` units. */
function holding({ reduced, encode }: Frame, state: Overlaps, dormant: readonly number[]): Substitution {
  const [mask] = eachAlone(reduced.system.parts, reduced.toInner(encode(maskOf(state, dormant))));
  const leader = Int32Array.from(mask, (isHeld, j) => (isHeld ? -1 : j));
  return reduceSystem(reduced.system, { leader, sign: Int8Array.from(mask, (isHeld) => Number(!isHeld)) });
}

/** Advances a position that is not magnified to the end. */
function advancePlainly(
  model: Model,
  position: Position,
  from: number,
  statistics: OdeStatistics,
  options: FollowOptions,
): void {
  const { frame } = position;
  const { chart, reduced } = frame;
  const holdsFrom = "S" in frame.origin || !canLieDormant(model) ? Infinity : (options.holdsFrom ?? Infinity);
  let [time, dormant] = [from, [] as number[]];
  let free: Substitution = { system: reduced.system, toInner: (z) => z, toOuter: (z) => z };
  for (;;) {
    const { system, toInner, toOuter } = free;
    const [z, held] = [toInner(position.z), dormant];
    const substitution = { system, toOuter: (inner: Float64Array) => reduced.toOuter(toOuter(inner)) };
    time = advance(model, chart, substitution, { time, z, statistics }, options, (inner, now) => {
      frame.check(toOuter(inner), now, false);
      if (now < holdsFrom) return false;
      dormant = dormantUnits(
        model,
        frame.origin as Overlaps,
        chart.decode(substitution.toOuter(inner), true) as Overlaps,
        now,
      );
      if (!held.every((i) => dormant.includes(i))) throw new Awakened(now);
      return dormant.length > held.length;
    });
    position.z.set(toOuter(z));
    if (dormant.length === held.length) return;
    free = holding(frame, stateAt(position) as Overlaps, dormant);
  }
}

/** Follows a start. Its exact symmetries are kept, and a slight asymmetry is magnified until it has grown. */
export function follow(model: Model, start: State, options: FollowOptions): Trajectory {
  const { end, statistics = emptyStatistics() } = options;
  const position = startingPosition(model, start, options);
  const { frame } = position;
  const { chart, reduced, magnified } = frame;
  let time = options.from ?? 0;
  if (magnified && position.isMagnified) {
    const { system, toOuter, deviation } = magnified;
    const substitution = { system, toOuter: (inner: Float64Array) => reduced.toOuter(toOuter(inner)) };
    const isDone = (inner: Float64Array, now: number): boolean => {
      frame.check(toOuter(inner), now, true);
      position.isMagnified = !(deviation(inner) > PLAIN || hasArrived(model, frame, toOuter(inner)));
      return !position.isMagnified;
    };
    time = advance(model, chart, substitution, { time, z: position.z, statistics }, options, isDone);
    if (!position.isMagnified) position.z = toOuter(position.z).slice();
  }
  if (!options.from && options.isLast !== false) chart.tolerate?.(options.looseness * flowError(model, start));
  advancePlainly(model, position, time, statistics, options);
  return {
    statistics,
    position,
    state: stateAt(position),
    growthAt(point, tolerance) {
      const system = within(frame.plain, time, end);
      const flow = (tolerance && system.size > MOST_EXACT_VARIABLES && system.cheapFlow) || system.flow;
      return rightmostRate({ ...system, flow }, reduced.toInner(frame.encode(point)), tolerance);
    },
  };
}

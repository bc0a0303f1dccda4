// A plateau is a stretch where the state nearly rests by a saddle. This is the one place that decides it, for the
// solutions of the ODEs and for simulated runs alike.

import { highest, lastOf, leastBy, lowest, maxAbs, sum } from "../../lib/arrays.js";
import { lazy } from "../../lib/cache.js";
import type { Model } from "../model/model.js";
import { effectiveEta } from "../model/parts.js";
import { moves } from "../rule/rule.js";
import { firstPoint } from "./between-samples.js";
import { type CurvePoint, curvePoint } from "./curve-point.js";
import { departure, lastBy } from "./departure.js";
import { distance } from "./distance.js";
import { creepingModel, decaysByTrade, isDrifting, restingModel, withEvenWeights } from "./drift.js";
import { flatStretches, type Stretch, scatterAt, stepsBetween } from "./flat-stretches.js";
import { guided, withRates } from "./known-points.js";
import { areAlike, favoursNoTeacher } from "./labels.js";
import { canSpecialize, isPerfect, type PlateauState } from "./plateau-state.js";
import { restingPoint, type Zero } from "./resting-point.js";
import { searchModel, searchStart } from "./search-model.js";
import { slowestBetween, slowestNear } from "./slowest-point.js";
import { isInBand, PLATEAU_BAND, type Stay, sampleInBand, stayAt } from "./stay.js";

/** A fixed point, and a curve's stay by it. */
export type CurvePlateau = PlateauState &
  Stay & {
    /** The curve's own ε_g where it moves most slowly. The closer it passes, the nearer this is to `epsilon`. */
    height: number;
    /** Set if biases or output weights creep during the stay. The point and its rates are then those with them held. */
    creeping?: true;
  };

/**
 * How far from its fixed point a resting state may be: in ln ε_g, and as `distance` measures it. Rates change much with
 * the biases, and as norms are traded for output weights.
 */
const NEAR = { error: 0.2, learnt: 0.4, bias: 0.15, whole: 0.6, traded: 0.15 };
/** No search goes further, which is five times the norm. Long vectors make numerical averages slow. */
const FARTHEST = 0.8;
/** A state this near is at the fixed point, whatever its rates. */
const AT = 0.05;
/** A curve that has moved this far in R from its closest approach has left. */
const LEFT = 0.2;
/** Fixed points closer than this are one. */
const SAME = 1e-3;
/** Two stays that meet find their border separately, and agree on it to this share of the time. */
const TOUCHING = 1e-5;
/** Overlaps with the teacher below this are none. */
const UNLEARNT = 1e-6;
/** A stay is a rest if the fastest mode has the time to grow by this many e-folds. */
export const LEAST_GROWTH = 0.5;
/** So is one that lasts this many times as long as the way there, and as 1/(η v²). */
const OUTLASTS = 3;
/** While something creeps, a stay counts if the later fall of ε_g would have taken this many e-folds in it. */
export const CREEP = 2;
/** Further searches start so many stretches after the slowest point, or before it. */
const OTHER_STARTS = [2, -2];
/** They are made if the first finds nothing within this distance, unless it is a site-symmetric point that the curve has yet to leave. */
const DOUBTFUL = 0.3;
/** The flat stretches that are examined. */
const MOST_STRETCHES = 8;

interface Rest extends Stretch {
  /** The slowest point. For a run, it is the middle of the stretch, with the mean ε_g. */
  state: CurvePoint;
  zero: Zero;
  /** The ε_g around which the stay is timed. */
  level: number;
}

export interface CurveOptions {
  /** The input dimension of a simulated run. */
  N?: number;
  /** Finds the fixed point near a slow state. Many runs need a cheaper search than one curve can afford. */
  search?: typeof restingPoint;
}

/** The fixed point by which a slow state rests, sought from `start`. At finite `N` the state may be a mean over time. */
function zeroBy(
  model: Model,
  state: CurvePoint,
  { N = Infinity, search = restingPoint }: CurveOptions,
  start = state,
  within = FARTHEST,
): Zero | undefined {
  const scatter = scatterAt(N);
  const reach = decaysByTrade(model) && N === Infinity ? NEAR.traded : NEAR.whole;
  const from = searchStart(model, isDrifting(model, state) ? withEvenWeights(start) : start);
  return guided(search)(searchModel(restingModel(model, state)), from, (zero, slack = 1) => {
    const { learnt, bias, whole } = distance(model, zero, state);
    return (
      Math.abs(Math.log(zero.epsilon / state.epsilon)) <= slack * (NEAR.error + scatter.error / 4) &&
      learnt <= slack * (NEAR.learnt + scatter.overlap / 2) &&
      bias <= slack * (NEAR.bias + scatter.overlap / 2) &&
      whole <= Math.min(slack * reach, slack * within, FARTHEST)
    );
  });
}

/** The fixed point with about the ε_g and the overlaps of a slow state, and its rates. It is stable unless `escapeRate` is positive. */
export function fixedPointBy(model: Model, state: CurvePoint, options: CurveOptions = {}): PlateauState | undefined {
  const zero = zeroBy(model, state, options);
  return zero && withRates(model, zero);
}

/** A start for the search, with the lists that it holds fixed taken from `state`. */
function withHeld(model: Model, start: CurvePoint, state: CurvePoint): CurvePoint {
  const held = (["v", "bias"] as const).filter((list) => list in state && !moves(restingModel(model, state), list));
  return Object.assign({ ...start }, ...held.map((list) => ({ [list]: state[list] })));
}

const hasArrived = (curve: readonly CurvePoint[], { isFinal }: Stretch, zero: Zero): boolean =>
  isFinal && isInBand(lastOf(curve).epsilon, zero.epsilon);

function restOf(model: Model, curve: readonly CurvePoint[], stretch: Stretch, options: CurveOptions): Rest | undefined {
  const { first, last, middle } = stretch;
  const meanError = (): number => sum(curve.slice(first, last).map(({ epsilon }) => epsilon)) / (last - first);
  const state = options.N
    ? curvePoint(curve[middle].time, curve[middle], meanError())
    : slowestNear(model, curve, middle);
  let zero = zeroBy(model, state, options);
  let within = FARTHEST;
  const away = (each?: Zero): number => (each ? distance(model, each, state).whole : Infinity);
  // A symmetric saddle is found first, also by a later rest of a curve that has left it.
  if (zero && !options.N && !stretch.isFinal && away(zero) > DOUBTFUL && hasLeftBy(model, curve, zero, state.time)) {
    within = DOUBTFUL;
    zero = zeroBy(model, state, options, state, within) ?? zero;
  }
  // Where a curve passes a saddle at a distance, Newton's method reaches it from some points and not from others.
  for (const steps of options.N || stretch.isFinal ? [] : OTHER_STARTS) {
    if (zero && (("S" in zero && within > DOUBTFUL) || away(zero) <= DOUBTFUL)) break;
    const excess = (point: CurvePoint): number => stepsBetween(model, state, point) - Math.abs(steps);
    const start = firstPoint(curve, state, Math.sign(steps), excess);
    const other = start && zeroBy(model, state, options, withHeld(model, start, state), within);
    if (away(other) < away(zero)) zero = other;
  }
  if (!zero) return undefined;
  // A curve that passes at a distance levels off outside the point's band, and is timed at its own height.
  const isAtLevel = isInBand(state.epsilon, zero.epsilon) || hasArrived(curve, stretch, zero);
  return { state, zero, level: isAtLevel ? zero.epsilon : state.epsilon, ...stretch };
}

/**
 * Whether a point holds up learning: a saddle; a marginal point that the curve is seen to leave; or a trap, in which
 * the students are still alike, differ only by their biases, or have learnt nothing.
 */
function holdsUp(model: Model, point: PlateauState, { exit }: Stay): boolean {
  if (isPerfect(model, point.epsilon)) return false;
  if (point.escapeRate > 0 || (point.escapeRate === 0 && exit !== null)) return true;
  const isUnspecialized = areAlike(point) || (model.hasBiases && exit === null && favoursNoTeacher(point));
  return !isDrifting(model, point) && isUnspecialized && (canSpecialize(model) || maxAbs([point.R].flat(2)) < UNLEARNT);
}

export const outlasts = (model: Model, { v }: PlateauState, entry: number, length: number): boolean =>
  length >= OUTLASTS * Math.max(entry, 1 / (effectiveEta(model) * maxAbs([v].flat()) ** 2));

/** Whether a curve has left a point by some time. It can do so before ε_g comes to its height, while something else is slow to be learnt. */
function hasLeftBy(model: Model, curve: readonly CurvePoint[], point: Zero, until: number): boolean {
  const gaps = curve.filter(({ time }) => time <= until).map((each) => distance(model, each, point).learnt);
  return lastOf(gaps) > lowest(gaps) + LEFT;
}

/** Whether the curve rests there, and does not only pass. */
function isRest(
  model: Model,
  curve: readonly CurvePoint[],
  rest: Rest,
  point: PlateauState,
  { entry, exit }: Stay,
  N?: number,
): boolean {
  const length = (exit ?? lastOf(curve).time) - entry;
  const rate = Math.abs(point.escapeRate);
  // Near a marginal point the rate says nothing. The stay is then measured by the way there, or by the later fall,
  // which in a run is hidden by the scatter.
  const outlastsApproach = outlasts(model, point, entry, length);
  if (exit !== null) return outlastsApproach || length * Math.max(rate, N ? 0 : rest.laterSlope) >= LEAST_GROWTH;
  const away = distance(model, point, N ? curve[rest.last] : lastOf(curve)).whole;
  if (!N && away > AT && hasLeftBy(model, curve, point, entry)) return false;
  // Points without symmetry lie close together, so a curve that is still slowing down may be bound for a minimum.
  if (!("S" in point || areAlike(point))) return away <= AT;
  const lengthAtThisPace = (2 * PLATEAU_BAND) / rest.slope;
  return away <= AT + scatterAt(N).overlap || outlastsApproach || lengthAtThisPace * rate >= LEAST_GROWTH;
}

/** The times before and after a rest at which the curve passes to one of the `others`: it is in that one's band, and nearer to it. */
function bordersOf(model: Model, curve: readonly CurvePoint[], rest: Rest, others: Rest[]): number[] {
  const lead = (point: CurvePoint, { level, zero }: Rest): number => {
    const inBand = PLATEAU_BAND - Math.abs(point.epsilon / level - 1);
    if (inBand < 0) return inBand;
    return Math.min(inBand, distance(model, point, rest.zero).whole - distance(model, point, zero).whole);
  };
  return [-1, 1].map((direction) => {
    const neighbours = others.filter(({ state }) => direction * (state.time - rest.state.time) >= 0);
    const excess = (point: CurvePoint): number => highest(neighbours.map((other) => lead(point, other)));
    const border = neighbours.length ? firstPoint(curve, rest.state, direction, excess) : undefined;
    return border?.time ?? direction * Infinity;
  });
}

/** The stay by one rest. Where a neighbour lies at the same height, it ends when the state is nearer to that. */
function stayBy(
  model: Model,
  curve: readonly CurvePoint[],
  rest: Rest,
  others: Rest[],
  rated: () => PlateauState,
  N?: number,
): Stay | undefined {
  const { first, last, middle, state, zero, level } = rest;
  const offset = (i: number): number => Math.abs(curve[i].epsilon / level - 1);
  let inside = N ? middle : (sampleInBand(curve, state.time, level) ?? middle);
  const end = hasArrived(curve, rest, zero) ? curve.length - 1 : last;
  for (let i = first; i <= end; i++) if (offset(inside) > PLATEAU_BAND && offset(i) < offset(inside)) inside = i;
  if (offset(inside) > PLATEAU_BAND) return undefined;
  const borders = bordersOf(model, curve, rest, others);
  // Its slowest point already belongs to a neighbour.
  if (borders.includes(state.time)) return undefined;
  const scatter = scatterAt(N).error;
  const stay = stayAt(curve, inside, level, scatter, borders);
  if (stay.exit !== null) return stay;
  if (level !== zero.epsilon) return undefined;
  const move = departure(model, curve, stay.entry, rated(), N);
  if (!move) return stay;
  if (offset(move.closest) > PLATEAU_BAND) return undefined;
  return stayAt(curve, move.closest, level, scatter, [-Infinity, move.halfway]);
}

/** ε_g at the slowest point of a stay. A stay around the curve's own height has that already, and a run has its mean. */
function heightOf(model: Model, curve: readonly CurvePoint[], rest: Rest, { entry, exit }: Stay, N?: number): number {
  if (N || rest.level !== rest.zero.epsilon) return rest.state.epsilon;
  const slowest = slowestBetween(model, curve, entry, exit ?? lastBy(model, curve, entry, rest.zero), rest.state);
  // A curve that is slowest as it leaves is already coming to its next rest.
  return (slowest.time === exit && rest.state.time < exit ? rest.state : slowest).epsilon;
}

/** A rest as a plateau, if it lasts and holds up learning. */
function plateauOf(
  model: Model,
  curve: readonly CurvePoint[],
  rest: Rest,
  others: Rest[],
  N?: number,
): CurvePlateau | undefined {
  const rated = lazy(() => withRates(model, rest.zero));
  const stay = stayBy(model, curve, rest, others, rated, N);
  if (!stay) return undefined;
  const point = rated();
  if (!(isRest(model, curve, rest, point, stay, N) && holdsUp(model, point, stay))) return undefined;
  return { ...point, ...stay, height: heightOf(model, curve, rest, stay, N) };
}

/** The rests, slowest first. Each is sought only when it is asked for. */
function* restsOf(
  model: Model,
  curve: readonly CurvePoint[],
  options: CurveOptions,
  known: Stay[] = [],
): Generator<Rest> {
  const scatter = scatterAt(options.N);
  const examined: CurvePoint[] = [];
  for (const stretch of flatStretches(model, curve, options.N)) {
    // Scatter cuts one long rest into many stretches, and two of those are enough.
    const point = curve[stretch.middle];
    if (known.some(({ entry, exit }) => entry <= point.time && point.time <= (exit ?? Infinity))) continue;
    const isSame = (other: CurvePoint): boolean =>
      Math.abs(Math.log(point.epsilon / other.epsilon)) < scatter.error &&
      distance(model, point, other).learnt < 2 * scatter.overlap;
    if (examined.filter(isSame).length >= 2) continue;
    if (examined.push(point) > MOST_STRETCHES) return;
    const rest = restOf(model, curve, stretch, options);
    if (rest) yield rest;
  }
}

const othersOf = (model: Model, rests: Rest[], rest: Rest): Rest[] =>
  rests.filter(({ zero }) => distance(model, zero, rest.zero).whole > SAME);

const beginsBefore = (a: Stay, b: Stay): boolean => a.entry < (1 - TOUCHING) * (b.exit ?? Infinity);
const overlap = (a: Stay, b: Stay): boolean => beginsBefore(a, b) && beginsBefore(b, a);

/**
 * Biases or output weights can creep, far from any fixed point. The first layer then rests by the fixed point that it has
 * at their values of the time being. This adds such stays to the `plateaus`.
 */
function addCreeping(full: Model, curve: readonly CurvePoint[], plateaus: CurvePlateau[]): void {
  const model = creepingModel(full);
  if (model === full) return;
  const search: typeof restingPoint = (held, state, isNear) =>
    restingPoint(held, held.etaOutput === full.etaOutput ? state : withEvenWeights(state), isNear);
  const sought = restsOf(model, curve, { search }, plateaus);
  // Rests at different biases are parts of one creep. Under weight decay alone, a stay ends at the next rest as usual.
  const distinct = moves(full, "bias") ? undefined : [...sought];
  for (const rest of distinct ?? sought) {
    const rated = lazy(() => withRates(model, rest.zero));
    const stay = stayBy(model, curve, rest, othersOf(model, distinct ?? [], rest), rated);
    if (!stay || isPerfect(model, rest.zero.epsilon) || plateaus.some((known) => overlap(known, stay))) continue;
    const length = (stay.exit ?? lastOf(curve).time) - stay.entry;
    const isHeldUp =
      stay.exit === null
        ? outlasts(model, rated(), stay.entry, length) && holdsUp(model, rated(), stay)
        : length * rest.laterSlope >= CREEP;
    // However weak the decay is, a saddle of the first layer counts as it does without any.
    const isBySaddle = (): boolean => rated().escapeRate > 0 && isRest(model, curve, rest, rated(), stay);
    if (isHeldUp || (decaysByTrade(full) && isBySaddle()))
      plateaus.push({ ...rated(), ...stay, height: heightOf(model, curve, rest, stay), creeping: true });
  }
}

/** The plateaus that a curve really has, in the order of time. */
export function findPlateaus(model: Model, curve: readonly CurvePoint[]): CurvePlateau[] {
  const rests = [...restsOf(model, curve, {})];
  const plateaus: CurvePlateau[] = [];
  for (const rest of rests) {
    const plateau = plateauOf(model, curve, rest, othersOf(model, rests, rest));
    if (plateau && !plateaus.some((known) => overlap(known, plateau))) plateaus.push(plateau);
  }
  addCreeping(model, curve, plateaus);
  return plateaus.sort((a, b) => a.entry - b.entry);
}

/** The plateau on which a curve moves most slowly, without the cost of finding the others. */
export function slowestPlateau(
  model: Model,
  curve: readonly CurvePoint[],
  options: CurveOptions = {},
): CurvePlateau | null {
  for (const rest of restsOf(model, curve, options)) {
    const plateau = plateauOf(model, curve, rest, [], options.N);
    if (plateau) return plateau;
  }
  return null;
}

/** The plateau with the longest stay on a curve that ends at `end`. */
export function longestPlateau(plateaus: readonly CurvePlateau[], end: number): CurvePlateau | null {
  return plateaus.length ? leastBy(plateaus, ({ entry, exit }) => entry - (exit ?? end)) : null;
}

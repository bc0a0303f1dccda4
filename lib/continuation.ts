import { clamp, lastOf } from "./arrays.js";
import { ComputationError } from "./errors.js";
import { pulse } from "./pulse.js";
import { findMinimum } from "./roots.js";
import { findNearRoot } from "./secant.js";

/** A solution of equations that have a parameter λ. The coordinate x grows along the curve of solutions, and λ may fold. */
export interface Point {
  x: number;
  lambda: number;
}

export interface Problem<P extends Point> {
  /** The solution at x, sought from the line through `a` and `b`; undefined if it is not found from there. */
  solve(x: number, a: P, b: P): P | undefined;
  /** Whether the curve has left the problem's domain at this point. */
  isLast?(point: P): boolean;
  /** Stability against the modes that a fold does not show; undefined where rounding hides the answer. */
  isStable?(point: P): boolean | undefined;
  /** Throws the error for a solution that is not found between two known ones. */
  lost?(near: P): never;
}

export interface Options {
  /** The relative rounding error of λ. A smaller turn is no fold, and a shorter stretch has no stability of its own. */
  rounding: number;
  /** The least λ of interest, above 0. */
  floor: number;
  /** Set where λ is known to rise from the first point, perhaps by less than rounding. */
  rises?: boolean;
}

/** A stretch of the curve between folds and changes of stability. A solution can be stable only where λ falls with x. */
export interface Segment<P extends Point> {
  falls: boolean;
  stable: boolean;
  points: readonly P[];
}

/** A step this short that still fails means that the curve turns back in x. Below the floor it is not worth as many tries. */
const LEAST_STEP = { inRange: 1e-9, belowFloor: 1e-3 };
/** Each pass halves the cells around a dip in the slope of λ, so folds 1/64 of a cell apart are told apart. */
const REFINEMENTS = 6;
/** A cell is a dip if its two neighbours' slopes add up to this many times its own. A straight line has 2. */
const DIP = 3;
/** λ is flat at a fold, so this share of a cell in x gives it to rounding. */
const FOLD_TOLERANCE = 1e-7;
/** The relative width to which x is narrowed at a change of stability, and at a given λ. */
const EVENT_TOLERANCE = 1e-12;
const ROOT_TOLERANCE = 1e-15;
/** Where λ changes by this factor within one cell, its logarithm is the straighter. */
const STEEP = 1.2;
/** A relative miss in λ that rounding alone can give. */
const LEAST_MISS = 4 * Number.EPSILON;

/**
 * Follows the curve from `start` through each x of `targets`, with shorter steps where they are needed. It stops
 * early where the curve ends or turns back in x.
 *
 * @example follow({ solve: (x) => ({ x, lambda: x - x * x }) }, { x: 0, lambda: 0 }, [0.4, 0.8], options)
 */
export function follow<P extends Point>(
  problem: Problem<P>,
  start: P,
  targets: readonly number[],
  options: Options,
): P[] {
  const points = [start];
  let last = start;
  for (const target of targets) {
    for (let x = target; last.x !== target && !problem.isLast?.(last); ) {
      pulse();
      const step = x - last.x;
      const next = problem.solve(x, points.at(-2) ?? last, last);
      if (next) {
        // Double the step, unless that leaves less than one step to the target.
        x = Math.abs(target - x) < 3 * Math.abs(step) ? target : x + 2 * step;
        last = next;
        points.push(next);
      } else if (Math.abs(step) < LEAST_STEP[last.lambda < options.floor ? "belowFloor" : "inRange"]) return points;
      else x = last.x + step / 2;
    }
  }
  return points;
}

/** The index of the cell in which `passes` turns false, where the points that pass come first. */
function cellOf<P>(points: readonly P[], passes: (point: P) => boolean): number {
  let [low, high] = [0, points.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (passes(points[middle])) low = middle;
    else high = middle;
  }
  return low;
}

function between<P extends Point>(problem: Problem<P>, x: number, a: P, b: P): P {
  const point = problem.solve(x, a, b) ?? problem.lost?.(a);
  if (!point) throw new ComputationError(`The curve of solutions is lost between x = ${a.x} and ${b.x}.`);
  return point;
}

/** The solution at x, on a curve whose `points` are in order of x. */
export function pointAt<P extends Point>(problem: Problem<P>, points: readonly P[], x: number): P {
  const i = cellOf(points, (point) => point.x <= x);
  return between(problem, x, points[i], points[i + 1]);
}

/** The solution at a positive λ on a segment, or the nearer end if λ is beyond them. */
export function locate<P extends Point>(problem: Problem<P>, { points, falls }: Segment<P>, lambda: number): P {
  const i = cellOf(points, (point) => point.lambda > lambda === falls);
  let [a, b] = [points[i], points[i + 1]];
  const [low, high] = falls ? [b.lambda, a.lambda] : [a.lambda, b.lambda];
  const target = clamp(lambda, low, high);
  const logarithmic = low > 0 && high > STEEP * low;
  const miss = (x: number): number => {
    const point = x === a.x ? a : x === b.x ? b : between(problem, x, a, b);
    const ratio = point.lambda / target;
    // The bracket closes in, so each solution starts nearer than the one before.
    if (point !== a && point !== b) {
      if (ratio > 1 === falls) a = point;
      else b = point;
    }
    return Math.abs(ratio - 1) < LEAST_MISS ? 0 : logarithmic && ratio > 0 ? Math.log(ratio) : ratio - 1;
  };
  const x = findNearRoot(miss, a.x, b.x, ROOT_TOLERANCE * a.x);
  return x === a.x ? a : x === b.x ? b : between(problem, x, a, b);
}

const differ = (a: Point, b: Point, rounding: number): boolean =>
  Math.abs(a.lambda - b.lambda) > rounding * Math.abs(b.lambda);

/** Adds points where the slope of λ dips toward zero, since a close pair of folds could hide there. */
function refined<P extends Point>(problem: Problem<P>, coarse: readonly P[], rounding: number): readonly P[] {
  let points = coarse;
  for (let pass = 0; pass < REFINEMENTS; pass++) {
    const slopes = points.slice(1).map(({ x, lambda }, i) => (lambda - points[i].lambda) / (x - points[i].x));
    const dips = slopes.map((slope, i) => {
      const [before, after] = [slopes[i - 1] / slope, slopes[i + 1] / slope];
      return before > 1 && after > 1 && before + after > DIP && differ(points[i + 1], points[i], rounding);
    });
    if (!dips.includes(true)) break;
    points = points.flatMap((point, i, all) => {
      if (i === slopes.length || !(dips[i - 1] || dips[i] || dips[i + 1])) return [point];
      return [point, between(problem, (point.x + all[i + 1].x) / 2, point, all[i + 1])];
    });
  }
  return points;
}

/** The maximum (`direction` 1) or minimum (−1) of λ beside the point `i`. */
function foldNear<P extends Point>(problem: Problem<P>, points: readonly P[], i: number, direction: number): P {
  const [left, right] = [points[Math.max(0, i - 1)].x, points[i + 1].x];
  const depth = (x: number): number => -direction * pointAt(problem, points, x).lambda;
  const fold = pointAt(problem, points, findMinimum(depth, left, right, FOLD_TOLERANCE * (right - left)));
  if (direction * (fold.lambda - points[i].lambda) > 0) return fold;
  // The turn is lost in rounding. Beside the first point it still lies apart from it.
  return i > 0 ? points[i] : { ...fold, lambda: points[i].lambda };
}

function stretch<P extends Point>(points: readonly P[], first: P, last: P): P[] {
  return [first, ...points.filter(({ x }) => x > first.x && x < last.x), last];
}

function cutAtFolds<P extends Point>(problem: Problem<P>, points: readonly P[], options: Options): Segment<P>[] {
  const departure = points.find((point) => differ(point, points[0], options.rounding)) ?? points[0];
  let direction = options.rises || departure.lambda > points[0].lambda ? 1 : -1;
  let [start, extreme] = [points[0], 0];
  const segments: Segment<P>[] = [];
  const close = (end: P): void => {
    segments.push({ falls: direction < 0, stable: direction < 0, points: stretch(points, start, end) });
    start = end;
  };
  for (let i = 1; i < points.length; i++) {
    if (direction * (points[i].lambda - points[extreme].lambda) > 0) extreme = i;
    else if (differ(points[i], points[extreme], options.rounding)) {
      close(foldNear(problem, points, extreme, direction));
      [direction, extreme] = [-direction, i];
    }
  }
  close(lastOf(points));
  return segments.filter((segment) => segment.points.some(({ lambda }) => lambda > 0));
}

/** The stable point at the change of stability between two others, by bisection. */
function eventBetween<P extends Point>(problem: Problem<P>, points: readonly P[], stable: P, unstable: P): P {
  let [inside, outside] = [stable, unstable];
  while (Math.abs(inside.x - outside.x) > EVENT_TOLERANCE * Math.abs(inside.x)) {
    const middle = pointAt(problem, points, (inside.x + outside.x) / 2);
    if (problem.isStable?.(middle) === false) outside = middle;
    else inside = middle;
  }
  return inside;
}

/** Cuts a falling segment where its stability changes. A point without a verdict takes that of its neighbours. */
function cutAtEvents<P extends Point>(problem: Problem<P>, segment: Segment<P>, options: Options): Segment<P>[] {
  const { points } = segment;
  const probes = points.filter(({ lambda }) => lambda > options.floor);
  if (probes.length < points.length) probes.push(locate(problem, segment, options.floor));
  const pieces: Segment<P>[] = [];
  let start = points[0];
  let previous: { point: P; stable: boolean } | undefined;
  for (const point of probes) {
    const stable = problem.isStable?.(point);
    if (stable === undefined) continue;
    if (previous && previous.stable !== stable) {
      const [inside, outside] = stable ? [point, previous.point] : [previous.point, point];
      const event = eventBetween(problem, points, inside, outside);
      if (!differ(event, lastOf(points), options.rounding)) break;
      if (differ(event, start, options.rounding)) {
        pieces.push({ falls: true, stable: previous.stable, points: stretch(points, start, event) });
        start = event;
      }
    }
    previous = { point, stable };
  }
  return [...pieces, { falls: true, stable: previous?.stable ?? true, points: stretch(points, start, lastOf(points)) }];
}

/** Cuts a curve at its folds and its changes of stability. The `points` are in order of x, as are the segments. */
export function segmentsOf<P extends Point>(problem: Problem<P>, points: readonly P[], options: Options): Segment<P>[] {
  return cutAtFolds(problem, refined(problem, points, options.rounding), options).flatMap((segment) =>
    segment.falls ? cutAtEvents(problem, segment, options) : [segment],
  );
}

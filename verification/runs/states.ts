import { lastOf, leastBy } from "../../lib/arrays.js";
import { mean } from "../../lib/statistics.js";
import type { Model } from "../../theory/model/model.js";
import type { RunPoint } from "../simulation/run.js";
import { combineOverlaps, matchUnits } from "./matching.js";

/** The middle of a plateau, and the times at which it starts and ends. */
export interface RunPlateau extends RunPoint {
  from: number;
  to: number;
}

/** The state in which a run ends, and whether ε_g had stopped changing there. */
export interface ConvergedState extends RunPoint {
  settled: boolean;
}

/** A stretch lasts until ε_g first falls below this share of its value at the start. */
const BAND = 0.8;
/** Below this, ε_g is rounding error. */
const FLOOR = 1e-12;

/**
 * The longest stretch of at least three points that the run later leaves for good: ε_g then falls at least twice as
 * fast, and ends below half its level.
 */
export function plateauOf<Point extends RunPoint>(points: readonly Point[]): (Point & RunPlateau) | null {
  // A longest stretch starts at a record low, so the records are enough, and their ends only move forward.
  const stretches: { first: number; end: number; length: number }[] = [];
  for (let first = 0, end = 0, lowest = Number.POSITIVE_INFINITY; first < points.length; first++) {
    const { time, epsilon } = points[first];
    if (epsilon < FLOOR) break;
    if (epsilon >= lowest) continue;
    lowest = epsilon;
    while (end < points.length && points[end].epsilon >= BAND * epsilon) end++;
    if (end === points.length) break;
    // Where the fall is resolved by few points, ln ε_g is taken as straight between them.
    const [above, below] = [points[end - 1], points[end]];
    const share = Math.log(above.epsilon / (BAND * epsilon)) / Math.log(above.epsilon / below.epsilon);
    stretches.push({ first, end, length: above.time + share * (below.time - above.time) - time });
  }
  const final = lastOf(points).epsilon;
  let best: (typeof stretches)[number] | undefined;
  let shortest = Number.POSITIVE_INFINITY;
  for (const stretch of stretches.toReversed()) {
    const { first, end, length } = stretch;
    const left = length >= 2 * shortest && final < points[first].epsilon / 2;
    if (left && end - first >= 3 && length >= (best?.length ?? 0)) best = stretch;
    shortest = Math.min(shortest, length);
  }
  if (!best) return null;
  const inside = points.slice(best.first, best.end);
  const [from, to] = [inside[0].time, inside[0].time + best.length];
  return { ...pointAt(inside, (from + to) / 2), from, to };
}

/** The point nearest to a time. */
export function pointAt<Point extends { time: number }>(points: readonly Point[], time: number): Point {
  return leastBy(points, (point) => Math.abs(point.time - time));
}

/** The points after a share of the run's time. */
function after(points: readonly RunPoint[], share: number): RunPoint[] {
  const end = lastOf(points).time;
  return points.filter(({ time }) => time > share * end || time === end);
}

/** Whether the mean ε_g of the last quarter is within a tenth of that of the quarter before. */
function isSettled(points: readonly RunPoint[]): boolean {
  const [half, quarter] = [0.5, 0.75].map((share) => after(points, share).map(({ epsilon }) => epsilon));
  const [earlier, later] = [mean(half.slice(0, -quarter.length)), mean(quarter)];
  return lastOf(half) < FLOOR || Math.abs(later - earlier) <= 0.1 * later;
}

/** Where SGD ends: the last point. */
export function convergedOf(points: readonly RunPoint[]): ConvergedState {
  return { ...lastOf(points), settled: isSettled(points) };
}

/** The thermal average: the mean of the points after the warm-up, with the units of each matched. */
export function thermalAverage(model: Model, points: readonly RunPoint[]): ConvergedState {
  const samples = after(points, 0.5);
  return {
    ...convergedOf(points),
    epsilon: mean(samples.map(({ epsilon }) => epsilon)),
    trainingError: mean(samples.map(({ trainingError }) => trainingError as number)),
    ...combineOverlaps(samples.flatMap((sample) => matchUnits(model, [sample]))),
  };
}

// Where a solution of the ODEs moves most slowly. Its speed is a Euclidean length, and so has a smooth minimum.
import { clamp, lastOf, leastBy } from "../../lib/arrays.js";
import { nodesAround, polynomialPath } from "../../lib/interpolation.js";
import { findRoot } from "../../lib/roots.js";
import type { Model } from "../model/model.js";
import { LOCATED, NODES, pointAt } from "./between-samples.js";
import { type CurvePoint, LEAST_ERROR } from "./curve-point.js";
import { coordinates } from "./distance.js";

/** A change of ln ε_g counts this many times as much as one of the state. */
const ERROR_WEIGHT = 3;

function placeOf(model: Model, point: CurvePoint): number[] {
  const place = coordinates(model, point);
  place.push(ERROR_WEIGHT * Math.log(Math.max(point.epsilon, 0) + LEAST_ERROR));
  return place;
}

/** The square of the mean speed between two samples at these places. */
function squaredSpeed(from: number[], to: number[], elapsed: number): number {
  let square = 0;
  for (let j = 0; j < from.length; j++) square += (to[j] - from[j]) ** 2;
  return square / elapsed ** 2;
}

/** The sample that begins the slowest interval between two others. */
export function slowestSample(model: Model, curve: readonly CurvePoint[], first: number, last: number): number {
  let [slowest, least, place] = [first, Infinity, placeOf(model, curve[first])];
  for (let i = first; i < last; i++) {
    const next = placeOf(model, curve[i + 1]);
    const square = squaredSpeed(place, next, curve[i + 1].time - curve[i].time);
    if (square < least) [slowest, least] = [i, square];
    place = next;
  }
  return slowest;
}

/** The slowest point in or beside the interval that the sample `at` begins, and between the times `from` and `to`. */
function slowestBeside(model: Model, curve: readonly CurvePoint[], at: number, from: number, to: number): CurvePoint {
  const nodes = nodesAround(curve, at, NODES);
  const motionAt = polynomialPath(
    nodes.map(({ time }) => time),
    nodes.map((node) => placeOf(model, node)),
  );
  const times = curve.slice(Math.max(at - 1, 0), at + 3).map(({ time }) => clamp(time, from, to));
  const gain = (time: number): number => motionAt(time).gain;
  const gains = times.map(gain);
  const minima = times
    .slice(1)
    .flatMap((end, j) =>
      gains[j] < 0 && gains[j + 1] > 0 ? findRoot(gain, times[j], end, LOCATED * (end - times[j])) : [],
    );
  return pointAt(
    curve,
    leastBy([...minima, times[0], lastOf(times)], (time) => motionAt(time).square),
  );
}

/** The slowest point between two times. Mostly that is the minimum which is `known` already. */
export function slowestBetween(
  model: Model,
  curve: readonly CurvePoint[],
  from: number,
  to: number,
  known: CurvePoint,
): CurvePoint {
  const first = curve.findLastIndex(({ time }) => time <= from);
  const last = curve.findIndex(({ time }) => time >= to);
  const at = slowestSample(model, curve, first, last);
  const isKnown = Math.max(from, curve[at].time) <= known.time && known.time <= Math.min(to, curve[at + 1].time);
  return isKnown ? known : slowestBeside(model, curve, at, from, to);
}

/** The minimum of the speed that lies downhill from the sample `start`. It may be an end of the curve. */
export function slowestNear(model: Model, curve: readonly CurvePoint[], start: number): CurvePoint {
  let at = Math.min(start, curve.length - 2);
  for (let before = -1; at !== before; ) {
    before = at;
    at = slowestSample(model, curve, Math.max(at - 1, 0), Math.min(at + 2, curve.length - 1));
  }
  return slowestBeside(model, curve, at, -Infinity, Infinity);
}

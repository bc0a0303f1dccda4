// A solution of the ODEs between its samples. Whatever is reported of a plateau is located here, and never at a sample.
import { nodesAround, weightsAt } from "../../lib/interpolation.js";
import { findRoot } from "../../lib/roots.js";
import { type CurvePoint, curvePoint } from "./curve-point.js";

/** The samples of the polynomial that joins two of them. */
export const NODES = 10;
/** Times are located to this share of the interval between two samples. */
export const LOCATED = 1e-8;

/** Σ_j weights_j values_j[key], as differences, so that a constant keeps all its digits. */
function blendAt<Value>(values: Value[], key: keyof Value, weights: number[]): unknown {
  const first = values[0][key];
  if (typeof first !== "number")
    return blend(
      values.map((value) => value[key]),
      weights,
    );
  let change = 0;
  for (let j = 1; j < values.length; j++) change += weights[j] * ((values[j][key] as number) - first);
  return first + change;
}

/** The same for whole arrays or objects of numbers. What some of the values lack is left out. */
function blend<Value>(values: Value[], weights: number[]): Value {
  const [first] = values;
  if (Array.isArray(first)) return first.map((_, i) => blendAt(values, i as keyof Value, weights)) as Value;
  const blended = {} as Record<keyof Value, unknown>;
  for (const key in first)
    if (values.every((value) => value[key] !== undefined)) blended[key] = blendAt(values, key, weights);
  return blended as Value;
}

/** The point of a curve at any time within it. */
export function pointAt(curve: readonly CurvePoint[], time: number): CurvePoint {
  const before = curve.findLastIndex((point) => point.time <= time);
  if (curve[before].time === time) return curve[before];
  const nodes = nodesAround(curve, before, NODES);
  const point = blend(
    nodes,
    weightsAt(
      nodes.map((node) => node.time),
      time,
    ),
  );
  return curvePoint(time, point, point.epsilon);
}

/**
 * The first point beyond `start` at which `excess` is no longer negative, forwards or backwards in time as the `direction`
 * is 1 or −1. Undefined if the curve ends first.
 */
export function firstPoint(
  curve: readonly CurvePoint[],
  start: CurvePoint,
  direction: number,
  excess: (point: CurvePoint) => number,
): CurvePoint | undefined {
  if (excess(start) >= 0) return start;
  const beyond = curve.filter(({ time }) => direction * (time - start.time) > 0);
  if (direction < 0) beyond.reverse();
  const at = beyond.findIndex((point) => excess(point) >= 0);
  if (at < 0) return undefined;
  const [from, to] = [(beyond[at - 1] ?? start).time, beyond[at].time];
  return pointAt(
    curve,
    findRoot((time) => excess(pointAt(curve, time)), from, to, LOCATED * Math.abs(to - from)),
  );
}

// The solution of the ODEs, on a grid that is fine enough for the equations of the spread about it.
import { maxAbs, rising } from "../../lib/arrays.js";
import { integrate } from "../../lib/ode/integrate.js";
import { createRateGauge, scaledSize } from "../../lib/ode/stiffness.js";
import type { Step } from "../../lib/ode/system.js";
import { addScaled } from "../../lib/square.js";
import type { Leg } from "./course.js";
import { leastError } from "./resolution.js";

export interface GridPoint {
  time: number;
  y: Float64Array;
  epsilon: number;
  /** The sizes against which the variables count. */
  scale: Float64Array;
  /** Whether the Jacobian and the noise must be found anew here. Between such nodes they are taken as straight. */
  isNode: boolean;
}

/** Neighbours differ by half of one of these or more: in the variables, in ln ε_g, and in the logarithm of the time. */
const SPACING = { state: 0.0125, error: 0.16, time: 0.07 };
/** Nodes lie at least this many spacings apart. Time counts too: a small Q − R Rᵀ can fade, and D with it, while little moves. */
const NODE_SPACING = 1.1;
const MOST_HALVINGS = 30;
/** The mean curve is good to about six digits, and a small ε_g to about four. */
const TOLERANCE = { relative: 1e-6, floor: 1e-13, ofError: 1e-5 };

/** Visits the points of a leg from `y` on, among them the `times`, until `visit` returns false. */
export function walkCurve(
  leg: Leg,
  y: Float64Array,
  times: readonly number[],
  visit: (point: GridPoint) => boolean,
): void {
  const { from, to, system, model } = leg;
  const least = leastError(model);
  const pointAt = (time: number, state: Float64Array): GridPoint => {
    const scale = new Float64Array(y.length);
    system.measure(state, scale, new Float64Array(y.length), time);
    return { time, y: state.slice(), epsilon: leg.error(state), scale, isNode: true };
  };
  const origin = from - Math.min(1 / createRateGauge(system)(y, from), to - from);
  const gap = (a: GridPoint, b: GridPoint): number =>
    Math.max(
      scaledSize(addScaled(b.y.slice(), -1, a.y), b.scale) / SPACING.state,
      Math.abs(Math.log((b.epsilon + least) / (a.epsilon + least))) / SPACING.error,
      Math.log((b.time - origin) / (a.time - origin)) / SPACING.time,
    );

  const stops = new Set(leg.stops);
  const due = rising([...stops, ...times.filter((time) => time > from && time < to)]).reverse();
  let last = pointAt(from, y);
  let node = last;
  let isGoing = visit(last);
  const offer = (step: Step, after: number, point: GridPoint, halvings: number): void => {
    if (gap(last, point) > 1 && halvings < MOST_HALVINGS) {
      const middle = (after + point.time) / 2;
      offer(step, after, pointAt(middle, step.at(middle)), halvings + 1);
      if (isGoing) offer(step, middle, point, halvings + 1);
      return;
    }
    const isDue = point.time === due.at(-1);
    if (point.time === last.time || !(isDue || gap(last, point) > 1 / 2)) return;
    if (isDue) due.pop();
    point.isNode = stops.has(point.time) || gap(node, point) > NODE_SPACING;
    if (point.isNode) node = point;
    last = point;
    isGoing = visit(point);
  };
  const ceiling = (): number =>
    (TOLERANCE.ofError * (last.epsilon + least)) / Math.max(1, maxAbs([model.a].flat()) ** 2);
  const tolerance = { ...TOLERANCE, ceiling: ceiling() };
  const observe = (step: Step): boolean => {
    for (let after = step.from; isGoing && after < step.to; ) {
      const time = Math.min(due.at(-1) ?? step.to, step.to);
      offer(step, after, pointAt(time, time === step.to ? step.y : step.at(time)), 0);
      after = time;
    }
    tolerance.ceiling = ceiling();
    return isGoing;
  };
  const course = { time: from, y: y.slice(), tolerance, observe, end: from };
  for (const end of leg.stops) if (isGoing) integrate(system, Object.assign(course, { end }));
}

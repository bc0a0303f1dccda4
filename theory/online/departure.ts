// A student with too few units can leave a saddle for a minimum at nearly the same ε_g. Only R shows that it has left.
import { lastOf, lowest, sum } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { distance } from "./distance.js";
import { type CurvePoint, scatterAt } from "./flat-stretches.js";
import type { State } from "./route.js";

/** The end must be this far from the saddle, along whose slow modes a run also diffuses, and this many times as far as the closest approach. */
const LEFT = { curve: 0.05, run: 0.15 };
const FARTHER = 2;
/** The share of its way by which a curve has arrived. */
const ARRIVED = 0.8;

/** If a curve has moved away from a fixed point and come to rest elsewhere: its closest point, and when it was halfway. */
export function departure(
  model: Model,
  curve: readonly CurvePoint[],
  zero: State,
  N?: number,
): { closest: CurvePoint; halfway: number } | undefined {
  const gaps = curve.map((point) => distance(model, point, zero).learnt);
  const tail = gaps.slice(N ? -Math.ceil(gaps.length / 4) : -1);
  const [least, last] = [lowest(gaps), sum(tail) / tail.length];
  if (last < Math.max(N ? LEFT.run + scatterAt(N).overlap : LEFT.curve, FARTHER * least)) return undefined;
  const closest = gaps.indexOf(least);
  const timeAt = (share: number): number =>
    curve[gaps.findIndex((gap, i) => i >= closest && gap >= least + share * (last - least))]?.time;
  // A curve that is still leaving speeds up, and takes less time after it has "arrived" than it took from halfway.
  const [halfway, arrival] = [timeAt(0.5), timeAt(ARRIVED)];
  return lastOf(curve).time - arrival > FARTHER * (arrival - halfway)
    ? { closest: curve[closest], halfway }
    : undefined;
}

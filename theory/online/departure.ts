// A student with too few units can leave a saddle for a minimum at nearly the same ε_g. Only R shows that it has left.
import { lastOf, leastBy, lowest, sum } from "../../lib/arrays.js";
import type { Model } from "../model/model.js";
import { distance } from "./distance.js";
import { type CurvePoint, scatterAt } from "./flat-stretches.js";
import type { PlateauState } from "./plateau-state.js";

/** The end must be this far from the saddle, along whose slow modes a run also diffuses, and this many times as far as the closest approach. */
const LEFT = { curve: 0.05, run: 0.15 };
const FARTHER = 2;
/** The share of its way by which a curve has arrived. */
const ARRIVED = 0.8;

/** If a curve has moved away from a fixed point and come to rest elsewhere: its closest point, when it was halfway, and its ε_g until then. */
export function departure(
  model: Model,
  curve: readonly CurvePoint[],
  saddle: PlateauState,
  N?: number,
): { closest: CurvePoint; halfway: number; height: number } | undefined {
  const gaps = curve.map((point) => distance(model, point, saddle).learnt);
  const tail = gaps.slice(N ? -Math.ceil(gaps.length / 4) : -1);
  const [least, last] = [lowest(gaps), sum(tail) / tail.length];
  // Noise of order N^(−1/2) grows to order 1 in ln N/2 e-folds. After twice that, a run that is not at the saddle has left.
  const mayDiffuse = N && (lastOf(curve).time - curve[0].time) * saddle.escapeRate < Math.log(N);
  if (last < Math.max(mayDiffuse ? LEFT.run + scatterAt(N).overlap : LEFT.curve, FARTHER * least)) return undefined;
  const closest = gaps.indexOf(least);
  const timeAt = (share: number): number =>
    curve[gaps.findIndex((gap, i) => i >= closest && gap >= least + share * (last - least))]?.time;
  // A curve that is still leaving speeds up, and takes less time after it has "arrived" than it took from halfway.
  const [halfway, arrival] = [timeAt(0.5), timeAt(ARRIVED)];
  if (!(lastOf(curve).time - arrival > FARTHER * (arrival - halfway))) return undefined;
  const middle = leastBy(curve, ({ time }) => Math.abs(time - (curve[0].time + halfway) / 2));
  return { closest: curve[closest], halfway, height: middle.epsilon };
}

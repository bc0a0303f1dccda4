// A student with too few units can leave a saddle for a minimum at nearly the same ε_g. Only R shows that it has left.
import { lastOf, lowest, sum } from "../../lib/arrays.js";
import { findMinimum, findRoot } from "../../lib/roots.js";
import type { Model } from "../model/model.js";
import { LOCATED, pointAt } from "./between-samples.js";
import type { CurvePoint } from "./curve-point.js";
import { distance } from "./distance.js";
import { scatterAt } from "./flat-stretches.js";
import type { PlateauState } from "./plateau-state.js";
import type { State } from "./route.js";

/** A curve must get this far from the saddle, along whose slow modes a run also diffuses, and this many times as far as the closest approach. */
const LEFT = { curve: 0.05, run: 0.15 };
const FARTHER = 2;
/** The share of its way by which a curve has arrived. */
const ARRIVED = 0.8;
/** The e-folding times of the escape after which a curve that was halfway has arrived. */
const AHEAD = 4;

/** The gap in R to the saddle at each point since `entry`, and where it is least. */
function approach(model: Model, curve: readonly CurvePoint[], entry: number, saddle: State) {
  const gaps = curve.map((point) => (point.time < entry ? Infinity : distance(model, point, saddle).learnt));
  const nearest = lowest(gaps);
  return { gaps, nearest, closest: gaps.indexOf(nearest) };
}

/** About the time until which a curve is by a saddle: its end, or the point halfway out if it is leaving by then. */
export function lastBy(model: Model, curve: readonly CurvePoint[], entry: number, saddle: State): number {
  const { gaps, nearest, closest } = approach(model, curve, entry, saddle);
  if (lastOf(gaps) < Math.max(LEFT.curve, FARTHER * nearest)) return lastOf(curve).time;
  return curve[gaps.findIndex((gap, i) => i >= closest && gap >= (nearest + lastOf(gaps)) / 2)].time;
}

/**
 * If a curve has moved away from a fixed point since `entry`, and come to rest elsewhere: the index of its closest point,
 * and the time at which it is halfway to where it will be a few e-folds later, or at its end if that is sooner.
 * R can creep on for a hundred times as long, so halfway to any later end would depend on when that is.
 */
export function departure(
  model: Model,
  curve: readonly CurvePoint[],
  entry: number,
  saddle: PlateauState,
  N?: number,
): { closest: number; halfway: number } | undefined {
  const end = lastOf(curve).time;
  const { gaps, nearest, closest } = approach(model, curve, entry, saddle);
  // Noise of order N^(−1/2) grows to order 1 in ln N/2 e-folds. After twice that, a run that is not at the saddle has left.
  const mayDiffuse = N && (end - entry) * saddle.escapeRate < Math.log(N);
  const far = mayDiffuse ? LEFT.run + scatterAt(N).overlap : LEFT.curve;

  /** A curve that is still leaving speeds up, and takes less time after it has "arrived" than it took from halfway. */
  const restsAt = (gap: number, time: number): boolean => {
    if (gap < Math.max(far, FARTHER * nearest)) return false;
    const [halfway, arrival] = [0.5, ARRIVED].map(
      (share) => curve[gaps.findIndex((each, i) => i >= closest && each >= nearest + share * (gap - nearest))]?.time,
    );
    return time - arrival > FARTHER * (arrival - halfway);
  };
  const tail = gaps.slice(-Math.ceil(gaps.filter(Number.isFinite).length / 4));
  const last = sum(tail) / tail.length;
  if (!(N ? restsAt(last, end) : gaps.some((gap, i) => i > closest && restsAt(gap, curve[i].time)))) return undefined;

  // A run is read at its points, and by its mean at the end. It must also get further than its scatter takes it.
  const gapAt = (time: number): number =>
    N
      ? (gaps[curve.findIndex((point) => point.time >= time)] ?? last)
      : distance(model, pointAt(curve, time), saddle).learnt;
  const [before, after] = [Math.max(curve[closest - 1]?.time ?? entry, entry), curve[closest + 1].time];
  const least = N ? nearest : Math.min(nearest, gapAt(findMinimum(gapAt, before, after, LOCATED * (after - before))));
  const needed = Math.max(far, FARTHER * least, N ? last / 2 : 0);
  // Without a rate of escape, the stay so far is the only measure of time.
  const wait = AHEAD / saddle.escapeRate;
  const hasRate = wait > 0 && wait < Infinity;
  const lead = (time: number): number => {
    const later = gapAt(Math.min(time + (hasRate ? wait : time - entry), N ? Infinity : end));
    return Math.min(gapAt(time) - (least + later) / 2, later - needed);
  };
  for (let i = closest + 1; i < curve.length; i++) {
    const [from, to] = [curve[i - 1].time, curve[i].time];
    if (lead(to) < 0) continue;
    return { closest, halfway: N ? to : findRoot(lead, from, to, LOCATED * (to - from)) };
  }
  return undefined;
}

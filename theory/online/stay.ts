import { clamp, tabulate } from "../../lib/arrays.js";
import { interpolateRows, nodesAround } from "../../lib/interpolation.js";
import { findRoot } from "../../lib/roots.js";

/** A curve is on a plateau while ε_g is within this fraction of its level. */
export const PLATEAU_BAND = 0.1;

/** When a curve came to a plateau and when it left. `exit` and `length` are null if it is still there at the end. */
export interface Stay {
  entry: number;
  exit: number | null;
  length: number | null;
}

type Errors = readonly { time: number; epsilon: number }[];

/** A solution of the ODEs also has ε_g at the solver's steps, which resolve it best. They only sharpen the times of a stay. */
export interface AtSteps {
  atSteps?: { time: number; epsilon: number }[];
}
type Curve = Errors & AtSteps;

/** The points of the polynomial that gives ε_g between two of them. */
const NODES = 6;
/** A run that ends outside the band has left, unless it has been out for less than this share of the time. */
const LONGEST_DIP = 0.25;

export const isInBand = (epsilon: number, level: number): boolean => Math.abs(epsilon / level - 1) <= PLATEAU_BAND;

/** A point next to `time` that lies in the band around `level`, if there is one. */
export function sampleInBand(curve: Errors, time: number, level: number): number | undefined {
  const before = curve.findLastIndex((point) => point.time <= time);
  return [before, before + 1].find((i) => i in curve && isInBand(curve[i].epsilon, level));
}

/** The time at which ε_g has the value `edge`, between the neighbouring points `i` and `j` that lie on either side of it. */
function crossing(curve: Errors, i: number, j: number, edge: number, count: number): number {
  const nodes = nodesAround(curve, Math.min(i, j), count);
  const [times, excesses] = [nodes.map(({ time }) => time), nodes.map(({ epsilon }) => [epsilon - edge])];
  return findRoot((time) => interpolateRows(times, excesses, time, count)[0], curve[i].time, curve[j].time);
}

/** The same for a crossing at about `time`, from the steps around it. */
function sharpened({ atSteps = [] }: Curve, time: number, edge: number): number {
  const next = atSteps.findIndex((step) => step.time > time);
  const crosses = (i: number): boolean => (atSteps[i - 1]?.epsilon - edge) * (atSteps[i]?.epsilon - edge) < 0;
  const after = [next, next - 1, next + 1].find(crosses);
  return after && next > 0 ? crossing(atSteps, after - 1, after, edge, NODES) : time;
}

/**
 * The stay at `level` that includes the point `inside`, and lies between the times `limits`. A run with `scatter`
 * in ln ε_g may stray that much further and return, and is taken as straight between its points.
 */
export function stayAt(
  curve: Curve,
  inside: number,
  level: number,
  scatter: number,
  limits = [-Infinity, Infinity],
): Stay {
  const [low, high] = [level * (1 - PLATEAU_BAND), level * (1 + PLATEAU_BAND)];
  const isWithin = (i: number, margin: number): boolean =>
    curve[i].epsilon * margin >= low && curve[i].epsilon <= high * margin;
  const belongs = (i: number): boolean => limits[0] <= curve[i].time && curve[i].time <= limits[1];
  const [entry, exit] = tabulate(2, (side) => {
    const step = side ? 1 : -1;
    let [last, next] = [inside, inside + step];
    for (; next in curve && belongs(next) && isWithin(next, Math.exp(scatter)); next += step)
      if (isWithin(next, 1)) last = next;
    const [start, left, end] = [inside, last, next - step].map((i) => curve[i].time);
    const mayReturn = side ? end - left <= LONGEST_DIP * (end - start) : last === 0;
    if (!(next in curve) && mayReturn) return null;
    if (isWithin(last + step, 1)) return limits[side];
    const edge = curve[last + step].epsilon > high ? high : low;
    const time = sharpened(curve, crossing(curve, last, last + step, edge, scatter ? 2 : NODES), edge);
    return clamp(time, limits[0], limits[1]);
  });
  const from = entry ?? curve[0].time;
  return { entry: from, exit, length: exit === null ? null : exit - from };
}

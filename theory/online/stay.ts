import { clamp, tabulate } from "../../lib/arrays.js";
import { interpolateRows } from "../../lib/interpolation.js";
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

/** The time at which ε_g has the value `edge`, between the neighbouring points `i` and `j` that lie on either side of it. */
function crossing(curve: Errors, i: number, j: number, edge: number, count: number): number {
  const first = clamp(Math.min(i, j) + 1 - count / 2, 0, Math.max(0, curve.length - count));
  const nodes = curve.slice(first, first + count);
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
 * The stay at `level` that includes the point `inside`, within the points that `belongs` accepts. A run with `scatter`
 * in ln ε_g may stray that much further and return, and is taken as straight between its points.
 */
export function stayAt(
  curve: Curve,
  inside: number,
  level: number,
  scatter: number,
  belongs: (index: number) => boolean,
): Stay {
  const [low, high] = [level * (1 - PLATEAU_BAND), level * (1 + PLATEAU_BAND)];
  const isWithin = (i: number, margin: number): boolean =>
    curve[i].epsilon * margin >= low && curve[i].epsilon <= high * margin;
  const [entry, exit] = tabulate(2, (side) => {
    const step = side ? 1 : -1;
    let [last, next] = [inside, inside + step];
    for (; next in curve && belongs(next) && isWithin(next, Math.exp(scatter)); next += step)
      if (isWithin(next, 1)) last = next;
    const [start, left, end] = [inside, last, next - step].map((i) => curve[i].time);
    const mayReturn = side ? end - left <= LONGEST_DIP * (end - start) : last === 0;
    if (!(next in curve) && mayReturn) return null;
    if (isWithin(last + step, 1)) return curve[last].time;
    const edge = curve[last + step].epsilon > high ? high : low;
    return sharpened(curve, crossing(curve, last, last + step, edge, scatter ? 2 : NODES), edge);
  });
  const from = entry ?? curve[0].time;
  return { entry: from, exit, length: exit === null ? null : exit - from };
}

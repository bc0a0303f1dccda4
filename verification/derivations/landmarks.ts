// The zeros and turning points of a function of one variable, from its values on a grid.
import { tabulate } from "../../lib/arrays.js";
import { findMinimum } from "../../lib/roots.js";

/** A double with a bound on its error. */
export interface Estimate {
  value: number;
  error: number;
}

const signBeyond = (value: number, error: number): number => (Math.abs(value) > 4 * error ? Math.sign(value) : 0);

/** The sign of an estimate, or 0 where it may be the error's. */
export const certainSign = ({ value, error }: Estimate): number => signBeyond(value, error);

const POSITIVE = [
  ...tabulate(6, (i) => 10 ** (2 * i - 12)),
  ...tabulate(80, (i) => 0.1013 * (i + 1)),
  ...tabulate(44, (i) => 8.5 + 0.75 * i),
  ...tabulate(13, (i) => 50 + 53 * i),
];

/** Coordinates for `valueAt`: fine steps near the middle of an interval, and ever longer ones out to 10^±298. */
const GRID = [...POSITIVE.map((u) => -u).reverse(), 0, ...POSITIVE];

/** A rising map from all numbers `u` onto an interval, whose ends may be infinite. */
export function valueAt(u: number, low: number, high: number): number {
  if (Number.isFinite(high - low)) {
    const inset = (high - low) / (1 + Math.exp(Math.abs(u)));
    return u < 0 ? low + inset : high - inset;
  }
  if (Number.isFinite(low)) return low + Math.exp(u);
  return Number.isFinite(high) ? high - Math.exp(-u) : Math.sinh(u);
}

/** Where `f` changes sign, be it at a zero, a jump or a pole. */
function signChange(f: (u: number) => number, from: number, to: number): number {
  const sign = Math.sign(f(from));
  let [a, b] = [from, to];
  for (let step = 0; step < 56; step++) {
    const middle = (a + b) / 2;
    const found = Math.sign(f(middle));
    if (found === 0) return middle;
    if (found === sign) a = middle;
    else b = middle;
  }
  return a;
}

export interface Landmark {
  u: number;
  kind: "zero" | "minimum" | "maximum";
}

/** The values of a function on `GRID`, and their errors. */
export interface Profile {
  values: Float64Array;
  errors: Float64Array;
}

/** The profiles of the `count` functions that `evaluate` gives at once. */
export function profilesOf(evaluate: (u: number) => readonly Estimate[], count: number): Profile[] {
  const profiles = tabulate(count, () => ({
    values: new Float64Array(GRID.length),
    errors: new Float64Array(GRID.length),
  }));
  for (let i = 0; i < GRID.length; i++) {
    const results = evaluate(GRID[i]);
    for (let k = 0; k < count; k++) {
      profiles[k].values[i] = results[k].value;
      profiles[k].errors[i] = results[k].error;
    }
  }
  return profiles;
}

/** The `count` landmarks of `f` nearest to the middle of `GRID`. */
export function landmarks(f: (u: number) => number, { values, errors }: Profile, count: number): Landmark[] {
  const brackets: [kind: Landmark["kind"], from: number, to: number][] = [];
  // The last points at which the sign, and the direction, were beyond doubt.
  let [signed, level, turn, direction] = [-1, -1, -1, 0];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i] + errors[i])) continue;
    const sign = signBeyond(values[i], errors[i]);
    if (signed >= 0 && sign * values[signed] < 0) brackets.push(["zero", GRID[signed], GRID[i]]);
    if (sign !== 0) signed = i;
    if (level < 0) level = i;
    const slope = signBeyond(values[i] - values[level], errors[i] + errors[level]);
    // A poorly known point must not stay the one to compare with, or it would hide all that follows.
    if (slope === 0 && errors[i] < errors[level] / 2) level = i;
    if (slope === 0) continue;
    if (slope === -direction) brackets.push([slope > 0 ? "minimum" : "maximum", GRID[turn], GRID[i]]);
    turn = level;
    level = i;
    direction = slope;
  }
  return brackets
    .sort((a, b) => Math.abs(a[1] + a[2]) - Math.abs(b[1] + b[2]))
    .slice(0, count)
    .map(([kind, from, to]) => {
      if (kind === "zero") return { kind, u: signChange(f, from, to) };
      const tolerance = 1e-15 * (Math.abs(from) + Math.abs(to));
      return { kind, u: findMinimum(kind === "minimum" ? f : (u) => -f(u), from, to, tolerance) };
    });
}

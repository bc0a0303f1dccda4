// Where a formula jumps, bends or turns. No grid of samples finds a pulse that is short enough, so this follows the
// formula's structure: between the turning points of its argument, a function's own are crossings, which bisection finds.
import { distinct, linspace, maxAbs, rising, tabulate } from "../arrays.js";
import { findMinimum } from "../roots.js";
import { compileFormula } from "./compile.js";
import { binary, type Expression, parts } from "./expression.js";

type Compiled = (x: number) => number;

/** Functions that jump, turn or have a pole at each multiple of a spacing. */
const QUARTER = Math.PI / 2;
const SPACING: Record<string, number> = {
  sin: QUARTER,
  cos: QUARTER,
  tan: QUARTER,
  cot: QUARTER,
  sec: QUARTER,
  floor: 1,
  ceil: 1,
};
/** Functions that are not monotone on each side of 0. */
const DIPPING = ["swish", "gelu"];
/** The arguments beside 0 at which a function's domain ends. */
const EDGES: Record<string, number[]> = { asin: [-1, 1], acos: [-1, 1], atanh: [-1, 1], acosh: [1], log1p: [-1] };
/** Two monotone parts can make extrema at any distance from a turning point, so the samples crowd toward both ends. */
const NEAR_END = tabulate(90, (k) => 2 ** (-(k + 9) / 2));
const SHARES = rising([...linspace(0, 1, 33), ...NEAR_END, ...NEAR_END.map((share) => 1 - share)]);
/** A reversal below this share of the largest value is rounding. */
const ROUNDING = 1e-12;
/** Times are kept this far from a turning point, relatively, to be on one side of it. */
const MARGIN = 4 * Number.EPSILON;

/** The first and the last number that lie clearly between two turning points. */
export function interior(from: number, to: number): [first: number, last: number] {
  const [first, last] = [from + Math.max(MARGIN * Math.abs(from), 1e-100), to - MARGIN * Math.abs(to)];
  return first <= last ? [first, last] : [(from + to) / 2, (from + to) / 2];
}

/** The number at which `isPast` turns true between `from` and `to`, to the last digit. */
export function bisect(isPast: (x: number) => boolean, from: number, to: number): number {
  for (let middle = (from + to) / 2; from < middle && middle < to; middle = (from + to) / 2) {
    if (isPast(middle)) to = middle;
    else from = middle;
  }
  return to;
}

/** Where a monotone `f` passes a level. */
function crossing(f: Compiled, level: number, from: number, to: number): number[] {
  const [before, after] = [f(from) - level, f(to) - level];
  if (!(Math.sign(before) * Math.sign(after) <= 0) || before === after) return [];
  if (before === 0) return [bisect((x) => f(x) !== level, from, to)];
  return [bisect((x) => Math.sign(f(x) - level) !== Math.sign(before), from, to)];
}

/** The extrema of a smooth `f`. */
function extrema(f: Compiled, from: number, to: number): number[] {
  const samples = SHARES.map((share) => from + share * (to - from));
  const values = samples.map(f);
  const found: number[] = [];
  let [direction, best] = [0, 0];
  for (let i = 1; i < values.length; i++) {
    const change = values[i] - values[best];
    if (direction * change > 0) best = i;
    else if (Math.abs(change) > ROUNDING * maxAbs([values[i], values[best]])) {
      const sign = direction;
      if (sign) found.push(findMinimum((x) => -sign * f(x), samples[best - 1], samples[best + 1], 0));
      [direction, best] = [Math.sign(change), i];
    }
  }
  return found;
}

class TooMany extends Error {}

/**
 * The points strictly between `from` and `to` that cut a formula into smooth, monotone pieces, in order. They include
 * the middle of each smooth step. Nothing is returned if there are more than `limit`.
 *
 * @example turningPoints(readFormula("exp(-(t - 5)^2) + step(t - 8)"), "t", 0, 10, 100) // [5, 8]
 */
export function turningPoints(
  formula: Expression,
  variable: string,
  from: number,
  to: number,
  limit: number,
): number[] | undefined {
  const varies = (part: Expression): boolean =>
    parts(part).some((each) => each.kind === "name" && each.name === variable);
  const merged = (...lists: number[][]): number[] => {
    const points = rising(distinct(lists.flat())).filter((x) => x > from && x < to);
    if (points.length > limit) throw new TooMany();
    return points;
  };
  /** `points`, and what `find` finds in each piece between them. */
  const refined = (points: number[], find: (first: number, last: number) => number[]): number[] => {
    let count = 0;
    const found = [from, ...points].map((start, i) => {
      const more = find(...interior(start, points[i] ?? to));
      count += more.length;
      if (count > limit) throw new TooMany();
      return more;
    });
    return merged(points, found.flat());
  };
  const multiples = (spacing: number, one: number, other: number): number[] => {
    const [first, last] = rising([one, other]).map((value) => value / spacing);
    if (last - first > limit) throw new TooMany();
    return tabulate(Math.floor(last) - Math.ceil(first) + 1 || 0, (k) => (Math.ceil(first) + k) * spacing);
  };
  /** The turning points of an argument, and where it passes a value at which the function `name` of it has one. */
  const asArgument = (argument: Expression, name = ""): number[] => {
    const f = compileFormula(argument, variable);
    return refined(pointsOf(argument), (first, last) => {
      const levels = name in SPACING ? multiples(SPACING[name], f(first), f(last)) : [0, ...(EDGES[name] ?? [])];
      return levels.flatMap((level) => crossing(f, level, first, last));
    });
  };
  const ofParts = (node: Expression & { args: Expression[] }): number[][] => {
    const [first, ...others] = node.args;
    if (node.kind === "call") {
      if (node.name === "mod") return [asArgument(binary("/", first, others[0]), "floor")];
      const isChoice = ["max", "min", "clamp"].includes(node.name);
      return isChoice
        ? others.map((other) => asArgument(binary("-", first, other)))
        : node.args.map((argument) => asArgument(argument, node.name));
    }
    const hasPole = node.kind === "binary" && "/^".includes(node.operator);
    return node.args.map((argument) => (hasPole ? asArgument(argument) : pointsOf(argument)));
  };
  function pointsOf(node: Expression): number[] {
    if (!("args" in node && varies(node))) return [];
    const points = merged(...ofParts(node));
    const mayTurn = node.args.filter(varies).length > 1 || (node.kind === "call" && DIPPING.includes(node.name));
    const f = compileFormula(node, variable);
    return mayTurn ? refined(points, (first, last) => extrema(f, first, last)) : points;
  }
  try {
    return pointsOf(formula);
  } catch (error) {
    if (error instanceof TooMany) return undefined;
    throw error;
  }
}

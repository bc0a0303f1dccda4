import { tabulate } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { type Scope, withValues } from "./scope.js";
import type { Term } from "./term.js";

/** Where a claim is tested. */
export interface Domain {
  scope: Scope;
  seed: number;
}

const COUNT = 32;
/** How far integers lie above their lower bound: each of the small ones, then odd and even ones up to 10¹². */
const STEPS = [
  ...tabulate(16, (i) => i),
  19,
  24,
  31,
  36,
  49,
  63,
  99,
  126,
  199,
  498,
  999,
  10_000,
  99_999,
  1e6,
  1e9 - 1,
  1e12,
];
/** A sum is written out term by term, so its integers stay small. */
const STEPS_IN_SUMS = 6;

/** One number in each of `count` equal parts of (0, 1), in an order of the variable's own. */
function strata(name: string, seed: number, count: number): number[] {
  const random = createRandom([...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), seed + 1));
  const keyed = tabulate(count, (i) => [random.uniform(), (i + random.uniform()) / count]);
  return keyed.sort(([a], [b]) => a - b).map(([, u]) => u);
}

/** From 10⁻⁶ to 10⁶, and mostly near 1. */
const magnitude = (u: number): number => 10 ** (2 * u - 1 + 5 * (2 * u - 1) ** 5);

function realBetween(low: number, high: number, u: number): number | undefined {
  let value = u < 0.5 ? -magnitude(1 - 2 * u) : magnitude(2 * u - 1);
  if (Number.isFinite(high - low)) value = low + (high - low) * Math.sin((Math.PI * u) / 2) ** 2;
  else if (Number.isFinite(low)) value = low + Math.max(1, Math.abs(low) / 10) * magnitude(u);
  else if (Number.isFinite(high)) value = high - Math.max(1, Math.abs(high) / 10) * magnitude(u);
  // Few digits make a counterexample easy to try by hand.
  return [4, 6, 9, 15].map((digits) => Number(value.toPrecision(digits))).find((x) => x > low && x < high);
}

function integerBetween(low: number, high: number, step: number): number | undefined {
  if (Number.isFinite(low))
    return high < low ? undefined : step > high - low ? high - ((step % 7) % (high - low + 1)) : low + step;
  return Number.isFinite(high) ? high - step : Math.ceil(step / 2) * (step % 2 ? 1 : -1);
}

/** Seeded points for the variables of `terms`, spread over their ranges, without repeats. */
export function samples(terms: readonly Term[], { scope, seed }: Domain, count = COUNT): Point[] {
  const names = [...scope.variables.keys()].filter((name) => terms.some((term) => term.variables.has(name)));
  const steps = terms.some((term) => term.hasSum) ? STEPS.slice(0, STEPS_IN_SUMS) : STEPS;
  const orders = new Map<string, number[]>();
  const points = new Map<string, Point>();
  for (let i = 0; i < count; i++) {
    const point = new Map<string, string>();
    const pending = new Set<string>();
    const draw = (name: string): boolean => {
      if (point.has(name)) return true;
      pending.add(name);
      const { integer, bounds } = scope.variables.get(name) ?? { integer: false, bounds: [] };
      let [low, high] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
      const closed: number[] = [];
      for (const { relation, value } of bounds) {
        // With Q = R², the range that Q sets for R would go in a circle. Q then keeps its own range.
        const bound = [withValues(value, scope.values), value].find(
          (term) => ![...pending].some((other) => term.variables.has(other)),
        );
        if (!bound) continue;
        if (![...bound.variables].every(draw)) return false;
        const ball = evaluator(point, PRECISIONS[0])(bound);
        if (typeof ball === "string") return false;
        const [x, strict] = [ball.value.toNumber(), "<>".includes(relation)];
        if (">≥".includes(relation)) low = Math.max(low, integer ? (strict ? Math.floor(x) + 1 : Math.ceil(x)) : x);
        else high = Math.min(high, integer ? (strict ? Math.ceil(x) - 1 : Math.floor(x)) : x);
        if (!strict && ball.value.eq(x)) closed.push(x);
      }
      pending.delete(name);
      const order = orders.get(name) ?? strata(name, seed, count);
      orders.set(name, order);
      const end = order[i] < 1 / count ? low : order[i] > 1 - 1 / count ? high : Number.NaN;
      const real = closed.includes(end) && low <= high ? end : realBetween(low, high, order[i]);
      const value = integer ? integerBetween(low, high, steps[Math.floor(order[i] * steps.length)]) : real;
      if (value !== undefined) point.set(name, String(value));
      return value !== undefined;
    };
    if (!names.every(draw)) continue;
    const own = new Map(names.map((name) => [name, point.get(name) as string]));
    points.set([...own.values()].join(), own);
  }
  // The plainest points come first, to be the counterexample. K = 1 is a special case, and so less telling.
  const oddness = (point: Point): number =>
    [...point].reduce(
      (total, [name, x]) => total + Math.abs(Math.log(Math.abs(Number(x)) / (name === "K" ? 2 : 1) || 1)),
      0,
    );
  return [...points.values()].sort((a, b) => oddness(a) - oddness(b));
}

export function describePoint(point: Point): string {
  return [...point].map(([name, value]) => `${name} = ${value}`).join(", ");
}

import { tabulate } from "../../lib/arrays.js";
import { createRandom } from "../../lib/random.js";
import { signOf, toNumber } from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { spend } from "./limits.js";
import { type Range, type Scope, withValues } from "./scope.js";
import { apply, mentions, subterms, type Term, variable } from "./term.js";

/** Where a claim is tested. */
export interface Domain {
  scope: Scope;
  seed: number;
}

interface Interval {
  low: number;
  high: number;
  /** The ends that belong to it. */
  closed: number[];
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
/** A sum is written out term by term, so its integers stay small, and in a nested sum smaller still. */
const STEPS_IN_SUMS = [STEPS, [...tabulate(12, (i) => i), 15, 24, 39, 100], [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 9]];
/** How often to draw again, when a covariance matrix rules out most points. */
const DRAWS = 30;

/** One number in each of `count` equal parts of (0, 1), in an order of the variable's own. */
function strata(name: string, seed: number, count: number): number[] {
  const random = createRandom([...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), seed + 1));
  const keyed = tabulate(count, (i) => [random.uniform(), (i + random.uniform()) / count]);
  return keyed.sort(([a], [b]) => a - b).map(([, u]) => u);
}

/** From 10⁻⁶ to 10⁶, and mostly near 1. For a multiple integral, which is costly and has few points, from 0.1 to 10. */
const widely = (u: number): number => 10 ** (2 * u - 1 + 5 * (2 * u - 1) ** 5);
const moderately = (u: number): number => 10 ** (2 * u - 1);

/** The value for `u`. The first and last of `count` strata give the ends themselves, where these are allowed. */
function realIn(
  { low, high, closed }: Interval,
  u: number,
  count: number,
  magnitude: typeof widely,
): number | undefined {
  const end = u < 1 / count ? low : u > 1 - 1 / count ? high : Number.NaN;
  if (closed.includes(end) && low <= high) return end;
  let value = u < 0.5 ? -magnitude(1 - 2 * u) : magnitude(2 * u - 1);
  if (Number.isFinite(high - low)) value = low + (high - low) * Math.sin((Math.PI * u) / 2) ** 2;
  else if (Number.isFinite(low)) value = low + Math.max(1, Math.abs(low) / 10) * magnitude(u);
  else if (Number.isFinite(high)) value = high - Math.max(1, Math.abs(high) / 10) * magnitude(u);
  // Few digits make a counterexample easy to try by hand.
  return [4, 6, 9, 15].map((digits) => Number(value.toPrecision(digits))).find((x) => x > low && x < high);
}

function integerIn({ low, high }: Interval, step: number): number | undefined {
  if (high < low) return undefined;
  if (Number.isFinite(low)) return step <= high - low ? low + step : high - (step % Math.min(7, high - low + 1));
  return Number.isFinite(high) ? high - step : Math.ceil(step / 2) * (step % 2 ? 1 : -1);
}

/** The interval that `bounds` leave, where they have values. */
function intervalOf({ integer, bounds }: Range, point: Point): Interval | undefined {
  const interval: Interval = { low: Number.NEGATIVE_INFINITY, high: Number.POSITIVE_INFINITY, closed: [] };
  for (const { relation, value } of bounds) {
    const ball = evaluator(point, PRECISIONS[0])(value);
    if (typeof ball === "string") return undefined;
    const [x, strict] = [toNumber(ball), "<>".includes(relation)];
    const [above, below] = strict ? [Math.floor(x) + 1, Math.ceil(x) - 1] : [Math.ceil(x), Math.floor(x)];
    if (">≥".includes(relation)) interval.low = Math.max(interval.low, integer ? above : x);
    else interval.high = Math.min(interval.high, integer ? below : x);
    if (!strict) interval.closed.push(x);
  }
  return interval;
}

/** The ranges of `names` and of the variables in their bounds, each after those that it depends on. */
export function rangesInOrder(names: readonly string[], scope: Scope): Map<string, Range> {
  const ranges = new Map<string, Range>();
  const pending = new Set<string>();
  const visit = (name: string): void => {
    if (ranges.has(name)) return;
    pending.add(name);
    const { integer, bounds } = scope.variables.get(name) ?? { integer: false, bounds: [] };
    const usable = bounds.flatMap(({ relation, value }) => {
      // With Q = R², the range that Q sets for R would go in a circle. Q then keeps its own range.
      const bound = [withValues(value, scope.values), value].find((term) => !mentions(term, pending));
      for (const other of bound?.variables ?? []) visit(other);
      return bound ? [{ relation, value: bound }] : [];
    });
    pending.delete(name);
    ranges.set(name, { integer, bounds: usable });
  };
  for (const name of names) visit(name);
  return ranges;
}

/** Whether `point`, which has a value for each of the `ranges`, certainly lies in them. */
export function isInRanges(point: Point, ranges: ReadonlyMap<string, Range>): boolean {
  const evaluate = evaluator(point, PRECISIONS[2]);
  return [...ranges].every(([name, { bounds }]) =>
    bounds.every(({ relation, value }) => {
      const excess = evaluate(apply("-", variable(name), value));
      if (typeof excess === "string") return false;
      return signOf(excess) === (">≥".includes(relation) ? 1 : -1) || (signOf(excess) === 0 && "≤≥".includes(relation));
    }),
  );
}

export const variablesOf = (terms: readonly Term[], scope: Scope): string[] =>
  [...scope.variables.keys()].filter((name) => terms.some((term) => term.variables.has(name)));

export const restricted = (point: Point, names: readonly string[]): Point =>
  new Map(names.map((name) => [name, point.get(name) as string]));

/** Without repeats, and the plainest first, to be the counterexample. K = 1 is a special case, and so less telling. */
export function plainestFirst(points: readonly Point[]): Point[] {
  const oddness = (point: Point): number =>
    [...point].reduce(
      (total, [name, x]) =>
        total + Math.abs(Math.log(Math.abs(Number(x)) / (name === "K" ? 2 : 1) || 1)) + Math.max(0, x.length - 7),
      0,
    );
  const different = new Map(points.map((point) => [[...point.values()].join(), point]));
  return [...different.values()].sort((a, b) => oddness(a) - oddness(b));
}

function draw(terms: readonly Term[], ranges: ReadonlyMap<string, Range>, seed: number, count: number): Point[] {
  const steps = STEPS_IN_SUMS[Math.min(2, Math.max(...terms.map(({ sums }) => sums)))];
  const magnitude = terms.some(({ integrals }) => integrals > 1) ? moderately : widely;
  const drawn = tabulate(count, () => new Map<string, string>());
  const lost = new Set<Point>();
  for (const [name, range] of ranges) {
    spend(3 * count);
    for (const [i, u] of strata(name, seed, count).entries()) {
      const interval = lost.has(drawn[i]) ? undefined : intervalOf(range, drawn[i]);
      const step = steps[Math.floor(u * steps.length)];
      const value = interval && (range.integer ? integerIn(interval, step) : realIn(interval, u, count, magnitude));
      if (value === undefined) lost.add(drawn[i]);
      else drawn[i].set(name, String(value));
    }
  }
  return drawn.filter((point) => !lost.has(point) && isInRanges(point, ranges));
}

/** Seeded points for the variables of `terms` and of their bounds, spread over the ranges. */
export function fullSamples(terms: readonly Term[], { scope, seed }: Domain, count = COUNT): Point[] {
  const ranges = rangesInOrder(variablesOf(terms, scope), scope);
  const pivots = subterms(terms)
    .flatMap(({ operation, args }) => (operation === "given" ? args[0] : []))
    .filter(({ variables }) => [...variables].every((name) => ranges.has(name)));
  const isCovariance = (point: Point): boolean =>
    pivots.map(evaluator(point, PRECISIONS[0])).every((pivot) => typeof pivot !== "string" && signOf(pivot) >= 0);
  const points: Point[] = [];
  for (let i = 0; i < (pivots.length > 0 ? DRAWS : 1) && points.length < count; i++) {
    points.push(...draw(terms, ranges, seed + 7919 * i, count).filter(isCovariance));
  }
  return plainestFirst(points.slice(0, count));
}

/** Seeded points for the variables of `terms`. */
export function samples(terms: readonly Term[], domain: Domain, count = COUNT): Point[] {
  const names = variablesOf(terms, domain.scope);
  return plainestFirst(fullSamples(terms, domain, count).map((point) => restricted(point, names)));
}

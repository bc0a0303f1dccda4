// The ends of a range, where a claim may fail further out than a double reaches.
import { arithmetic, type Ball, exactly, isExactZero, signOf, toDecimal, ZERO } from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { type Domain, fullSamples, isInRanges, rangesInOrder, variablesOf } from "./samples.js";
import type { Term } from "./term.js";

/** Points at which one variable comes ever closer to an end of its range, or to zero. */
export interface Path {
  name: string;
  isEndless: boolean;
  points: Point[];
}

/** An end is approached to within 10⁻ⁿ, or out to 10ⁿ. Zero and infinity need no digits for that, and get more steps. */
const STEPS = [12n, 48n, 192n];
const LEAPS = [10n ** 6n, 10n ** 20n];
const DIGITS = PRECISIONS[2];
const STARTS = 3;

export function pathsToEnds(terms: readonly Term[], domain: Domain): Path[] {
  const ranges = rangesInOrder(variablesOf(terms, domain.scope), domain.scope);
  const { add } = arithmetic(DIGITS);
  const towards = (end: Ball, side: number): Ball[] =>
    [...STEPS, ...(isExactZero(end) ? LEAPS : [])].map((n) => add(end, exactly(side, -n)));
  const pathsFrom = (start: Point): Path[] =>
    [...ranges].flatMap(([name, { integer, bounds }]) => {
      const path = (values: Ball[], isEndless: boolean): Path => {
        return { name, isEndless, points: values.map((x) => new Map(start).set(name, toDecimal(x, DIGITS - 20))) };
      };
      const ends = integer ? [] : [ZERO, ...bounds.map(({ value }) => value).map(evaluator(start, DIGITS))];
      return [-1, 1].flatMap((side) => [
        path(
          [...STEPS, ...LEAPS].map((n) => exactly(side, n)),
          true,
        ),
        ...ends.flatMap((end) => (typeof end === "string" ? [] : path(towards(end, side), false))),
      ]);
    });
  return fullSamples(terms, domain, STARTS)
    .slice(0, ranges.size > 1 ? STARTS : 1)
    .flatMap(pathsFrom)
    .map((path) => ({ ...path, points: path.points.filter((point) => isInRanges(point, ranges)) }))
    .filter(({ points }) => points.length >= STEPS.length);
}

/** Whether `margin` falls along the path without slowing down, so that it may still reach zero, as 9 − ln ln ln K does. */
export function keepsFalling(margin: Term, { points }: Path): boolean {
  const [a, b, c] = points.slice(0, STEPS.length).map((point) => evaluator(point, DIGITS)(margin));
  if (typeof a === "string" || typeof b === "string" || typeof c === "string") return false;
  const { add, subtract } = arithmetic(DIGITS);
  const [early, late] = [subtract(a, b), subtract(b, c)];
  return signOf(late) > 0 && signOf(subtract(add(late, late), early)) > 0;
}

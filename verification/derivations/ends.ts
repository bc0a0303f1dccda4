// The ends of a range, where an inequality may fail further out than a double reaches.
import { arithmetic, type Ball, exactly, isExactZero, signOf, toDecimal, ZERO } from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { type Domain, fullSamples, isInRanges, rangesInOrder, variablesOf } from "./samples.js";
import type { Term } from "./term.js";

/** An end is approached to within 10⁻ⁿ, or out to 10ⁿ. Zero and infinity need no digits for that, and get more steps. */
const STEPS = [12n, 48n, 192n];
const LEAPS = [10n ** 6n, 10n ** 20n];
const DIGITS = PRECISIONS[2];
const STARTS = 3;

/** For each end of each variable's range, the points on the way there. */
export function pathsToEnds(terms: readonly Term[], domain: Domain): Point[][] {
  const ranges = rangesInOrder(variablesOf(terms, domain.scope), domain.scope);
  const { add } = arithmetic(DIGITS);
  return fullSamples(terms, domain, STARTS)
    .slice(0, ranges.size > 1 ? STARTS : 1)
    .flatMap((start) =>
      [...ranges].flatMap(([name, { integer, bounds }]) => {
        const ends = integer ? [] : bounds.map(({ value }) => value).map(evaluator(start, DIGITS));
        const near = (end: Ball, side: number): Ball[] =>
          [...STEPS, ...(isExactZero(end) ? LEAPS : [])].map((n) => add(end, exactly(side, -n)));
        const paths = [-1, 1].flatMap((side) => [
          [...STEPS, ...LEAPS].map((n) => exactly(side, n)),
          ...[...ends, ...(integer ? [] : [ZERO])].flatMap((end) => (typeof end === "string" ? [] : [near(end, side)])),
        ]);
        return paths
          .map((path) => path.map((x): Point => new Map(start).set(name, toDecimal(x, DIGITS - 20))))
          .filter((path) => isInRanges(path[0], ranges) && isInRanges(path[2], ranges));
      }),
    );
}

/** Whether `margin` falls along the path without slowing down, so that it may still reach zero, as 9 − ln ln ln K does. */
export function keepsFalling(margin: Term, path: readonly Point[]): boolean {
  const [a, b, c] = path.slice(0, STEPS.length).map((point) => evaluator(point, DIGITS)(margin));
  if (typeof a === "string" || typeof b === "string" || typeof c === "string") return false;
  const { add, subtract } = arithmetic(DIGITS);
  const [early, late] = [subtract(a, b), subtract(b, c)];
  return signOf(late) > 0 && signOf(subtract(add(late, late), early)) > 0;
}

// One quantity, followed ever further along an approach.
import { lastOf } from "../../lib/arrays.js";
import { accuracyOf, arithmetic, type Ball, decades, isExactZero, maybeZero, ONE, sizeOf, upperSize } from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import type { Verdict } from "./result.js";
import type { Term } from "./term.js";

export type Goal = "vanish" | "stay bounded";

export const FAR = "#far";
/** The approach is followed to 10ⁿ, or to within 10⁻ⁿ, with n these multiples of a unit. */
const RUNGS = [1, 2, 4, 8, 16];
/** The unit is at least this, and twice the decades of any number in the claim, which could hold off the limit so long. */
export const LEAST_UNIT = 12;
export const GREATEST_UNIT = 200;
/** The last rungs are for what converges like a power of a logarithm. */
const LEAPS = [1e6, 1e10, 1e14];
/** The digits to which an integral or a long sum must settle. */
export const NUMERICAL_DIGITS = 9;

/** The value to `wanted` digits, or else the tightest ball that there is. `offset` tells K from K + 1. */
export function valueAt(root: Term, point: Point, rung: number, offset = 0, wanted = 20): Ball | undefined {
  const isLeap = rung >= LEAPS[0];
  const far = new Map(point).set(FAR, isLeap ? `1e${BigInt(rung)}` : String(10n ** BigInt(rung) + BigInt(offset)));
  let best: Ball | undefined;
  for (const digits of isLeap
    ? PRECISIONS.slice(0, 1)
    : PRECISIONS.filter((digits) => digits > Math.min(rung + 20, 900))) {
    const evaluate = evaluator(far, digits);
    const ball = evaluate(root);
    if (typeof ball !== "string") best = ball;
    else if (ball !== "unresolved") return undefined;
    if (best && (isExactZero(best) || accuracyOf(best) > wanted)) break;
    if (root.integrals > 0 || evaluate.reached < digits) break;
  }
  return best;
}

/** Whether 1/value grows by equal steps for equal factors of distance, as it does for c/(ln K + d). */
function fallsLikeLogarithm(values: Ball[], digits: number): boolean {
  const { divide, subtract, add } = arithmetic(PRECISIONS[2]);
  const [a, b, c] = values.map((value) => divide(ONE, value));
  const [early, late] = [subtract(b, a), subtract(c, b)];
  return !maybeZero(late) && decades(c, b) > 0.1 && decades(subtract(late, add(early, early)), late) < -digits;
}

/** What three values show, each twice as many decades along as the one before. */
function trend(goal: Goal, values: Ball[], unit: number, isNumerical: boolean): Verdict | undefined {
  const [a, b, c] = values;
  const isTiny = upperSize(c) < -2 * unit;
  const floor = isNumerical ? Math.max(-unit, -NUMERICAL_DIGITS) : -unit;
  if (
    maybeZero(c) &&
    upperSize(c) < (isNumerical ? floor : 2 * floor) &&
    upperSize(b) < floor &&
    (!maybeZero(b) || upperSize(a) < floor / 4)
  )
    return "verified";
  if (values.some(maybeZero)) return undefined;
  const [early, late] = [decades(a, b), decades(b, c)];
  // A power falls twice as many decades on the next rung; a constant that lies in wait would slow it down.
  if (isTiny && early > 0 && late > 5 && late > 1.8 * early) return "verified";
  const digits = isNumerical ? NUMERICAL_DIGITS : unit;
  if (fallsLikeLogarithm(values, digits)) return "verified";
  const { subtract } = arithmetic(PRECISIONS[2]);
  if (decades(subtract(c, b), c) > -(isNumerical ? 1 : 1.5) * digits || decades(subtract(b, a), b) > -digits / 2)
    return undefined;
  return goal === "vanish" ? "failed" : "verified";
}

/** What the values at the `LEAPS` show. There a sine is only known to lie between −1 and 1. */
function distantTrend(goal: Goal, [a, b, c]: (Ball | undefined)[]): Verdict | undefined {
  if (!a || !b || !c) return undefined;
  const [early, late] = [upperSize(a) - upperSize(b), upperSize(b) - upperSize(c)];
  if (late > 0.5 && late > early - 1e-3 && upperSize(c) < -3) return "verified";
  if (goal === "stay bounded" && (late > 0 || (late === 0 && early === 0))) return "verified";
  if ([a, b, c].some(maybeZero)) return undefined;
  return (goal === "vanish" ? late <= 1e-7 && early <= 1e-3 : late < -0.05 && early < -0.05) ? "failed" : undefined;
}

/** Whether a quantity that has settled at `last` is larger again far beyond. Under a logarithm, even 1000 takes that long to act. */
function turnsLater(quantity: Term, goal: Goal, point: Point, last: Ball): boolean {
  const ceiling = goal === "vanish" ? Math.max(upperSize(last), -LEAST_UNIT) : Math.max(upperSize(last), 0) + 0.5;
  return [...LEAPS, 1e100].some((rung) => {
    const value = valueAt(quantity, point, rung);
    return !!value && !maybeZero(value) && sizeOf(value) > ceiling;
  });
}

export interface Followed {
  verdict: Verdict;
  last?: Ball;
  settles?: boolean;
}

/** Whether `quantity`, a function of `FAR`, reaches its goal. */
export function follow(quantity: Term, goal: Goal, point: Point, unit: number): Followed {
  const values: Ball[] = [];
  const isNumerical = quantity.sums + quantity.integrals > 0;
  for (const [i, multiple] of RUNGS.entries()) {
    const value = valueAt(quantity, point, multiple * unit, i, i < 2 ? unit + 8 : 2 * unit);
    if (values.length > 0 && !(value && (!maybeZero(value) || upperSize(value) < 9))) break;
    if (value) values.push(value);
    const verdict = values.length >= 3 && trend(goal, values.slice(-3), unit, isNumerical);
    if (verdict === "verified" && !isNumerical && turnsLater(quantity, goal, point, lastOf(values)))
      return { verdict: "undecided", last: value };
    if (verdict) return { verdict, last: value, settles: true };
  }
  const [last, known] = [values.at(-1), values.filter((value) => !maybeZero(value))];
  const [a, b, c] = known.slice(-3);
  const isGrowing =
    c && decades(c, b) > 3 && decades(c, b) > 1.8 * decades(b, a) && decades(b, a) > 0 && sizeOf(c) > unit;
  if (isGrowing) return { verdict: "failed", last };
  if (isNumerical) return { verdict: "undecided", last };
  const distant = distantTrend(
    goal,
    LEAPS.map((rung) => valueAt(quantity, point, rung)),
  );
  // Where cancellation rules out the leaps, a quantity that never gets smaller does not vanish.
  const neverFalls = known.length >= 4 && known.slice(1).every((value, i) => decades(value, known[i]) > 0.1);
  return { verdict: distant ?? (neverFalls ? "failed" : "undecided"), last };
}

// Limits, leading orders and error terms. Each says that some quantity vanishes, or stays bounded, along an approach.

import { cached } from "../../lib/cache.js";
import {
  accuracyOf,
  arithmetic,
  type Ball,
  decades,
  isExactZero,
  maybeZero,
  ONE,
  sizeOf,
  upperSize,
  ZERO,
} from "./ball.js";
import { DIGITS, digitsToShow, NO_POINTS, rangeOf, residualOf, showValue } from "./compare.js";
import { evaluator, type Point, PRECISIONS, scaleOf } from "./evaluate.js";
import { distancesOf, finestOrder } from "./orders.js";
import type { Counterexample, Outcome, Verdict } from "./result.js";
import { type Domain, restricted, samples } from "./samples.js";
import { specialPoints } from "./special-points.js";
import { exposeTails } from "./tails.js";
import { apply, constant, over, substitute, type Term, variable } from "./term.js";

/** The value that each variable tends to, or the sign of its infinity. */
export type Approach = ReadonlyMap<string, Term | 1 | -1>;

export interface Asymptotic {
  left: Term;
  /** A term, or the sign of an infinity. */
  right: Term | 1 | -1;
  quantity: Term;
  goal: "vanish" | "stay bounded";
  /** The quantity in words. */
  name: string;
  /** Whether the quantity is measured against the right side. */
  isRelative?: boolean;
  /** Of an expansion: the side whose orders are claimed, and the topic's names in it. */
  expansion?: { side: Term; named: ReadonlySet<Term> };
}

const FAR = "#far";
/** The approach is followed to 10ⁿ, or to within 10⁻ⁿ, with n these multiples of a unit. */
const RUNGS = [1, 2, 4, 8, 16];
/** The unit is at least this, and twice the decades of any number in the claim, which could hold off the limit so long. */
const LEAST_UNIT = 12;
const GREATEST_UNIT = 200;
/** The last rungs are for what converges like a power of a logarithm. */
const LEAPS = [1e6, 1e10, 1e14];
/** The digits to which an integral or a long sum must settle. */
const NUMERICAL_DIGITS = 9;
const POINTS = 8;

/**
 * `root` on the way to the limit. A finite one is approached from the sampled value, and so from both sides. Real
 * variables keep clear of the integers, and no two variables go to infinity in step. A `leader` goes twice as many decades.
 */
export function along(
  root: Term,
  approach: Approach,
  { scope }: Domain,
  distance: Term = variable(FAR),
  leader?: string,
): Term {
  const paths = [...approach].map(([name, target], i): [string, Term] => {
    const far = name === leader ? apply("*", distance, distance) : distance;
    const pace = scope.variables.get(name)?.integer ? constant(2 * i + 1) : apply("ln", constant(3 + 8 * i));
    if (typeof target === "number") return [name, apply("*", apply("*", constant(target), pace), far)];
    const step = apply("/", apply("-", variable(name), target), apply("*", apply("ln", constant(3)), far));
    return [name, apply("+", target, step)];
  });
  return substitute(root, new Map(paths));
}

/** The value to `wanted` digits, or else the tightest ball that there is. `offset` tells K from K + 1. */
function valueAt(root: Term, point: Point, rung: number, offset = 0, wanted = 20): Ball | undefined {
  const isLeap = rung >= LEAPS[0];
  const far = new Map(point).set(FAR, isLeap ? `1e${rung}` : String(10n ** BigInt(rung) + BigInt(offset)));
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
function trend(goal: Asymptotic["goal"], values: Ball[], unit: number, isNumerical: boolean): Verdict | undefined {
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
  if (isTiny && late > 5 && late > 1.8 * early) return "verified";
  const digits = isNumerical ? NUMERICAL_DIGITS : unit;
  if (fallsLikeLogarithm(values, digits)) return "verified";
  const { subtract } = arithmetic(PRECISIONS[2]);
  if (decades(subtract(c, b), c) > -(isNumerical ? 1 : 1.5) * digits || decades(subtract(b, a), b) > -digits / 2)
    return undefined;
  return goal === "vanish" ? "failed" : "verified";
}

/** What the values at the `LEAPS` show. There a sine is only known to lie between −1 and 1. */
function distantTrend(goal: Asymptotic["goal"], [a, b, c]: (Ball | undefined)[]): Verdict | undefined {
  if (!a || !b || !c) return undefined;
  const [early, late] = [upperSize(a) - upperSize(b), upperSize(b) - upperSize(c)];
  if (late > 0.5 && late > early - 1e-3 && upperSize(c) < -3) return "verified";
  if (goal === "stay bounded" && (late > 0 || (late === 0 && early === 0))) return "verified";
  if ([a, b, c].some(maybeZero)) return undefined;
  return (goal === "vanish" ? late <= 1e-7 && early <= 1e-3 : late < -0.05 && early < -0.05) ? "failed" : undefined;
}

interface Followed {
  verdict: Verdict;
  last?: Ball;
  settles?: boolean;
}

function follow(quantity: Term, goal: Asymptotic["goal"], point: Point, unit: number): Followed {
  const values: Ball[] = [];
  const isNumerical = quantity.sums + quantity.integrals > 0;
  for (const [i, multiple] of RUNGS.entries()) {
    const value = valueAt(quantity, point, multiple * unit, i, i < 2 ? unit + 8 : 2 * unit);
    if (values.length > 0 && !(value && (!maybeZero(value) || upperSize(value) < 9))) break;
    if (value) values.push(value);
    const verdict = values.length >= 3 && trend(goal, values.slice(-3), unit, isNumerical);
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

/** The two sides some way along the approach. */
function counterexampleOf(
  { left, right }: Asymptotic,
  path: (root: Term) => Term,
  names: string[],
  point: Point,
  rung: number,
): Counterexample {
  const value = (root: Term): Ball | "unresolved" => valueAt(path(root), point, rung, 0, 100) ?? "unresolved";
  const moving = names.map((name) => [name, showValue(value(variable(name)), rung + 10)]);
  const at = Object.fromEntries([...point, ...moving]);
  if (typeof right === "number") return { at, left: showValue(value(left)), right: right < 0 ? "-∞" : "∞" };
  const gap = value(apply("/", apply("-", left, right), right));
  const digits = gap === "unresolved" || maybeZero(gap) ? 10 : digitsToShow(sizeOf(gap));
  return { at, left: showValue(value(left), digits), right: showValue(value(right), digits) };
}

function judgeAlong(claim: Asymptotic, approach: Approach, domain: Domain, leader?: string): Outcome {
  const { name, goal, expansion } = claim;
  const path = (root: Term): Term => along(root, approach, domain, undefined, leader);
  const quantity = path(claim.quantity);
  const names = [...approach.keys()].filter((each) => claim.quantity.variables.has(each));
  const sides = [claim.left, claim.quantity];
  const isNumerical = quantity.sums + quantity.integrals > 0;
  const method = `${name} must ${goal} along the approach`;

  const decideAt = (point: Point): Followed & { unit: number; beyond?: boolean } => {
    const fixed = new Map([...point].filter(([each]) => !approach.has(each)));
    const unit = Math.max(LEAST_UNIT, Math.ceil(2 * scaleOf(sides, fixed)));
    if (unit > GREATEST_UNIT) return { verdict: "undecided", unit };
    const distant = cached(
      Number.POSITIVE_INFINITY,
      (part: Term) => valueAt(path(part), point, 3 * unit, 0, 3) ?? ZERO,
    );
    const exposed = (root: Term): Term => exposeTails(root, approach, distant);
    const against = (order: Term): Followed => {
      const followed = follow(path(exposed(over(claim.quantity, order))), goal, point, unit);
      // A number in the claim may make a difference that lies below the digits of an integral.
      const isBlind = followed.verdict === "verified" && isNumerical && scaleOf(sides, fixed) > NUMERICAL_DIGITS - 3;
      return isBlind ? { verdict: "undecided" } : followed;
    };
    if (!expansion) return { ...against(constant(1)), unit };
    const farValue = (part: Term): Ball => distant(exposed(part));
    const gauge = { distances: distancesOf(approach), farValue, named: expansion.named };
    const [written, multiplied] = [false, true].map((each) => finestOrder(expansion.side, gauge, each));
    const strictly = against(multiplied);
    if (strictly.verdict === "verified" || written === multiplied) return { ...strictly, unit };
    const loosely = against(written);
    return loosely.verdict === "verified"
      ? { ...strictly, verdict: "undecided", unit, beyond: true }
      : { ...loosely, unit };
  };

  const sampled = samples([quantity], domain, POINTS);
  const decided: Point[] = [];
  let doubt = sampled.length > 0 ? "" : NO_POINTS;
  let gap = Number.NEGATIVE_INFINITY;
  const points = function* (): Generator<Point> {
    yield* sampled;
    if (doubt) return;
    // Where a coefficient on the right vanishes, so does the order that the claim is about.
    const right = claim.isRelative && typeof claim.right !== "number" ? [claim.right] : [];
    for (const special of specialPoints(claim.quantity, right, approach, domain))
      yield new Map([...sampled[0], ...special]);
  };
  for (const point of points()) {
    const { verdict, last, settles, unit, beyond } = decideAt(point);
    if (verdict === "failed" && last) {
      return {
        ...{ verdict, method, points: decided.length + 1, residual: settles ? residualOf(sizeOf(last)) : null },
        counterexample: counterexampleOf(claim, path, names, point, unit),
        hints: [settles ? `Instead, ${name} tends to ${showValue(last)}.` : `Instead, ${name} grows or levels off.`],
      };
    }
    if (verdict === "verified") {
      decided.push(point);
      if (last) gap = Math.max(gap, upperSize(last));
    } else if (beyond)
      doubt =
        "The terms as written are right, but multiplied out they give a higher order that is not. Say which order is meant with O(…).";
    // A sample too extreme to follow is left out, and so is a special point at which the claim has no meaning.
    else if (last) doubt ||= `There is no clear trend: ${name} was last ${showValue(last, 3)}.`;
    if (doubt && decided.length === 0 && !beyond && point === sampled[1]) break;
  }
  if (decided.length <= sampled.length / 2) doubt ||= "A side has no value there, or too few digits.";
  if (doubt) return { verdict: "undecided", method, points: decided.length, residual: null, hints: [doubt] };
  const residual = goal === "vanish" ? residualOf(gap) : null;
  const others = [...decided[0].keys()].filter((each) => !approach.has(each));
  const digits = isNumerical && gap > -DIGITS && goal === "vanish" && { digits: NUMERICAL_DIGITS };
  return {
    verdict: "verified",
    method,
    points: decided.length,
    residual,
    ...digits,
    ...rangeOf(decided.map((point) => restricted(point, others))),
    hints: [],
  };
}

/** A limit in several variables must also hold along parabolas. An expansion takes them all to be of one order. */
export function judgeAsymptotic(claim: Asymptotic, approach: Approach, domain: Domain): Outcome {
  const straight = judgeAlong(claim, approach, domain);
  if (straight.verdict !== "verified" || approach.size === 1 || claim.expansion) return straight;
  const curved = [...approach.keys()].map((leader) => judgeAlong(claim, approach, domain, leader));
  return curved.find(({ verdict }) => verdict !== "verified") ?? straight;
}

export function sameLimit(left: Term, right: Term): Asymptotic {
  return { left, right, quantity: apply("-", left, right), goal: "vanish", name: "left − right" };
}

export function sameLeadingOrder(left: Term, right: Term): Asymptotic {
  return {
    left,
    right,
    quantity: apply("/", apply("-", left, right), right),
    goal: "vanish",
    name: "left/right − 1",
    isRelative: true,
  };
}

/** An expansion claims each order written in it, so what it leaves out must be small against the finest. */
export function sameOrders(left: Term, right: Term, expansion: Asymptotic["expansion"]): Asymptotic {
  return { ...sameLimit(left, right), expansion, isRelative: true, name: "(left − right)/(the finest order written)" };
}

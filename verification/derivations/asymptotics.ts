// Limits, leading orders and error terms. Each says that some quantity vanishes, or stays bounded, along an approach.

import { cached } from "../../lib/cache.js";
import { pulse } from "../../lib/pulse.js";
import { type Ball, maybeZero, sizeOf, upperSize, ZERO } from "./ball.js";
import { DIGITS, digitsToShow, NO_POINTS, rangeOf, residualOf, showValue } from "./compare.js";
import { kinkOf, primitiveParts, writtenOut } from "./derived.js";
import { type Point, scaleOf } from "./evaluate.js";
import { distancesOf, finestOrder } from "./orders.js";
import { coefficients } from "./polynomial.js";
import type { Counterexample, Outcome } from "./result.js";
import { type Domain, restricted, samples } from "./samples.js";
import { specialPoints } from "./special-points.js";
import { exposeTails } from "./tails.js";
import { apply, constant, over, substitute, type Term, variable } from "./term.js";
import {
  FAR,
  type Followed,
  follow,
  type Goal,
  GREATEST_UNIT,
  LEAST_UNIT,
  NUMERICAL_DIGITS,
  valueAt,
} from "./trend.js";

/** The value that each variable tends to, or the sign of its infinity. */
export type Approach = ReadonlyMap<string, Term | 1 | -1>;

export interface Asymptotic {
  left: Term;
  /** A term, or the sign of an infinity. */
  right: Term | 1 | -1;
  quantity: Term;
  goal: Goal;
  /** The quantity in words. */
  name: string;
  /** Whether the quantity is measured against the right side. */
  isRelative?: boolean;
  /** Of an expansion: the side whose orders are claimed, and the topic's names in it. */
  expansion?: { side: Term; named: ReadonlySet<Term> };
}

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

/** How an approach is followed: with one variable as the `leader`, or `slowly`, so that exp(−x) falls only like a power. */
interface Route {
  leader?: string;
  slowly?: boolean;
}

function judgeAlong(claim: Asymptotic, approach: Approach, domain: Domain, { leader, slowly }: Route = {}): Outcome {
  const { name, goal, expansion } = claim;
  const distance = slowly ? apply("ln", variable(FAR)) : variable(FAR);
  const path = (root: Term): Term => along(root, approach, domain, distance, leader);
  const quantity = path(claim.quantity);
  const names = [...approach.keys()].filter((each) => claim.quantity.variables.has(each));
  const sides = [claim.left, claim.quantity];
  const isNumerical = quantity.sums + quantity.integrals > 0;
  const method = `${name} must ${goal} along the approach`;

  const decideAt = (point: Point): Followed & { unit: number; beyond?: boolean } => {
    const fixed = new Map([...point].filter(([each]) => !approach.has(each)));
    const scale = scaleOf(sides, fixed);
    const unit = Math.max(LEAST_UNIT, Math.ceil(2 * (slowly ? 10 ** scale : scale)));
    if (unit > GREATEST_UNIT) return { verdict: "undecided", unit };
    const distant = cached(
      Number.POSITIVE_INFINITY,
      (part: Term) => valueAt(path(part), point, 3 * unit, 0, 3) ?? ZERO,
    );
    const exposed = (root: Term): Term => exposeTails(root, approach, distant);
    const against = (order: Term): Followed => {
      const followed = follow(path(exposed(over(claim.quantity, order))), goal, point, unit);
      // A number in the claim may make a difference that lies below the digits of an integral.
      const isBlind = followed.verdict === "verified" && isNumerical && scale > NUMERICAL_DIGITS - 3;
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
    pulse();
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

/**
 * Whether one real variable x goes to infinity, and the claim is made of exp(cx), powers and logarithms. Only a number
 * in it can then hold off the limit, whereas step(ln x − 9) or exp(−(50/ln x)³) would wake beyond the slow route.
 */
function isExponential({ quantity }: Asymptotic, approach: Approach, { scope }: Domain): boolean {
  const [[name, target], ...others] = approach;
  if (others.length > 0 || typeof target !== "number" || scope.variables.get(name)?.integer) return false;
  const moving = primitiveParts([quantity]).filter(({ variables }) => variables.has(name));
  const isDecay = ({ operation, args }: Term): boolean =>
    ["exp", "tanh"].includes(operation) && coefficients(args[0], name)?.length === 2;
  const isTame = (part: Term): boolean =>
    ["variable", "+", "-", "*", "/", "negate", "ln"].includes(part.operation) ||
    (part.operation === "^" && !part.args[1].variables.has(name)) ||
    (!kinkOf(part) && writtenOut(part) !== undefined);
  return moving.some(isDecay) && moving.every((part) => isDecay(part) || isTame(part));
}

/** A limit in several variables must also hold along parabolas. An expansion takes them all to be of one order. */
export function judgeAsymptotic(claim: Asymptotic, approach: Approach, domain: Domain): Outcome {
  const straight = judgeAlong(claim, approach, domain);
  if (straight.verdict === "undecided" && isExponential(claim, approach, domain)) {
    // Beside x, a term exp(−x) soon lies beyond all digits.
    const slow = judgeAlong(claim, approach, domain, { slowly: true });
    return slow.verdict === "undecided" ? straight : slow;
  }
  if (straight.verdict !== "verified" || approach.size === 1 || claim.expansion) return straight;
  const curved = [...approach.keys()].map((leader) => judgeAlong(claim, approach, domain, { leader }));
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

// The orders that an expansion writes. An order is written if some term of the formula changes the value by that much,
// wherever the term stands: in a bracket, a numerator, a denominator or an argument.

import { distinct, tabulate } from "../../lib/arrays.js";
import { type Ball, decades, maybeZero } from "./ball.js";
import { differentiate } from "./derivative.js";
import { integerIn } from "./elementary.js";
import {
  apply,
  binds,
  constant,
  infiniteSign,
  isZero,
  mentions,
  minus,
  privateName,
  put,
  type Term,
  term,
  times,
  variable,
} from "./term.js";

export interface Gauge {
  /** For each moving variable, its distance from a finite limit, or else the variable itself. */
  distances: ReadonlyMap<string, Term>;
  /** The value of a term far along the approach, or zero if it has none. */
  farValue(part: Term): Ball;
  /** Parts that stand for a name of the topic. Their terms were not written by the claim's author. */
  named: ReadonlySet<Term>;
}

/** At `farValue`, a power of the small quantity lies at least this many decades down, and a logarithm less. */
const POWER_DECADES = 5;

const END_TERMS = 8;

/** The change in `part` when its argument number `i` changes by `step`: to first order, but for Γ, which has no slope here. */
function response(part: Term, i: number, step: Term): Term {
  const { operation, args } = part;
  if (/gamma/i.test(operation)) return minus(apply(operation, apply("+", args[0], step)), part);
  const name = privateName();
  return times(put(differentiate(term(operation, args.with(i, variable(name))), name), name, args[i]), step);
}

const isWhole = ({ operation, text }: Term): boolean => operation === "number" && /^\d+$/.test(text);

/** Whether `root` is made of sums and of whole powers of the `moving` variables, as a truncated series is. */
export function isSeries(root: Term, moving: ReadonlyMap<string, unknown>, allowSums = true): boolean {
  const { operation, args } = root;
  if (!mentions(root, moving) || operation === "variable") return true;
  if (operation === "/") return isSeries(args[0], moving, allowSums) && isSeries(args[1], moving, false);
  if (operation === "^") return isWhole(args[1]) && isSeries(args[0], moving, allowSums);
  const isAllowed = operation === "*" || operation === "negate" || (allowSums && "+-".includes(operation));
  return isAllowed && args.every((arg) => isSeries(arg, moving, allowSums));
}

/**
 * The finest order written in `root`. If `multiplied`, the products of sums in it count as multiplied out, so that
 * (1 − x)(1 + x) writes x² as well as x.
 */
export function finestOrder(root: Term, { distances, farValue, named }: Gauge, multiplied: boolean): Term {
  /** The decades by which `a` lies below `b`. NaN if either is zero. */
  const below = (a: Term, b: Term): number =>
    [a, b].map(farValue).some(maybeZero) ? Number.NaN : decades(farValue(b), farValue(a));
  const least = (orders: Term[]): Term => orders.reduce((a, b) => (maybeZero(farValue(a)) || below(b, a) > 0 ? b : a));
  const moves = (part: Term): boolean => mentions(part, distances);
  /** How much `part` changes on the way, if that is a power below its size: x² for 1/(1 + x) + x. */
  const drift = (part: Term): Term[] =>
    [...distances]
      .map(([name, distance]) => times(distance, differentiate(part, name, named)))
      .filter((change) => below(change, part) > POWER_DECADES);
  const done = new Map<Term, Term>();
  const finest = (part: Term): Term => {
    if (!done.has(part)) done.set(part, least(ordersOf(part)));
    return done.get(part) as Term;
  };
  const ordersOf = (part: Term): Term[] => {
    const { operation, args } = part;
    // A coefficient of zero claims its order like any other.
    if (!moves(part)) return [isZero(part) ? constant(1) : part];
    if (operation === "variable") return [part, distances.get(part.text) as Term];
    if (named.has(part)) return [part];
    if (binds(operation)) {
      const [from, to] = args
        .slice(1)
        .map((end) => (moves(end) || infiniteSign(end) ? undefined : integerIn(farValue(end))));
      if (operation === "integral" || from === undefined || to === undefined || to < from) return [part];
      // Of a long sum or product, the finest term is among the first or the last.
      const indices = tabulate(END_TERMS, (i) => [from + BigInt(i), to - BigInt(i)]).flat();
      const terms = distinct(indices.filter((i) => i >= from && i <= to)).map((i) =>
        put(args[0], part.text, constant(String(i))),
      );
      return [finest(terms.reduce((a, b) => apply(operation === "sum" ? "+" : "*", a, b)))];
    }
    if (["+", "-", "negate"].includes(operation)) {
      // A plain 0 in a sum is no term.
      return args.filter((arg) => operation === "negate" || !isZero(arg)).map(finest);
    }
    const [a, b] = args;
    if (operation === "*" && (multiplied || !moves(a) || !moves(b))) return [apply("*", finest(a), finest(b))];
    if (operation === "^" && multiplied && isWhole(b)) return [apply("^", finest(a), b)];
    const changes = args.flatMap((arg, i) => (moves(arg) || isZero(arg) ? [response(part, i, finest(arg))] : []));
    // ln K is one order, while ln(2K) also writes the constant ln 2.
    const hasFactor = (each: Term): boolean =>
      ["*", "/", "sqrt"].includes(each.operation) &&
      each.args.some((arg) => (moves(arg) ? hasFactor(arg) : arg !== constant(1)));
    const isBareLogarithm =
      operation === "ln" && !hasFactor(a) && below(constant(1), part) > 1 && below(changes[0], part) < POWER_DECADES;
    return isBareLogarithm ? [part] : [part, ...changes];
  };
  return least([finest(root), root, ...drift(root)]);
}

/** The distance of each variable from its limit, for a `Gauge`. */
export const distancesOf = (approach: ReadonlyMap<string, Term | number>): Map<string, Term> =>
  new Map(
    [...approach].map(([name, target]) => [
      name,
      typeof target === "number" ? variable(name) : minus(variable(name), target),
    ]),
  );

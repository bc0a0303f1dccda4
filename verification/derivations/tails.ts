// Far out, 1 − erf x cancels to more digits than any arithmetic has. Here such levels are cancelled by hand.
import { type Ball, maybeZero, signOf, sizeOf } from "./ball.js";
import {
  apply,
  binds,
  constant,
  mentions,
  minus,
  negative,
  over,
  plus,
  subterms,
  type Term,
  term,
  times,
} from "./term.js";

/** A term as a level that does not move, and the rest. */
type Split = [level: Term, rest: Term];

const LEVELLING = ["erf", "erfc", "tanh", "sigmoid"];

/** `root`, with each function that levels off written as its level and its tail, and with levels that cancel left out. */
export function exposeTails(root: Term, moving: ReadonlyMap<string, unknown>, farValue: (part: Term) => Ball): Term {
  const sideOf = (argument: Term): number => (sizeOf(farValue(argument)) > 3 ? signOf(farValue(argument)) : 0);
  const levelsOff = (part: Term): boolean =>
    LEVELLING.includes(part.operation) && mentions(part, moving) && !isBound(part) && sideOf(part.args[0]) !== 0;
  const isBound = ({ variables }: Term): boolean => [...variables].some((name) => name[0] === "#");
  if (!subterms([root]).some(levelsOff)) return root;
  const [zero, one, two] = [0, 1, 2].map(constant);
  const whole = (part: Term): Term => plus(...split(part));
  const done = new Map<Term, Split>();
  const split = (part: Term): Split => {
    if (!done.has(part)) done.set(part, mentions(part, moving) ? splitMoving(part) : [part, zero]);
    return done.get(part) as Split;
  };
  const splitMoving = (part: Term): Split => {
    const { operation, args, text } = part;
    if (levelsOff(part)) {
      const isAbove = sideOf(args[0]) > 0;
      const u = isAbove ? whole(args[0]) : negative(whole(args[0]));
      if (operation === "erfc") return isAbove ? [zero, apply("erfc", u)] : [two, negative(apply("erfc", u))];
      if (operation === "sigmoid") return isAbove ? [one, negative(apply("sigmoid", negative(u)))] : [zero, part];
      const tail = operation === "erf" ? apply("erfc", u) : times(two, apply("sigmoid", times(constant(-2), u)));
      return isAbove ? [one, negative(tail)] : [negative(one), tail];
    }
    if (operation === "variable" || binds(operation)) return [zero, part];
    const [[a, restA], [b, restB] = [zero, zero]] = args.map(split);
    if (operation === "negate") return [negative(a), negative(restA)];
    if (operation === "+" || operation === "-") {
      const combine = operation === "+" ? plus : minus;
      return [maybeZero(farValue(combine(a, b))) ? zero : combine(a, b), combine(restA, restB)];
    }
    if (operation === "*") return [times(a, b), plus(times(restA, plus(b, restB)), times(a, restB))];
    if (operation === "/" && !mentions(args[1], moving)) return [over(a, b), over(restA, b)];
    // ln(1 + t) lies between t − t² and t + t².
    if (operation === "ln" && sizeOf(farValue(restA)) < -1e6 && maybeZero(farValue(minus(a, one)))) {
      return [zero, plus(restA, apply("within", times(restA, restA)))];
    }
    return [zero, term(operation, args.map(whole), text)];
  };
  return whole(root);
}

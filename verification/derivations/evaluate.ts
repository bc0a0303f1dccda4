// The values of terms as balls.
import { highest } from "../../lib/arrays.js";
import {
  accuracyOf,
  arithmetic,
  type Ball,
  decades,
  type Fault,
  fault,
  isExactZero,
  log10,
  maybeZero,
  ONE,
  parseBall,
  sizeOf,
  toNumber,
  upperSize,
  ZERO,
} from "./ball.js";
import { createBinder } from "./binders.js";
import { writtenOut } from "./derived.js";
import { functions, integerIn } from "./elementary.js";
import type { Estimate } from "./landmarks.js";
import { CHECK_LIMITS, spend } from "./limits.js";
import { createTape, newCell } from "./tape.js";
import { apply, binds, constant, infiniteSign, put, rewrite, subterms, type Term, term } from "./term.js";

/** The digits of each variable's value. */
export type Point = ReadonlyMap<string, string>;

/** The precisions tried in turn, in digits. */
export const PRECISIONS = [60, 120, 240, 480, 960];

/** The work of an operation at 60 digits, where it is more than that of a product. */
const WORK: Record<string, number> = {
  ...{ "^": 8, sqrt: 4, atan: 30, exp: 20, ln: 40, sin: 20, tanh: 25, erf: 60, erfc: 100 },
  ...{ gamma: 100, inverseGamma: 200 },
};
/** The accuracy that integrals aim at, by how deeply they are nested. The result is usually far better. */
const TOLERANCES = [1e-13, 1e-13, 1e-10, 1e-7];

/** For a body that overflows as a double. An exponent such as z² needs all its digits before the point. */
const RESCUE_PRECISIONS = [30, 150, 300];
/** The relative error past which an integral counts as unknown. */
const POOR = 1e-3;

/** A sum dies out soon if its term after so many lies so many decades below it. */
const [HEAD_TERMS, HEAD_DECADES] = [200n, -20];
/** Its tail starts this far down, where a double does not yet underflow. */
const TAIL_DECADES = -100;
/** Kinks that agree to more digits than this count as one, so a body that is zero at every node may not be between them. */
const ZERO_DIGITS = 7;

export interface Evaluator {
  (root: Term): Ball | Fault;
  /**
   * The most decades that one operation so far has had to bridge: 60 for 1 + 10⁻⁶⁰, and for cos(10⁻⁶⁰). An
   * agreement to fewer digits than that would have been the same without the small part.
   */
  span: number;
  /** The fewest digits that an integral, a long sum or a value that was solved for has reached. */
  reached: number;
}

const summands = new WeakMap<Term, Map<bigint, Term>>();

function summand(sum: Term, index: bigint): Term {
  const known = summands.get(sum) ?? new Map<bigint, Term>();
  const found = known.get(index) ?? put(sum.args[0], sum.text, constant(String(index)));
  summands.set(sum, known.set(index, found));
  return found;
}

/** The decades that an operation bridges. */
function spanOf(operation: string, [a, b]: Ball[], result: Ball): number {
  const apart = (x: Ball, y: Ball): number => {
    if (isExactZero(x) || isExactZero(y) || (maybeZero(x) && maybeZero(y))) return 0;
    // What cancels to zero is no small part, but what underflows is.
    if (maybeZero(x) || maybeZero(y)) return Math.min(upperSize(x), upperSize(y)) < -1e4 ? Number.POSITIVE_INFINITY : 0;
    return Math.abs(decades(x, y));
  };
  if (operation === "+" || operation === "-") return apart(a, b);
  if (operation === "^") return apart(b, ONE);
  if (!(operation in WORK) || operation === "sqrt" || operation === "ln") return 0;
  const size = Math.abs(toNumber(a));
  // These level off: 1 − erf x is about exp(−x²), and 1 − tanh x about exp(−2x).
  const saturates = operation === "erf" || (operation === "erfc" && sizeOf(result) > 0);
  const level = saturates ? size * size : operation === "tanh" ? 2 * size : 0;
  return Math.max(apart(a, ONE), level * Math.LOG10E);
}

/** `root` with each sum or integral replaced by its body at one place in the range, to see what the body bridges. */
function sampleOfBodies(root: Term): Term {
  return rewrite(root, ({ operation, args: [body, from, to], text }) => {
    if (!binds(operation)) return undefined;
    const [start, end] = infiniteSign(from) ? [infiniteSign(to) ? constant(0) : to, from] : [from, to];
    const width = infiniteSign(end) ? constant(infiniteSign(end)) : apply("-", end, start);
    const step = operation === "integral" ? apply("*", constant(0.618), width) : constant(1);
    return sampleOfBodies(put(body, text, apply("+", start, step)));
  });
}

function estimateOf(ball: Ball): Estimate {
  const value = toNumber(ball);
  const isExact = ball.radius === 0n && Number.isSafeInteger(value) && integerIn(ball) !== undefined;
  return newCell(
    value,
    isExact ? 0 : Number.EPSILON * Math.abs(value) + 10 ** (log10(ball.radius) + Number(ball.exponent)),
  );
}

/** The values of terms at one point. Terms share the values of their common parts. */
export function evaluator(point: Point, digits: number): Evaluator {
  const { trim, add, multiply } = arithmetic(digits);
  const operations = functions(digits);
  const values = new Map<Term, Ball>();
  const isSolved = [...point.values()].some((x) => x.includes("±"));

  /** An integral or a long sum, in double precision. */
  const numerically = (part: Term, doubtsZero = false): Ball => {
    if (part.integrals >= TOLERANCES.length) fault("unresolved");
    let diverges = false;
    const binder = createBinder({
      tolerance: TOLERANCES[part.integrals],
      isThrifty: part.integrals > 2,
      doubtsZero,
      rescue(body, bound) {
        const place = new Map([...point, ...[...bound].map(([name, { value }]) => [name, String(value)] as const)]);
        for (const precision of RESCUE_PRECISIONS) {
          const ball = evaluator(place, precision)(body);
          if (typeof ball !== "string") return doubtsZero && !isExactZero(ball) ? newCell() : estimateOf(ball);
          if (ball !== "unresolved") break;
        }
        return newCell();
      },
      report({ mass, error }, hidden) {
        if (diverges) fault("divergent");
        evaluate.reached = Math.min(evaluate.reached, mass > 0 ? Math.log10(mass / error) : 15);
        // So poor a result may come from a divergence as slow as ln ln z.
        if (error > POOR * mass) fault("unresolved");
        if (hidden) evaluate.span = Number.POSITIVE_INFINITY;
      },
      diverges: () => (diverges = true),
    });
    const isKnown = (each: Term): boolean =>
      each !== part && !infiniteSign(each) && [...each.variables].every((name) => point.has(name));
    const tape = createTape((each) => (isKnown(each) ? estimateOf(visit(each)) : undefined), binder);
    const result = tape.cell(part);
    tape.run();
    if (!Number.isFinite(result.value + result.error)) fault("unresolved");
    evaluate(sampleOfBodies(part));
    // A body that is zero at every node may have underflowed. Long numbers tell.
    const isEmpty = (): boolean =>
      !part.args.some(infiniteSign) && visit(apply("-", part.args[1], part.args[2])).mid === 0n;
    if (result.error === 0 && !isEmpty()) {
      if (part.integrals !== 1 || part.sums > 0) fault("unresolved");
      if (!doubtsZero) return numerically(part, true);
      evaluate.reached = Math.min(evaluate.reached, ZERO_DIGITS);
    }
    return trim(parseBall(`${result.value}±${(result.error + 1e-300).toExponential(2)}`));
  };
  /** An infinite sum whose terms soon die out has its head added with long numbers, which shows a far smaller slip. */
  const infiniteSum = (part: Term, from: bigint): Ball => {
    const whole = numerically(part);
    const { span, reached } = evaluate;
    const startingAt = (index: bigint): Term => term("sum", part.args.with(1, constant(String(index))), part.text);
    try {
      if (decades(visit(summand(part, from + HEAD_TERMS)), whole) > HEAD_DECADES) return whole;
      let [head, index] = [ZERO, from];
      for (; index < from + HEAD_TERMS; index++) {
        const next = visit(summand(part, index));
        if (!isExactZero(next) && decades(next, whole) < TAIL_DECADES) break;
        head = add(head, next);
      }
      return add(head, numerically(startingAt(index)));
    } catch (error) {
      if (typeof error === "string") return whole;
      throw error;
    } finally {
      Object.assign(evaluate, { span, reached });
    }
  };
  const termByTerm = (part: Term): Ball => {
    const isSum = part.operation === "sum";
    const [from, to] = part.args
      .slice(1)
      .map((end) => (infiniteSign(end) ? undefined : (integerIn(visit(end)) ?? fault("unresolved"))));
    if (from === undefined || to === undefined || to - from >= CHECK_LIMITS.termsInSum) {
      if (isSum) return from !== undefined && to === undefined ? infiniteSum(part, from) : numerically(part);
      return visit(apply("exp", term("sum", [apply("ln", part.args[0]), ...part.args.slice(1)], part.text)));
    }
    let total = isSum ? ZERO : ONE;
    for (let index = from; index <= to; index++) {
      const next = visit(summand(part, index));
      spend(1);
      if (isSum) evaluate.span = Math.max(evaluate.span, spanOf("+", [total, next], total));
      total = isSum ? add(total, next) : multiply(total, next);
    }
    return total;
  };
  const compute = (part: Term): Ball => {
    const { operation, text } = part;
    spend((WORK[operation] ?? 1) * (digits / 60) ** (operation in WORK ? 1.7 : 1));
    if (operation === "variable") {
      const ball = parseBall(point.get(text) as string);
      if (ball.radius > 0n)
        evaluate.reached = Math.min(evaluate.reached, Math.max(accuracyOf(ball), -upperSize({ ...ball, mid: 0n })));
      return trim(ball);
    }
    if (operation === "number") {
      evaluate.span = Math.max(evaluate.span, text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "").length - 1);
      return trim(parseBall(text));
    }
    if (binds(operation)) return operation === "integral" ? numerically(part) : termByTerm(part);
    if (operation === "given") operations.given(visit(part.args[0]), ZERO);
    if (!(operation in operations)) return visit(writtenOut(part) ?? fault("unresolved"));
    const args = part.args.map(visit);
    // A point that was solved for may lie on a jump, which it can only come very close to.
    if (operation === "sign" && isSolved && maybeZero(args[0])) return ZERO;
    const result = operations[operation](...args);
    evaluate.span = Math.max(evaluate.span, spanOf(operation, args, result));
    return result;
  };
  const visit = (part: Term): Ball => {
    const value = values.get(part) ?? compute(part);
    values.set(part, value);
    return value;
  };
  const guarded = (root: Term): Ball | Fault => {
    try {
      return visit(root);
    } catch (error) {
      if (typeof error === "string") return error as Fault;
      throw error;
    }
  };
  const evaluate: Evaluator = Object.assign(guarded, { span: 0, reached: Number.POSITIVE_INFINITY });
  return evaluate;
}

/** The most decades by which a part of `terms` that `point` fixes differs from 1, or that it bridges. */
export function scaleOf(terms: readonly Term[], point: Point): number {
  const evaluate = evaluator(point, PRECISIONS[0]);
  const fixed = subterms(terms).filter(
    ({ variables, integrals }) => integrals === 0 && [...variables].every((name) => point.has(name)),
  );
  const sizes = fixed
    .map(evaluate)
    .map((ball) => (typeof ball === "string" || maybeZero(ball) ? 0 : Math.abs(sizeOf(ball))));
  return Math.max(highest(sizes), evaluate.span);
}

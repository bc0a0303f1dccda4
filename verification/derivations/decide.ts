// The test that decides each kind of link. Making a test reads its formulas; calling it evaluates them.
import { type Expression, FormulaError, parts } from "../../lib/formula/expression.js";
import {
  type Approach,
  type Asymptotic,
  along,
  judgeAsymptotic,
  sameLeadingOrder,
  sameLimit,
  sameOrders,
} from "./asymptotics.js";
import { compareAt, counterexample } from "./compare.js";
import { hintsFor } from "./hints.js";
import { LimitReached } from "./limits.js";
import type { Link } from "./link.js";
import { errorTerm, infinity } from "./links.js";
import { isSeries } from "./orders.js";
import { decideImplication, failureOnJump, NO_SOLUTION, solutions } from "./premises.js";
import { decideRelation } from "./relation.js";
import type { Outcome } from "./result.js";
import { hasDecimal, roundedNumber, roundingRange } from "./rounding.js";
import type { Setting } from "./setting.js";
import { atSolution } from "./solution.js";
import { apply, constant, isZero, mentions, type Term } from "./term.js";
import { namesOf } from "./topics.js";

/** So many of the samples may solve an equation by chance. */
const CHANCE_SOLUTIONS = 2;

export type Test = () => Outcome;

/** One side, with its decimal rounded down and up, must bracket the other. */
function roundingTest({ left, right }: Link, setting: Setting): Test | undefined {
  const [exact, side] = roundedNumber(right) ? [left, right] : [right, left];
  const number = roundedNumber(side);
  if (!number) return undefined;
  const { termOf } = setting;
  const [below, above] = roundingRange(side, number).map((end) => apply("-", termOf(exact), termOf(end)));
  return () => {
    const { outcome } = decideRelation({ left: apply("*", below, above), relation: "≤", right: constant(0) }, setting);
    const method = `the digits given in ${number.digits}`;
    if (!outcome.counterexample) return { ...outcome, method };
    const point = new Map(Object.entries(outcome.counterexample.at));
    return { ...outcome, method, counterexample: counterexample(compareAt(termOf(left), termOf(right), point)) };
  };
}

/** A failure with its hints. The first thing to try is whether a decimal was only rounded. */
function explained(outcome: Outcome, link: Link, setting: Setting, otherHints: () => string[]): Outcome {
  if (outcome.verdict !== "failed") return outcome;
  try {
    const mayBeRounded = [link.left, link.right].some(hasDecimal) && !errorTerm(link.right) && !infinity(link.right);
    const isRounded = mayBeRounded && roundingTest(link, setting)?.().verdict === "verified";
    const rounded = 'The sides agree to the digits given. For a rounded value, write "≈" or "~=".';
    return { ...outcome, hints: isRounded ? [rounded] : otherHints() };
  } catch (error) {
    if (error instanceof LimitReached) return outcome;
    throw error;
  }
}

function exactTest(link: Link, setting: Setting, mayBeAnswer: boolean): Test {
  const [left, right] = [link.left, link.right].map(setting.termOf);
  return () => {
    const claim = { left, relation: link.relation, right };
    const { outcome, comparisons } = decideRelation(claim, setting);
    const onJump = outcome.verdict === "verified" && failureOnJump(claim, setting);
    if (onJump)
      return { ...onJump, method: outcome.method, hints: ["This is on a jump, where step is 1 and sign is 0."] };
    if (link.relation !== "=") return outcome;
    // One that holds on part of the range, as √(R²) = R does, is a wrong identity and no answer.
    const isRare = comparisons.filter(({ status }) => status === "equal").length <= CHANCE_SOLUTIONS;
    const answer = mayBeAnswer && outcome.verdict === "failed" && isRare && atSolution(link, setting);
    return answer || explained(outcome, link, setting, () => hintsFor(left, right, comparisons, setting));
  };
}

function asymptoticOf(link: Link, approach: Approach, { termOf, scope }: Setting): Asymptotic {
  const [left, error, sign] = [termOf(link.left), errorTerm(link.right), infinity(link.right)];
  if (sign) {
    // 1/left vanishes for either infinity, and the second term only for the one of the right sign.
    const wrongSign = apply("abs", apply("-", apply("sign", left), constant(sign)));
    const quantity = apply("+", apply("/", constant(1), apply("abs", left)), wrongSign);
    return { left, right: sign, quantity, goal: "vanish", name: `the distance from ${sign < 0 ? "−" : ""}∞` };
  }
  const right = termOf(error?.main ?? link.right);
  if (error) {
    const quantity = apply("/", apply("-", left, right), termOf(error.order));
    return { left, right, quantity, goal: error.strict ? "vanish" : "stay bounded", name: "(left − right)/order" };
  }
  const moves = mentions(right, approach);
  if (!moves && link.relation === "→") return sameLimit(left, right);
  if (!moves) return isZero(right) ? sameLimit(left, right) : sameLeadingOrder(left, right);
  const named = new Set(
    [...parts(link.left), ...parts(link.right)]
      .filter(
        (part) => part.kind === "name" && scope.definitions.has(part.name) && namesOf(scope.topic).includes(part.name),
      )
      .map(termOf),
  );
  // The expansion stands on the right. If only the left side is a series, its orders are claimed too.
  const isPlain = (side: Term): boolean => isSeries(side, approach) && !named.has(side);
  const isLeft = link.relation !== "→" && isPlain(left) && !isPlain(right) && !isSeries(left, approach, false);
  return sameOrders(left, right, { side: isLeft ? apply("+", left, right) : right, named });
}

function asymptoticTest(link: Link, setting: Setting): Test {
  const { scope, termOf } = setting;
  const approach: Approach = new Map(
    link.approach.map(({ name, column, value }) => {
      if (!scope.variables.has(name) || scope.values.has(name)) {
        throw new FormulaError(column, `${name} is not a free variable, so it cannot tend to a limit`);
      }
      return [name, infinity(value as Expression) ?? termOf(value as Expression)];
    }),
  );
  const farAlong: Setting = { ...setting, termOf: (side) => along(termOf(side), approach, setting, constant("1e30")) };
  if (link.relation === "≈" && hasDecimal(link.right) && !errorTerm(link.right))
    return roundingTest(link, farAlong) as Test;
  const claim = asymptoticOf(link, approach, setting);
  return () => {
    const outcome = judgeAsymptotic(claim, approach, setting);
    return explained(outcome, link, farAlong, () => outcome.hints);
  };
}

/** If `mayBeAnswer`, an equation that fails as an identity is tried at the topic's solution. */
export function testOf(link: Link, setting: Setting, mayBeAnswer: boolean): Test {
  if (link.approach.length > 0) return asymptoticTest(link, setting);
  return (link.relation === "≈" && roundingTest(link, setting)) || exactTest(link, setting, mayBeAnswer);
}

/** The test of a link that is claimed only where the `given` links hold. */
export function implicationTest(given: readonly Link[], link: Link, setting: Setting): Test {
  const isExact = ({ approach, relation }: Link): boolean => approach.length === 0 && relation !== "≈";
  const relationOf = ({ left, relation, right }: Link) => ({
    left: setting.termOf(left),
    relation,
    right: setting.termOf(right),
  });
  const inexact = given.find((premise) => !isExact(premise));
  if (inexact) throw new FormulaError(inexact.left.column, "a premise must be an equation or an inequality");
  const premises = given.map(relationOf);
  if (isExact(link)) {
    const claim = relationOf(link);
    return () => decideImplication(premises, claim, setting);
  }
  // A limit or a rounded value is tested without the premises. That is stricter, so a failure shows nothing.
  const test = testOf(link, setting, false);
  return () => {
    const { counterexample, ...outcome } = test();
    const isPossible = solutions(premises, [], setting).length > 0;
    if (isPossible && outcome.verdict === "verified") return outcome;
    const hint = isPossible
      ? "A limit or a rounded value is tested without the premises, and does not hold so."
      : NO_SOLUTION;
    return { ...outcome, verdict: "undecided", hints: [hint] };
  };
}

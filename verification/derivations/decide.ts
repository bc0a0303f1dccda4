// The test that decides each kind of link. Making a test reads its formulas; calling it evaluates them.
import { type Expression, FormulaError } from "../../lib/formula/expression.js";
import { type Approach, type Asymptotic, along, judgeAsymptotic, sameLimit, sameTerms } from "./asymptotics.js";
import { compareAll, compareAt, counterexample, judge } from "./compare.js";
import { hintsFor } from "./hints.js";
import { LimitReached } from "./limits.js";
import type { Link } from "./link.js";
import { errorTerm, infinity, summands } from "./links.js";
import type { Outcome } from "./result.js";
import { hasDecimal, roundedNumber, roundingRange } from "./rounding.js";
import type { Setting } from "./setting.js";
import { apply, constant, isZero } from "./term.js";

export type Test = () => Outcome;

/** One side, with its decimal rounded down and up, must bracket the other. */
function roundingTest({ left, right }: Link, setting: Setting): Test | undefined {
  const [exact, side] = roundedNumber(right) ? [left, right] : [right, left];
  const number = roundedNumber(side);
  if (!number) return undefined;
  const { termOf } = setting;
  const [below, above] = roundingRange(side, number).map((end) => apply("-", termOf(exact), termOf(end)));
  return () => {
    const outcome = judge("≤", compareAll(apply("*", below, above), constant(0), setting));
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

function exactTest(link: Link, setting: Setting): Test {
  const [left, right] = [link.left, link.right].map(setting.termOf);
  return () => {
    const comparisons = compareAll(left, right, setting);
    const outcome = judge(link.relation, comparisons);
    if (link.relation !== "=") return outcome;
    return explained(outcome, link, setting, () => hintsFor(left, right, comparisons, setting));
  };
}

function asymptoticOf(link: Link, approach: Approach, { termOf }: Setting): Asymptotic {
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
  const moves = [...approach.keys()].some((name) => right.variables.has(name));
  if (!moves && (link.relation === "→" || isZero(right))) return sameLimit(left, right);
  return sameTerms(left, right, moves ? summands(link.right).map(termOf) : [right]);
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
  const farAlong: Setting = { ...setting, termOf: (side) => along(termOf(side), approach, constant("1e30")) };
  if (link.relation === "≈" && hasDecimal(link.right) && !errorTerm(link.right))
    return roundingTest(link, farAlong) as Test;
  const claim = asymptoticOf(link, approach, setting);
  return () => {
    const outcome = judgeAsymptotic(claim, approach, setting);
    return explained(outcome, link, farAlong, () => outcome.hints);
  };
}

export function testOf(link: Link, setting: Setting): Test {
  if (link.approach.length > 0) return asymptoticTest(link, setting);
  return (link.relation === "≈" && roundingTest(link, setting)) || exactTest(link, setting);
}

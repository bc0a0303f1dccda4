// From a claim as it was read to its verdict.
import { type Expression, FormulaError, parts } from "../../lib/formula/expression.js";
import { type Approach, along, judgeAsymptotic, sameLeadingOrder, sameLimit } from "./asymptotics.js";
import { compareAt, counterexample, judge } from "./compare.js";
import type { Condition } from "./conditions.js";
import { impose, introduce } from "./declare.js";
import { hintsFor } from "./hints.js";
import { LimitReached } from "./limits.js";
import { errorTerm, infinity, type Link, linksOf } from "./links.js";
import { clause, named, type Phrase, readingOf } from "./phrase.js";
import type { CheckedClaim, Outcome, Reading } from "./result.js";
import { roundedNumber, roundingRange } from "./rounding.js";
import { type Domain, samples } from "./samples.js";
import { createScope, expand, finiteK, type Scope, withValues } from "./scope.js";
import type { Claim } from "./statement.js";
import { apply, constant, substitute, type Term } from "./term.js";

/** A claim that has been read in full. Nothing is evaluated until `decide`. */
export interface PreparedClaim extends Reading {
  decide(): Outcome & Pick<CheckedClaim, "link">;
}

type TermOf = (expression: Expression) => Term;

const compareAll = (left: Term, right: Term, domain: Domain) =>
  samples([left, right], domain).map((point) => compareAt(left, right, point));

/** The test that one side, with its decimal rounded down and up, brackets the other. */
function roundingTest({ left, right }: Link, termOf: TermOf, domain: Domain): (() => Outcome) | undefined {
  const [exact, side] = roundedNumber(right) ? [left, right] : [right, left];
  const number = roundedNumber(side);
  if (!number) return undefined;
  const [below, above] = roundingRange(side, number).map((end) => apply("-", termOf(exact), termOf(end)));
  const sides = [left, right].map(termOf);
  return () => {
    const outcome = judge("≤", compareAll(apply("*", below, above), constant(0), domain));
    const method = `the digits given in ${number.digits}`;
    if (!outcome.counterexample) return { ...outcome, method };
    const point = new Map(Object.entries(outcome.counterexample.at));
    return { ...outcome, method, counterexample: counterexample(compareAt(sides[0], sides[1], point)) };
  };
}

function exactTest(link: Link, termOf: TermOf, domain: Domain): () => Outcome {
  const [left, right] = [link.left, link.right].map(termOf);
  return () => {
    const comparisons = compareAll(left, right, domain);
    const outcome = judge(link.relation, comparisons);
    if (outcome.verdict !== "failed" || link.relation !== "=") return outcome;
    const hasDecimal = /\./.test((roundedNumber(link.right) ?? roundedNumber(link.left))?.digits ?? "");
    try {
      if (hasDecimal && roundingTest(link, termOf, domain)?.().verdict === "verified") {
        return { ...outcome, hints: ['The sides agree to the digits given. For a rounded value, write "≈" or "~=".'] };
      }
      return { ...outcome, hints: hintsFor(left, right, comparisons, domain) };
    } catch (error) {
      if (error instanceof LimitReached) return outcome;
      throw error;
    }
  };
}

function asymptoticTest(link: Link, termOf: TermOf, domain: Domain): () => Outcome {
  const approach: Approach = new Map(
    link.approach.map(({ name, column, value }) => {
      if (!domain.scope.variables.has(name) || domain.scope.values.has(name)) {
        throw new FormulaError(column, `${name} is not a free variable, so it cannot tend to a limit`);
      }
      return [name, infinity(value as Expression) ?? termOf(value as Expression)];
    }),
  );
  const decimal = /\./.test(roundedNumber(link.right)?.digits ?? "");
  const far: TermOf = (side) => along(termOf(side), approach, constant("1e30"));
  const rounding = link.relation === "≈" && decimal && roundingTest(link, far, domain);
  if (rounding) return rounding;
  const [left, error, sign] = [termOf(link.left), errorTerm(link.right), infinity(link.right)];
  if (sign) {
    // 1/left vanishes for either infinity, and the second term only for the one of the right sign.
    const wrongSign = apply("abs", apply("-", apply("sign", left), constant(sign)));
    const quantity = apply("+", apply("/", constant(1), apply("abs", left)), wrongSign);
    const claim = { ...sameLimit(left, left), quantity, name: `the distance from ${sign < 0 ? "−" : ""}∞` };
    return () => {
      const { counterexample: found, ...outcome } = judgeAsymptotic(claim, approach, domain);
      return found ? { ...outcome, counterexample: { ...found, right: sign < 0 ? "-∞" : "∞" }, hints: [] } : outcome;
    };
  }
  const right = termOf(error?.main ?? link.right);
  const moves = [...approach.keys()].some((name) => right.variables.has(name));
  const isZero = right.operation === "number" && Number(right.text) === 0;
  let claim = moves || (link.relation !== "→" && !isZero) ? sameLeadingOrder(left, right) : sameLimit(left, right);
  if (error) {
    const quantity = apply("/", apply("-", left, right), termOf(error.order));
    claim = { left, right, quantity, goal: error.strict ? "vanishes" : "bounded", name: "(left − right)/order" };
  }
  return () => judgeAsymptotic(claim, approach, domain);
}

/** The scope with a claim's conditions in force. A defined name can only be "set" to what it already is. */
function narrowed(outer: Scope, conditions: Condition[]): { scope: Scope; restated: Condition[] } {
  const scope = createScope(outer.topic, outer);
  const restated = conditions.filter(({ name }) => outer.definitions.has(name));
  const own = conditions.filter((condition) => !restated.includes(condition));
  for (const { name, column } of own) introduce(scope, name, column);
  for (const [i, condition] of own.entries()) {
    const { name, column, relation } = condition;
    if (own.slice(0, i).some((other) => other.name === name && [other.relation, relation].includes("="))) {
      throw new FormulaError(column, `${name} is given twice`);
    }
    if (relation === "") throw new FormulaError(column, `expected a value or a range for ${name}`);
    if (relation !== "→") impose(scope, condition);
  }
  return { scope, restated };
}

function phraseOf(links: Link[], claim: Claim, conditions: Condition[]): Phrase {
  const [{ approach }] = links;
  const uniform = links.every((link) => link.approach === approach);
  const body = links.flatMap(({ left, relation, right, approach }, i): Phrase => {
    const joined =
      i > 0 && claim.kind === "chain" && left === links[i - 1].right && (uniform || links[i - 1].approach.length === 0);
    return [
      ...(joined ? [] : i > 0 ? [",", left] : [left]),
      relation,
      right,
      ...(uniform ? [] : clause("as", approach)),
    ];
  });
  const values = conditions.filter(({ relation }) => relation === "=");
  const ranges = conditions.filter(({ relation }) => relation !== "=" && relation !== "→");
  return [...body, ...clause("at", values), ...clause("for", ranges), ...(uniform ? clause("as", approach) : [])];
}

function combine(outcomes: Outcome[]): Outcome {
  const residuals = outcomes.flatMap(({ residual }) => residual ?? []);
  return {
    verdict: "verified",
    method: [...new Set(outcomes.map(({ method }) => method))].join("; "),
    points: Math.max(...outcomes.map(({ points }) => points)),
    residual: residuals.length > 0 ? Math.max(...residuals) : null,
    hints: [...new Set(outcomes.flatMap(({ hints }) => hints))],
  };
}

export function prepareClaim(claim: Claim, outer: Scope, seed: number): PreparedClaim {
  const conditions = claim.kind === "chain" ? claim.conditions : [...claim.point, ...claim.conditions];
  const { scope, restated } = narrowed(outer, conditions);
  const links = linksOf(claim, scope);
  const formulas = [
    ...links.flatMap(({ left, right }) => [left, right]),
    ...conditions.flatMap(({ value }) => value ?? []),
  ];
  const all = formulas.flatMap((formula) => parts(formula));
  const used = all.flatMap((part) => (part.kind === "name" || part.kind === "call" ? part.name : []));
  for (const { name, column } of conditions) {
    if (!outer.variables.has(name) && !outer.definitions.has(name) && !used.includes(name))
      expand(named(name, column), outer);
  }
  const approached = links.flatMap(({ approach }) => approach.map(({ name }) => name));
  const holdsK = (name: string): boolean =>
    name === "K" ||
    !!(scope.definitions.get(name) ?? scope.values.get(name) ?? scope.functions.get(name)?.body)?.variables.has("K");
  const finite = scope.values.has("K") || [...used, ...approached].some(holdsK);
  const inverseK = finite ? finiteK() : new Map([["invK", constant(0)]]);
  const termOf: TermOf = (expression) =>
    withValues(substitute(withValues(expand(expression, scope), scope.values), inverseK), scope.values);
  const domain = { scope, seed };
  for (const { name, column, relation, value } of restated) {
    const holds =
      value &&
      relation === "=" &&
      judge("=", compareAll(termOf(named(name)), termOf(value), domain)).verdict === "verified";
    const variables = [...(scope.definitions.get(name)?.variables ?? [])].filter((each) => each !== "invK");
    if (!holds)
      throw new FormulaError(
        column,
        `${name} is not free; it follows from ${variables.join(", ") || "its definition"}`,
      );
  }
  const tests = links.map((link) => {
    if (link.approach.length > 0) return asymptoticTest(link, termOf, domain);
    return (link.relation === "≈" && roundingTest(link, termOf, domain)) || exactTest(link, termOf, domain);
  });
  const symbolic = all.some(
    (part) =>
      part.kind === "call" &&
      part.name === "diff" &&
      !(part.args[0].kind === "name" && scope.rates.has(part.args[0].name)),
  );
  const withMethod = (outcome: Outcome): Outcome =>
    symbolic ? { ...outcome, method: `symbolic differentiation, then ${outcome.method}` } : outcome;
  const decide = (): ReturnType<PreparedClaim["decide"]> => {
    const outcomes: Outcome[] = [];
    for (const test of tests) {
      outcomes.push(test());
      if (outcomes[outcomes.length - 1].verdict === "failed") break;
    }
    const at =
      outcomes[outcomes.length - 1].verdict === "failed"
        ? outcomes.length - 1
        : outcomes.findIndex(({ verdict }) => verdict === "undecided");
    if (at < 0) return withMethod(combine(outcomes));
    const link = { number: at + 1, ...readingOf(phraseOf([links[at]], claim, [])) };
    return { ...withMethod(outcomes[at]), ...(links.length > 1 && { link }) };
  };
  return { ...readingOf(phraseOf(links, claim, conditions)), decide };
}

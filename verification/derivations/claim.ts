// From a claim as it was read to its verdict.
import { distinct } from "../../lib/arrays.js";
import { parts } from "../../lib/formula/expression.js";
import { implicationTest, type Test, testOf } from "./decide.js";
import type { Link } from "./link.js";
import { linksOf } from "./links.js";
import { claimPhrase, premisePhrase, readingOf } from "./phrase.js";
import type { CheckedClaim, Outcome, Reading } from "./result.js";
import type { Scope } from "./scope.js";
import { assume, createSetting, narrow } from "./setting.js";
import type { Claim } from "./statement.js";

type Decision = Outcome & Pick<CheckedClaim, "link">;

/** The outcome of the first link that fails, or else of the first that is undecided, or else of them all. */
function decideLinks(links: Link[], tests: Test[]): Decision {
  const outcomes: Outcome[] = [];
  const blame = (i: number): Decision => {
    const link = { number: i + 1, ...readingOf(claimPhrase([links[i]], [])) };
    return { ...outcomes[i], ...(links.length > 1 && { link }) };
  };
  for (const [i, test] of tests.entries()) {
    outcomes.push(test());
    if (outcomes[i].verdict === "failed") return blame(i);
  }
  const open = outcomes.findIndex(({ verdict }) => verdict === "undecided");
  if (open >= 0) return blame(open);
  const residuals = outcomes.flatMap(({ residual }) => residual ?? []);
  const digits = outcomes.flatMap(({ digits }) => digits ?? []);
  const range = distinct(outcomes.flatMap(({ range }) => range ?? [])).join("; ");
  const { holdsAt } = outcomes.find((outcome) => outcome.holdsAt) ?? {};
  return {
    verdict: "verified",
    ...(range && { range }),
    ...(digits.length > 0 && { digits: Math.min(...digits) }),
    ...(holdsAt && { holdsAt }),
    method: distinct(outcomes.map(({ method }) => method)).join("; "),
    points: Math.max(...outcomes.map(({ points }) => points)),
    residual: residuals.length > 0 ? Math.max(...residuals) : null,
    hints: distinct(outcomes.flatMap(({ hints }) => hints)),
  };
}

/** Whether a derivative is taken. The rate of a variable is only looked up. */
function differentiates(links: Link[], scope: Scope): boolean {
  return links
    .flatMap(({ left, right }) => [...parts(left), ...parts(right)])
    .flatMap((part) => (part.kind === "call" && part.name === "diff" ? [part.args[0]] : []))
    .some((subject) => !(subject.kind === "name" && scope.rates.has(subject.name)));
}

/** Reads a claim in full. The costly part waits for `decide`. */
export function prepareClaim(claim: Claim, outer: Scope, seed: number): Reading & { decide(): Decision } {
  const conditions = claim.kind === "chain" ? claim.conditions : [...claim.point, ...claim.conditions];
  const scope = narrow(outer, conditions);
  const links = linksOf(claim, scope);
  const premises = claim.kind === "chain" ? (claim.premises ?? []) : [];
  const given = premises.flatMap((chain) => linksOf({ kind: "chain", ...chain, conditions: [] }, scope));
  assume(given, scope);
  const setting = createSetting([...given, ...links], conditions, outer, { scope, seed });
  const tests = links.map((link) =>
    given.length > 0 ? implicationTest(given, link, setting) : testOf(link, setting, claim.kind === "chain"),
  );
  const preface = differentiates(links, scope) ? "symbolic differentiation, then " : "";
  const numbers = [...scope.values].filter(([, value]) => value.operation === "number");
  const values = Object.fromEntries(numbers.map(([name, { text }]) => [name, text]));
  const decide = (): Decision => {
    const decision = decideLinks(links, tests);
    if (decision.counterexample) decision.counterexample.at = { ...values, ...decision.counterexample.at };
    return { ...decision, method: preface + decision.method };
  };
  return {
    ...readingOf([...(given.length > 0 ? premisePhrase(premises) : []), ...claimPhrase(links, conditions)]),
    decide,
  };
}

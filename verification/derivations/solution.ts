// A claim such as R = 1/√(K(2K − 1)) is no identity, but says where the topic's solution lies.
import { type Expression, parts } from "../../lib/formula/expression.js";
import { readFormula } from "../../lib/formula/read.js";
import { topicScope } from "./declare.js";
import type { Link } from "./link.js";
import { decideRelation } from "./relation.js";
import type { Outcome } from "./result.js";
import { namesIn, type Range } from "./scope.js";
import type { Setting } from "./setting.js";
import { mentions, substitute, type Term, variable } from "./term.js";
import { TOPICS } from "./topics.js";

/**
 * Whether a link has the form of an answer: it gives a value, or one order parameter by the others, or it relates
 * order parameters that the solution tells apart. A formula for a rate or for ε_g does not, since a wrong one may well
 * be right at that one point.
 */
function isAnswer(sides: Expression[], { scope, termOf }: Setting): boolean {
  const [state, apart = []] = [new Set(TOPICS[scope.topic].state), TOPICS[scope.topic].solution?.apart];
  const names = (side: Expression): string[] => parts(side).flatMap((part) => (part.kind === "name" ? part.name : []));
  const isPlain = (side: Expression): boolean =>
    parts(side).every((part) => part.kind !== "call" || part.name !== "diff") &&
    names(side).every((name) => !scope.definitions.has(name) || !mentions(scope.definitions.get(name) as Term, state));
  if (sides.every(({ kind }) => kind === "name")) return true;
  const written = sides.flatMap(names).filter((name) => state.has(name));
  if (sides.every(isPlain) && written.length > 0 && written.every((name) => apart.includes(name))) return true;
  return sides.some((side, i) => {
    const other = sides[1 - i];
    if (!mentions(termOf(other), state)) return mentions(termOf(side), state);
    return side.kind === "name" && state.has(side.name) && isPlain(other) && !names(other).includes(side.name);
  });
}

/** The outcome of an equation at the topic's solution, if it is an answer and holds there. */
export function atSolution(link: Link, setting: Setting): Outcome | undefined {
  const { scope, termOf } = setting;
  const { solution, state } = TOPICS[scope.topic];
  if (!solution || !state.every((name) => scope.variables.has(name))) return undefined;
  if (!isAnswer([link.left, link.right], setting)) return undefined;
  const read = (text: string): Term => termOf(readFormula(text, { names: namesIn(scope) }));
  const values = new Map(Object.entries(solution.values).map(([name, text]) => [name, read(text)]));
  const there = (left: Term, relation: string, right: Term): Outcome =>
    decideRelation({ left: substitute(left, values), relation, right: substitute(right, values) }, setting).outcome;
  // The values and the ranges that the claim itself sets must admit the solution.
  const physical = topicScope(scope.topic).variables;
  const isAdmitted = (name: string): boolean => {
    const isPhysical = (bound: Range["bounds"][0]): boolean =>
      !!physical.get(name)?.bounds.some(({ relation, value }) => relation === bound.relation && value === bound.value);
    const own = scope.variables.get(name)?.bounds.filter((bound) => !isPhysical(bound)) ?? [];
    const given = scope.values.has(name) ? [{ relation: "=", value: termOf({ kind: "name", name, column: 1 }) }] : own;
    return given.every(({ relation, value }) => there(variable(name), relation, value).verdict === "verified");
  };
  if (!state.every(isAdmitted)) return undefined;
  const outcome = there(termOf(link.left), "=", termOf(link.right));
  return outcome.verdict === "verified" ? { ...outcome, holdsAt: solution.name } : undefined;
}

// A claim's conditions, put in force.
import { type Expression, FormulaError, parts } from "../../lib/formula/expression.js";
import type { Condition } from "./conditions.js";
import { impose, introduce } from "./declare.js";
import { differentiate } from "./derivative.js";
import type { Link } from "./link.js";
import { named } from "./phrase.js";
import { decideRelation } from "./relation.js";
import type { Domain } from "./samples.js";
import { createScope, dependsOnK, expand, finiteK, type Scope, unknownName, withValues } from "./scope.js";
import { apply, constant, substitute, type Term } from "./term.js";
import { TOPICS } from "./topics.js";

export interface Setting extends Domain {
  /** A formula as a function of the variables that are still free. */
  termOf(expression: Expression): Term;
}

/** Gives a defined name a numerical value, as in Ĉ = 0, through a free order parameter in which it is linear. */
function solveFor(scope: Scope, definition: Term, value: Term): void {
  const excess = withValues(apply("-", definition, value), scope.values);
  const free = TOPICS[scope.topic].state.filter((name) => excess.variables.has(name));
  const slopes = free.map((name) => ({ name, slope: differentiate(excess, name) }));
  const linear = slopes.find(({ slope }) => slope.variables.size === 0);
  if (!linear) return;
  const rest = substitute(excess, new Map([[linear.name, constant(0)]]));
  scope.values.set(linear.name, apply("negate", apply("/", rest, linear.slope)));
}

/** A copy of `outer` with the values and ranges of `conditions`. */
export function narrow(outer: Scope, conditions: readonly Condition[]): Scope {
  const scope = createScope(outer.topic, outer);
  const own = conditions.filter(({ name }) => !outer.definitions.has(name));
  for (const { name, column } of own) introduce(scope, name, column);
  for (const [i, condition] of own.entries()) {
    const { name, column, relation } = condition;
    if (own.slice(0, i).some((other) => other.name === name && [other.relation, relation].includes("="))) {
      throw new FormulaError(column, `${name} is given twice`);
    }
    if (relation !== "→") impose(scope, condition);
  }
  for (const { name, relation, value } of conditions) {
    const [definition, term] = [outer.definitions.get(name), relation === "=" && value && expand(value, scope)];
    if (definition && term && term.variables.size === 0) solveFor(scope, definition, term);
  }
  return scope;
}

/** A premise such as Δ = δ = 0 gives order parameters their value, as `at` does, even at the edge of their range. */
export function assume(premises: readonly Link[], scope: Scope): void {
  for (const { left, relation, right } of premises.toReversed()) {
    if (relation !== "=" || left.kind !== "name" || scope.values.has(left.name)) continue;
    const value = withValues(expand(right, scope), scope.values);
    const isState = scope.variables.has(left.name) && TOPICS[scope.topic].state.includes(left.name);
    if (isState && value.variables.size === 0) scope.values.set(left.name, value);
  }
}

/** Refuses a condition on a new name that nothing uses, which is a slip, and settles whether K is finite. */
export function createSetting(links: Link[], conditions: Condition[], outer: Scope, domain: Domain): Setting {
  const { scope } = domain;
  const formulas = links.flatMap(({ left, right, approach }) => [
    left,
    right,
    ...approach.map(({ name }) => named(name)),
  ]);
  const used = [...formulas, ...conditions.flatMap(({ value }) => value ?? [])]
    .flatMap((formula) => parts(formula))
    .flatMap((part) => ("name" in part ? part.name : []));
  const subjects = conditions.map(({ name }) => name);
  const finite = scope.values.has("K") || [...used, ...subjects].some((name) => dependsOnK(name, scope));
  const inverseK = finite ? finiteK() : new Map([["invK", constant(0)]]);
  const termOf = (expression: Expression): Term =>
    withValues(substitute(withValues(expand(expression, scope), scope.values), inverseK), scope.values);
  for (const { name, column, relation, value } of conditions) {
    const definition = outer.definitions.get(name);
    if (!definition && !outer.variables.has(name) && !used.includes(name)) throw unknownName(name, column, outer);
    if (!definition) continue;
    const sides = value && relation === "=" && [named(name), value].map(termOf);
    if (
      sides &&
      decideRelation({ left: sides[0], relation: "=", right: sides[1] }, domain).outcome.verdict === "verified"
    )
      continue;
    const variables = [...definition.variables].filter((each) => each !== "invK").join(", ");
    throw new FormulaError(column, `${name} cannot be set so, since it follows from ${variables || "its definition"}`);
  }
  return { ...domain, termOf };
}

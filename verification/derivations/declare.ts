import { FormulaError } from "../../lib/formula/expression.js";
import { loose } from "../../lib/formula/tokens.js";
import type { Condition } from "./conditions.js";
import { createScope, expand, namesIn, type Scope, withValues } from "./scope.js";
import { type Declaration, readStatement } from "./statement.js";
import { mentions, privateName, variable } from "./term.js";
import { namesOf, TOPICS, type Topic } from "./topics.js";
import { refuseReserved } from "./words.js";

function forget(scope: Scope, name: string): void {
  for (const table of [scope.variables, scope.values, scope.definitions, scope.functions]) table.delete(name);
}

/** Makes `name` a variable, if it is not one. */
export function introduce(scope: Scope, name: string, column: number): void {
  if (scope.variables.has(name)) return;
  refuseReserved(name, column);
  forget(scope, name);
  scope.variables.set(name, { integer: false, bounds: [] });
}

/** Gives a variable a value or narrows its range. `real` widens it to all numbers. */
export function impose(scope: Scope, { name, column, relation, value }: Condition): void {
  const { integer, bounds } = scope.variables.get(name) ?? { integer: false, bounds: [] };
  const term = value && expand(value, scope);
  if (term && relation === "=") {
    scope.values.set(name, term);
    if (!mentions(withValues(term, scope.values), scope.values)) return;
    throw new FormulaError(column, `${name} is given in terms of itself`);
  }
  if (term?.variables.has(name)) throw new FormulaError(column, `the range of ${name} depends on itself`);
  scope.values.delete(name);
  scope.variables.set(name, {
    integer: relation === "integer" || (integer && relation !== "real"),
    bounds: term ? [...bounds, { relation, value: term }] : relation === "real" ? [] : bounds,
  });
}

/** A warning where a declaration hides a name of the topic, or differs from a known one only in letter case. */
function warning(scope: Scope, name: string): string[] {
  if (scope.variables.has(name)) return [];
  if (namesOf(scope.topic).includes(name)) return [`From here on, ${name} is yours and no longer the topic's.`];
  const alike = namesIn(scope).find((known) => known !== name && loose(known) === loose(name));
  return alike && !namesIn(scope).includes(name) ? [`${name} is a new name, and not ${alike}.`] : [];
}

/** Adds a declaration to the scope, and returns any warnings. */
export function declare(scope: Scope, declaration: Declaration): string[] {
  if (declaration.kind === "let") {
    return declaration.conditions.flatMap((condition) => {
      const { name, column, relation, value } = condition;
      if (relation === "→") throw new FormulaError(column, "a limit belongs to a claim");
      const warnings = warning(scope, name);
      if (value && relation === "=" && !scope.variables.has(name)) {
        refuseReserved(name, column);
        const meaning = expand(value, scope);
        forget(scope, name);
        scope.definitions.set(name, meaning);
      } else {
        introduce(scope, name, column);
        impose(scope, condition);
      }
      return warnings;
    });
  }
  if (declaration.kind === "normal") throw new FormulaError(declaration.column, "normal variables are not known");
  const { name, body, column } = declaration;
  if (declaration.kind === "rate") {
    if (scope.definitions.has(name)) throw new FormulaError(column, `${name} is not a variable; declare it with "let"`);
    const replaced = scope.rates.has(name) ? [`This replaces the earlier equation for ${name}.`] : warning(scope, name);
    introduce(scope, name, column);
    scope.rates.set(name, { time: declaration.time, value: expand(body, scope) });
    return replaced;
  }
  refuseReserved(name, column);
  if (scope.variables.has(name)) throw new FormulaError(column, `${name} is a variable; choose another name`);
  const warnings = warning(scope, name);
  const parameters = declaration.parameters.map(privateName);
  const meaning = expand(
    body,
    scope,
    new Map(declaration.parameters.map((typed, i) => [typed, variable(parameters[i])])),
  );
  forget(scope, name);
  scope.functions.set(name, { parameters, body: meaning });
  return warnings;
}

const declarations = new Map<string, Declaration>();

/** The scope at the start of a topic. */
export function topicScope(topic: Topic): Scope {
  const scope = createScope(topic);
  for (const [, line] of TOPICS[topic].entries) {
    const declaration = declarations.get(line) ?? (readStatement(line, scope) as Declaration);
    declarations.set(line, declaration);
    declare(scope, declaration);
  }
  return scope;
}

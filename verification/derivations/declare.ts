import { FormulaError } from "../../lib/formula/expression.js";
import { loose } from "../../lib/formula/tokens.js";
import { signOf } from "./ball.js";
import { compareAll } from "./compare.js";
import type { Condition } from "./conditions.js";
import { evaluator, PRECISIONS } from "./evaluate.js";
import { choleskyTerms } from "./gaussian.js";
import { createScope, expand, namesIn, type Scope, withValues } from "./scope.js";
import { type Declaration, readStatement } from "./statement.js";
import { mentions, privateName, type Term, variable } from "./term.js";
import { namesOf, TOPICS, type Topic } from "./topics.js";
import { refuseReserved } from "./words.js";

function forget(scope: Scope, name: string): void {
  for (const table of [scope.variables, scope.values, scope.definitions, scope.functions, scope.normals])
    table.delete(name);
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

function declareNormal(scope: Scope, { names, mean, covariance, column }: Declaration & { kind: "normal" }): string[] {
  const warnings = names.flatMap((name) => warning(scope, name));
  for (const name of names) {
    forget(scope, name);
    introduce(scope, name, column);
  }
  const [means, ...rows] = [mean, ...covariance].map((row) => row.map((entry) => expand(entry, scope)));
  const refuse = (reason: string): never => {
    throw new FormulaError(column, reason);
  };
  if (new Set(names).size < names.length) refuse("a variable is named twice");
  if ([means, ...rows].flat().some((entry) => mentions(entry, new Set([...names, ...scope.normals.keys()])))) {
    refuse("a mean or a covariance cannot hold a normal variable");
  }
  const differ = (a: Term, b: Term): boolean =>
    a !== b && compareAll(a, b, { scope, seed: 0 }).some(({ status }) => status === "less" || status === "greater");
  if (rows.some((row, i) => row.some((entry, j) => j < i && differ(entry, rows[j][i]))))
    refuse("the covariance matrix is not symmetric");
  const pivots = choleskyTerms(rows).pivots.filter(({ variables }) => variables.size === 0);
  if (pivots.map(evaluator(new Map(), PRECISIONS[0])).some((pivot) => typeof pivot !== "string" && signOf(pivot) < 0)) {
    refuse("the covariance matrix gives some combination of the variables a negative variance");
  }
  // An earlier variable keeps no covariance with one that is declared anew.
  for (const [name, law] of scope.normals) {
    scope.normals.set(name, {
      ...law,
      covariances: new Map([...law.covariances].filter(([other]) => !names.includes(other))),
    });
  }
  for (const [i, name] of names.entries()) {
    scope.normals.set(name, { mean: means[i], covariances: new Map(names.map((other, j) => [other, rows[i][j]])) });
  }
  return warnings;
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
  if (declaration.kind === "normal") return declareNormal(scope, declaration);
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

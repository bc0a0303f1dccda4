// What a solution assumes, and which of it bears on a claim.
import { type Expression, parts } from "../../../lib/formula/expression.js";
import { printFormula } from "../../../lib/formula/print.js";
import type { Condition } from "../conditions.js";
import type { Scope } from "../scope.js";
import type { Chain, Claim, Side } from "../statement.js";
import { TOPICS } from "../topics.js";
import type { Passage } from "./sentences.js";

export interface Assumption {
  /** Values, ranges and limits, or else an equation or inequality as a `premise`. */
  conditions: Condition[];
  premise?: Chain;
  passage: Passage;
  /** One that `follows` its claims holds for those alone. One on a new name holds until it is replaced. */
  extent: "follows" | "sentence" | "part" | "document";
}

export function formulasOf(claim: Claim): Expression[] {
  const values = claim.conditions.flatMap(({ value }) => value ?? []);
  if (claim.kind !== "chain") return [...claim.of, ...values, ...claim.point.flatMap(({ value }) => value ?? [])];
  return [...[claim, ...(claim.premises ?? [])].flatMap(({ sides }) => sides.map(({ formula }) => formula)), ...values];
}

export const namesWritten = (formulas: readonly Expression[]): string[] =>
  formulas.flatMap((formula) => parts(formula)).flatMap((part) => ("name" in part ? part.name : []));

/** The variables on which formulas depend, directly or through definitions and rates. */
export function variablesOf(formulas: readonly Expression[], scope: Scope): Set<string> {
  const hasRate = namesWritten(formulas).includes("diff");
  return new Set(
    namesWritten(formulas).flatMap((name) => {
      const rate = hasRate ? scope.rates.get(name)?.value : undefined;
      const meaning = scope.definitions.get(name) ?? scope.functions.get(name)?.body ?? scope.values.get(name) ?? rate;
      return [name, ...(meaning?.variables ?? [])].filter((each) => scope.variables.has(each));
    }),
  );
}

export const isDerivative = (formula: Expression): boolean => formula.kind === "call" && formula.name === "diff";
export const isNamed = (formula: Expression): boolean => formula.kind === "name" || isDerivative(formula);

/** The links of a chain that spell out a derivative or a defined name, as the first of ∂f/∂Ŝ = … = 0 does. */
export function spelledOut({ sides, relations }: Chain, scope: Scope): [quantity: Side, formula: Side][] {
  const isQuantity = ({ formula }: Side): boolean =>
    isDerivative(formula) || (formula.kind === "name" && scope.definitions.has(formula.name));
  const isFormula = ({ formula }: Side): boolean => !isNamed(formula) && formula.kind !== "number";
  return relations.flatMap((relation, i) => {
    const [quantity, formula] = isQuantity(sides[i]) ? [sides[i], sides[i + 1]] : [sides[i + 1], sides[i]];
    return relation === "=" && isQuantity(quantity) && isFormula(formula) ? [[quantity, formula]] : [];
  });
}

/** The latest word on a variable counts. Ranges add up, unless they exclude each other or the first was only a case. */
function replaces(later: Condition, earlier: Condition, wasCase: boolean): boolean {
  if (later.name !== earlier.name) return false;
  if (later.relation === "=" || /[=→]/.test(earlier.relation)) return true;
  const bound = (signs: RegExp): number => {
    const value = [later, earlier].find(({ relation }) => signs.test(relation))?.value;
    return Number(value && printFormula(value));
  };
  return later.relation !== "→" && (wasCase || bound(/[>≥]/) >= bound(/[<≤]/));
}

/**
 * The conditions and premises that bear on the claim of `passage`. `own` are the assumptions that follow it directly.
 *
 * A sentence's assumptions reach on through its paragraph, but there they give way: "For K = 1 it is 1. So Q = 1/K"
 * claims the formula for every K. A value then skips a claim that names its variable, and a limit an exact claim.
 * So does "take K = 1" after its paragraph. No value of K reaches a later sentence's formula for every K.
 */
export function bearingOn(
  claim: Claim,
  passage: Passage,
  assumptions: readonly Assumption[],
  own: readonly Assumption[],
  scope: Scope,
): { conditions: Condition[]; limits: Condition[]; premises: Chain[] } {
  const formulas = formulasOf(claim);
  const [written, variables] = [namesWritten(formulas), variablesOf(formulas, scope)];
  const stated = claim.kind === "chain" ? claim.conditions : [...claim.point, ...claim.conditions];
  const hasLimit =
    stated.some(({ relation }) => relation === "→") ||
    (claim.kind === "chain" && claim.sides.some(({ limit }) => limit));
  const isPoint = claim.kind !== "chain";
  const isForEveryK =
    claim.kind === "chain" &&
    written.includes("K") &&
    claim.sides.every(({ formula }) => variablesOf([formula], scope).has("K"));
  const isLimit = claim.kind === "chain" && claim.relations.includes("→");
  const later = [...stated];
  const bearing = { conditions: [] as Condition[], limits: [] as Condition[], premises: [] as Chain[] };
  const candidates = [...assumptions.filter((each) => !own.includes(each)), ...own].reverse().flatMap((assumption) => {
    const { extent, passage: source } = assumption;
    const isNear = source.sentence === passage.sentence;
    const isDirect = own.includes(assumption) || (isNear && extent !== "follows");
    const isInForce = extent === "follows" ? isNear : extent !== "sentence" || source.paragraph === passage.paragraph;
    const isExample =
      source.cue === "choose" &&
      source.paragraph !== passage.paragraph &&
      assumption.conditions.every(({ value }) => value?.kind === "number");
    const givesWay = !isDirect && (extent === "follows" || extent === "sentence" || (extent === "part" && isExample));
    const conditions = assumption.conditions.filter(({ name, relation }) => {
      if (relation === "→") return !hasLimit && (isDirect || isAsymptotic(claim));
      if (name === "K" && relation === "=" && isForEveryK && !isDirect) return false;
      return !(givesWay && relation === "=" && written.includes(name));
    });
    if (!isDirect && !isInForce) return [];
    const isCase = source.cue === "for" || source.cue === "if";
    const fresh = conditions.filter((condition) =>
      later.every((other) => !replaces(other, condition, isCase && !isDirect)),
    );
    later.push(...fresh);
    return { conditions: fresh, premise: assumption.premise };
  });
  // A value such as Q = K R² brings in further variables, and with them further assumptions.
  const pending = candidates.flatMap(({ conditions }) => conditions).reverse();
  // Any order parameter that is set bears on whether a claim can hold at the fixed point.
  const { state } = TOPICS[scope.topic];
  const bears = ({ name, relation }: Condition): boolean =>
    isPoint ||
    (relation !== "→" && state.includes(name) && state.some((each) => variables.has(each))) ||
    variables.has(name) ||
    scope.definitions.has(name) ||
    (name === "K" && (relation === "=" || isLimit) && variables.has("invK"));
  for (let size = -1; size < variables.size; ) {
    size = variables.size;
    for (const name of variablesOf(
      pending.filter(bears).flatMap(({ value }) => value ?? []),
      scope,
    ))
      variables.add(name);
  }
  for (const condition of pending.filter(bears))
    bearing[condition.relation === "→" ? "limits" : "conditions"].push(condition);
  const isRelated = ({ sides }: Chain): boolean =>
    [
      ...variablesOf(
        sides.map(({ formula }) => formula),
        scope,
      ),
    ].some((name) => variables.has(name));
  // A wrong formula for a derivative would follow from the premise that this derivative is zero.
  const spelled = claim.kind === "chain" ? spelledOut(claim, scope).map(([{ formula }]) => formula) : [];
  const derivatives = spelled.filter(isDerivative).map(printFormula);
  const premises = candidates
    .flatMap(({ premise }) => premise ?? [])
    .filter(({ sides }) => sides.every(({ formula }) => !derivatives.includes(printFormula(formula))))
    .reverse();
  return { ...bearing, premises: premises.some(isRelated) ? premises : [] };
}

/** Whether a claim is written as an approximation or a limit. */
export function isAsymptotic(claim: Claim): boolean {
  const hasOrder = namesWritten(formulasOf(claim)).some((name) => /^o$/i.test(name));
  return claim.kind === "chain" && (hasOrder || claim.relations.some((relation) => "≈~→".includes(relation)));
}

// Whether a formula of a solution defines, assumes or claims.
import { FormulaError } from "../../../lib/formula/expression.js";
import { tokenize } from "../../../lib/formula/tokens.js";
import { prepareClaim } from "../claim.js";
import { type Condition, cut, unwrapped } from "../conditions.js";
import type { Scope } from "../scope.js";
import { type Chain, type Claim, readStatement } from "../statement.js";
import { namesOf, TOPICS } from "../topics.js";
import { isBuiltInCall, isNew, typedWords } from "../words.js";
import { formulasOf, namesWritten, variablesOf } from "./assumptions.js";
import { RELATION } from "./pieces.js";
import type { Passage } from "./sentences.js";

export type Role =
  | { kind: "claim" }
  /** A `tentative` one has no word such as "let", and stands only if it is used. One that `replaces` a formula of the topic is first tried as a claim. */
  | { kind: "definition"; name: string; tentative?: boolean; replaces?: boolean }
  | { kind: "assumption"; conditions: Condition[]; premise?: Chain };

export const DECLARATION = /^\s*let\s|:=|≔|\\coloneqq|\\triangleq/i;
const CLAIM: Role = { kind: "claim" };

/** The result of `read`, or nothing if the text cannot be read so. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FormulaError) return undefined;
    throw error;
  }
}

/** The topic's variables that are chosen and not solved for, such as K and η. */
function isSetting(name: string, { topic, variables }: Scope): boolean {
  return (
    variables.has(name) && namesOf(topic).includes(name) && !TOPICS[topic].state.includes(name) && !"xyz".includes(name)
  );
}

/** What stands before the first "=": a name, a function with its parameters, or a rate. */
export function headOf(text: string): { name: string; form: "name" | "function" | "rate" } | undefined {
  const [before, sign] = text.split(/(?<![<>!~])(=|≡|\\equiv)/, 2);
  const head = sign ? attempt(() => typedWords(before)) : undefined;
  if (!head) return undefined;
  const [first, next] = attempt(() => tokenize(before, { names: [] })) ?? head;
  const [, rate] = /^(\w+)\/(?:t|tau|alpha)$/.exec(first.text) ?? [];
  if (rate && next.kind === "end") return { name: rate, form: "rate" };
  if (head[0].kind !== "name") return undefined;
  if (head.length === 2) return { name: head[0].text, form: "name" };
  const inside = head[1].text === "(" ? unwrapped(head.slice(1)) : undefined;
  const parameters = inside && attempt(() => cut(inside, [","]));
  return parameters?.every((each) => each.length === 2 && each[0].kind === "name")
    ? { name: head[0].text, form: "function" }
    : undefined;
}

/** `text` as values, ranges and limits that can be put in force. */
export function conditionsIn(text: string, scope: Scope): Condition[] | undefined {
  return attempt(() => {
    const claim = readStatement(`0 = 0 for ${text}`, scope) as Claim;
    const { conditions } = claim;
    const names = conditions.map(({ name }) => name);
    const isPlain = names.every(
      (name) => scope.variables.has(name) || scope.definitions.has(name) || isNew(name, scope),
    );
    if (claim.kind !== "chain" || !isPlain || conditions.some(({ relation }) => relation === "")) return undefined;
    const trial = readStatement(`${names.join(" + ")} = 0 for ${text}`, scope) as Claim;
    prepareClaim({ ...trial, conditions: conditions.filter(({ relation }) => relation !== "→") }, scope, 0);
    const targets = namesWritten(conditions.flatMap(({ relation, value }) => (relation === "→" && value) || []));
    if (targets.some((name) => isNew(name, scope))) return undefined;
    return conditions;
  });
}

export const isNumerical = ({ value }: Condition, scope: Scope): boolean =>
  !value || variablesOf([value], scope).size === 0;

/** The letter of a name, without its subscript. */
const stem = (name: string): string => name.split("_")[0];

/** R_end = … may be the topic's result under another name, and so has to be checked. */
const resemblesResult = (name: string, { topic }: Scope): boolean =>
  namesOf(topic).some((known) => known.includes("_") && stem(known) === stem(name));

function definitionRole({ text, cue, style }: Passage, scope: Scope): Role | undefined {
  const head = headOf(text);
  if (!head) return undefined;
  const { name, form } = head;
  const isStrong = cue === "define" || cue === "assume" || /≡|\\equiv/.test(text);
  const isCued = isStrong || !/^(none|result)$/.test(cue);
  const isTopics = namesOf(scope.topic).includes(name);
  const definition: Role = { kind: "definition", name };
  if (form === "rate") {
    if (scope.rates.has(name) || scope.definitions.has(name)) return undefined;
    return isCued ? definition : isTopics && !"xyz".includes(name) ? undefined : { ...definition, tentative: true };
  }
  if (!isNew(name, scope)) {
    const isOwn = !isTopics && (form === "function" ? scope.functions : scope.definitions).has(name);
    if (isOwn)
      return cue === "define" ||
        cue === "choose" ||
        (isCued && form === "function") ||
        (cue === "assume" && !/=\s*-?[\d.]+\s*$/.test(text))
        ? definition
        : undefined;
    const isShort = name.length === 1 && scope.definitions.has(name) && !/=\s*-?[\d.]+\s*$/.test(text);
    return isShort && isStrong && cue !== "none" && cue !== "result" ? { ...definition, replaces: true } : undefined;
  }
  if (form === "function" && isBuiltInCall(name) && !isStrong) return undefined;
  if (isStrong) return definition;
  if (resemblesResult(name, scope)) {
    return isCued ? { ...definition, tentative: true } : undefined;
  }
  if (isCued) return definition;
  const isRemark = style === "inline" && cue === "none" && form === "function";
  return { ...definition, tentative: !isRemark };
}

/** `alone` says that no claim of the sentence comes later, or directly before. */
function conditionRole(passage: Passage, conditions: Condition[], scope: Scope, alone: boolean): Role | undefined {
  const { cue, style, beside, opening, dependent, located } = passage;
  const isGiven = (condition: Condition): boolean =>
    (isSetting(condition.name, scope) || (isNew(condition.name, scope) && !resemblesResult(condition.name, scope))) &&
    (condition.relation !== "=" || isNumerical(condition, scope));
  const isLimit = ({ name, relation }: Condition): boolean => relation === "→" && !scope.definitions.has(name);
  const isRange = ({ name, relation }: Condition): boolean => relation !== "=" && !scope.definitions.has(name);
  const assumption: Role = { kind: "assumption", conditions };
  if (cue === "none" || cue === "result") {
    if (beside && style !== "line" && conditions.every((each) => isGiven(each) || isRange(each))) return assumption;
    if (/≪|≫|<<|>>|\\(ll|gg)\b/.test(passage.text) && conditions.every(isRange)) return assumption;
    const isAside = style === "inline" && cue === "none";
    const isPositive = ({ name, relation, value }: Condition): boolean =>
      isState(name, scope) && relation === ">" && value?.kind === "number" && value.digits === "0";
    if (isAside && conditions.every(isPositive)) return assumption;
    return isAside && conditions.every((each) => isGiven(each) || (isLimit(each) && !isState(each.name, scope)))
      ? assumption
      : undefined;
  }
  // "The fixed point is at R = 0" and "Solving the equations: Q = 1/K" give results.
  const isSolved = ({ value }: Condition): boolean => {
    const variables = [...variablesOf(value ? [value] : [], scope)];
    return variables.length > 0 && variables.every((name) => isSetting(name, scope));
  };
  const values = conditions.filter(({ name, relation }) => relation === "=" && isState(name, scope));
  if (values.some((each) => located || (alone && dependent && (!opening || isSolved(each))))) return CLAIM;
  const isVariable = ({ name }: Condition): boolean => !scope.definitions.has(name);
  const isFree = ({ name }: Condition): boolean =>
    [...(scope.definitions.get(name)?.variables ?? [])].some((each) => each !== "K");
  return conditions.every(
    (each) => isVariable(each) || (isFree(each) && each.relation === "=" && isNumerical(each, scope)),
  )
    ? assumption
    : undefined;
}

const isState = (name: string, { topic }: Scope): boolean => TOPICS[topic].state.includes(name);

/** Whether a claim is about the topic's own formulas, with nothing but K left free. Nobody can assume that. */
export function isSettled(claim: Claim, scope: Scope): boolean {
  const formulas = formulasOf(claim);
  const variables = [...variablesOf(formulas, scope)];
  return (
    variables.length === 0 ||
    (variables.every((name) => name === "K") && namesWritten(formulas).some((name) => scope.definitions.has(name)))
  );
}

/** Whether all the variables of a claim are the topic's, so that its fixed point can tell if it holds. */
export function isOfTopic(claim: Claim, scope: Scope): boolean {
  return [...variablesOf(formulasOf(claim), scope)].every((name) => isSetting(name, scope) || isState(name, scope));
}

function premiseRole(
  { text, cue, demanded }: Passage,
  scope: Scope,
  previous: Claim | undefined,
  alone: boolean,
): Role | undefined {
  const claim = attempt(() => readStatement(text, scope, previous));
  if (claim?.kind !== "chain" || claim.premises || claim.relations.some((relation) => "≈~→".includes(relation)))
    return undefined;
  if (claim.conditions.length > 0 || isSettled(claim, scope) || !attempt(() => prepareClaim(claim, scope, 0)))
    return undefined;
  const [, right, ...more] = claim.sides.map(({ formula }) => formula);
  const isEquation = cue === "assume" || cue === "if" || cue === "define";
  const isLevel = ((cue === "for" && !alone) || cue === "choose") && more.length === 0 && right.kind === "number";
  const isAssumed = isEquation || isLevel || (demanded && !isOfTopic(claim, scope));
  return isAssumed ? { kind: "assumption", conditions: [], premise: claim } : undefined;
}

/** A formula is a claim unless its words, and what it is about, show that it is not. */
export function roleOf(passage: Passage, scope: Scope, previous: Claim | undefined, alone: boolean): Role {
  const isBare = passage.style === "line" && /^(none|result)$/.test(passage.cue);
  const conditions = isBare ? undefined : conditionsIn(passage.text, scope);
  const isLocalValue =
    passage.cue !== "define" && conditions?.every((each) => isNumerical(each, scope)) && passage.cue !== "assume";
  const asCondition = conditions && conditionRole(passage, conditions, scope, alone);
  return (
    (isLocalValue ? asCondition : undefined) ??
    definitionRole(passage, scope) ??
    asCondition ??
    premiseRole(passage, scope, previous, alone) ??
    CLAIM
  );
}

export const unknownIn = (error: unknown): string | undefined =>
  error instanceof FormulaError ? /^unknown name (\w+)/.exec(error.reason)?.[1] : undefined;

/** Whether `text` is made of names or commands that the checker does not know. */
function isForeign(text: string, scope: Scope): boolean {
  try {
    prepareClaim(readStatement(`0 = ${text}`, scope) as Claim, scope, 0);
    return false;
  } catch (error) {
    return unknownIn(error) !== undefined || (error instanceof FormulaError && /not understood/.test(error.reason));
  }
}

/** Whether a formula that cannot be read only explains symbols, as "α = P/N", "i = 1, …, K" and "for x ≠ 0" do. */
export function isNotation({ text, cue, style }: Passage, scope: Scope): boolean {
  const [, body, ...more] = text.split(new RegExp(RELATION));
  const head = headOf(text);
  if (body === undefined || more.length > 0 || DECLARATION.test(text) || (cue === "none" && style !== "inline"))
    return false;
  if (cue === "result") return head?.name === "alpha" && isForeign(body, scope);
  if (/^\s*[01]\s*,[\s\d,]*(\\[lc]?dots|…|\.\.\.)/.test(body)) return true;
  if (/∈|\\in\b/.test(text))
    return isForeign(body, scope) || isForeign(text.split(/∈|\\in\b/)[0], scope) || /\\(mathbb|[lc]?dots)/.test(body);
  if (/≠|!=|\\neq?\b/.test(text)) return cue !== "none";
  const isSymbol = head && (isNew(head.name, scope) || isSetting(head.name, scope));
  return (cue === "define" || isSymbol === true) && isForeign(body, scope);
}

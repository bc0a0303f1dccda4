// The words of a worksheet: its keywords, and the names of a scope.
import { closing } from "../../lib/formula/derivatives.js";
import { FormulaError } from "../../lib/formula/expression.js";
import { CONSTANTS } from "../../lib/formula/functions.js";
import { GREEK } from "../../lib/formula/spelling.js";
import type { Token } from "../../lib/formula/token.js";
import { loose, scan, tokenize } from "../../lib/formula/tokens.js";
import { CLAUSE_WORDS, RANGE_WORDS, SIZE_WORDS } from "./conditions.js";
import { namesIn, type Scope, unknownName } from "./scope.js";
import { namesOf } from "./topics.js";

export const POINT_WORDS = ["fixed", "saddle", "stationary"];
const SYNONYMS = new Map(Object.entries({ "∞": "inf", infinity: "inf", infty: "inf", oo: "inf", limit: "lim" }));
const KEYWORDS = [
  ...[...CLAUSE_WORDS, ...RANGE_WORDS, ...SIZE_WORDS, ...POINT_WORDS, ...SYNONYMS.keys()],
  ...["let", "and", "of", "is", "point", "lim", "inf", "implies", "imply"],
];
const RESERVED_FUNCTIONS = ["diff", "sum", "kron", "O", "o"];

/** Words that are functions before a bracket, unless the user has given them another meaning. */
const CALLED = new Map([
  ...["H", "Phi", "gamma", "factorial", "binomial", "root", "mean", "prod", "integral", "gaussian"].map(
    (name) => [name, name] as const,
  ),
  ...Object.entries({ E: "mean", Gamma: "gamma", Theta: "step", theta: "step", binom: "binomial" }),
]);

/** The notations that are read as calls, and so need the function's name to be free. */
const NOTATIONS = new Map(
  Object.entries({
    ...{ mean: /⟨|\\langle|𝔼|\\mathbb|\bE\s*\[/u, gamma: /Γ|Gamma/, factorial: /!/, binomial: /binom\b|\\choose/ },
    ...{ root: /sqrt\s*\[/, prod: /∏|\\prod/, integral: /∫|\\i+nt/, gaussian: /∫|\\i+nt/, prime: /['′]|\\prime/ },
  }),
);

export function refuseReserved(name: string, column: number): void {
  if (CONSTANTS.has(name) || KEYWORDS.includes(name) || RESERVED_FUNCTIONS.includes(name)) {
    throw new FormulaError(column, `${name} is built in; choose another name`);
  }
}

/** The tokens of a line with its names as typed, from which new names can be told. */
export function typedWords(text: string): Token[] {
  return scan(text).map((token) => {
    const lower = token.text.toLowerCase();
    return KEYWORDS.includes(lower) ? { ...token, text: lower } : token;
  });
}

/** K and the topic's longer names may be typed in any letter case. Q and q, or δ and Δ, are different things. */
function caselessNames({ topic }: Scope): string[] {
  const long = namesOf(topic).filter((name) => name.length > 1 && !GREEK.has(name));
  return ["K", "pi", ...long, ...KEYWORDS, "diff", "sum", "kron"];
}

/** Whether a word, as typed, is a name or function of the scope. */
export function isKnown(word: string, scope: Scope): boolean {
  const plain = (name: string): string => name.replaceAll("_", "");
  const isOwn = [...namesIn(scope), ...scope.functions.keys()].some((name) => plain(name) === plain(word));
  return isOwn || caselessNames(scope).some((name) => loose(name) === loose(word));
}

export const isKeyword = (word: string): boolean => KEYWORDS.includes(word.toLowerCase());
export const isBuiltInCall = (word: string): boolean => CALLED.has(word);

/** Whether a word means nothing yet, not even a product of names. */
export function isNew(word: string, scope: Scope): boolean {
  if (
    isKnown(word, scope) ||
    plateauAliases(scope).has(word) ||
    CONSTANTS.has(word) ||
    RESERVED_FUNCTIONS.includes(word)
  )
    return false;
  const tokens = tokenize(word, { names: namesIn(scope), caseless: [] });
  return tokens.length === 2 && tokens[0].kind === "name";
}

/**
 * A name before a bracket is a factor. Where it was more likely meant as a function it is refused, except that a
 * topic's formula may list its variables, as in ε_pl(K). That list is dropped.
 */
function withoutArguments(tokens: Token[], scope: Scope, names: string[]): Token[] {
  const lists = new Map<string, string>();
  const result = [...tokens];
  for (let i = tokens.findIndex(({ text }) => text === "≔") + 1; i < result.length - 1; i++) {
    const [{ kind, text: name, column }, open] = [result[i], result[i + 1]];
    const isLimit = result[i - 1]?.text === "^";
    if (kind !== "name" || KEYWORDS.includes(name) || isLimit) continue;
    if (name === "E" && open.text === "[") {
      throw new FormulaError(column, "this is ambiguous, since E is a name of yours; write E*(…) or ⟨…⟩");
    }
    if (open.text !== "(" || name === "K") continue;
    const inside = result.slice(i + 2, closing(result, i + 1)).map(({ text }) => text);
    const [definition, list] = [scope.definitions.get(name), inside.join("")];
    const listed = definition && inside.every((word, k) => (k % 2 === 1 ? word === "," : scope.variables.has(word)));
    const isFormula = listed && inside.some((word) => definition.variables.has(word)) && /^(f|eps_g|.*_pl)$/.test(name);
    if (isFormula && (lists.get(name) ?? list) === list) {
      lists.set(name, list);
      result.splice(i + 1, inside.length + 2);
    } else if (open.spaced && !(inside.length === 1 && /^[a-z]\w*$/i.test(list))) continue;
    else if (!names.includes(name) && !CONSTANTS.has(name)) {
      if (!tokens.some(({ kind, text }) => kind === "differential" && text.slice(1) === name))
        throw unknownName(name, column, scope);
    } else if (
      (inside.length === 1 && !list.includes("/")) ||
      (definition && inside[1] === ",") ||
      (definition && /^[fg]$/.test(name))
    ) {
      const advice = `write ${name}*(${list}) for a product, or end the claim with "at" and the values`;
      throw new FormulaError(column, `${name} is not a function; ${advice}`);
    }
  }
  return result;
}

/** Other names for the topic's values on the plateau, such as R^* and ε_g^pl, and ε for ε_g, as far as the user has not taken them. */
function plateauAliases(scope: Scope): Map<string, string> {
  const values = namesOf(scope.topic).filter((name) => name.endsWith("_pl"));
  const aliases = values.flatMap((name) =>
    ["star", "p", "fp", "plateau", ...(name === "eps_pl" ? ["g_pl", "g_star", "g_plateau"] : [])].map(
      (ending) => [name.replace(/pl$/, ending), name] as const,
    ),
  );
  const error = namesOf(scope.topic).includes("eps_g") ? [["eps", "eps_g"] as const] : [];
  return new Map([...aliases, ...error].filter(([alias]) => !namesIn(scope).includes(alias)));
}

/** δ_ij as kron(i, j). */
function withKronecker(token: Token, names: readonly string[]): Token[] {
  const [, first, second] = (!names.includes(token.text) && /^delta_([a-z])_?([a-z])$/.exec(token.text)) || [];
  if (!first) return [token];
  const kinds = ["function", "symbol", "name", "symbol", "name", "symbol"] as const;
  return ["kron", "(", first, ",", second, ")"].map((text, i) => ({ ...token, kind: kinds[i], text }));
}

/** The tokens of a line, in which the `extra` names are known too. */
export function knownWords(text: string, scope: Scope, extra: readonly string[]): Token[] {
  const aliases = new Map([...plateauAliases(scope)].filter(([alias]) => !extra.includes(alias)));
  const names = [...namesIn(scope), ...extra, ...KEYWORDS, ...aliases.keys()];
  const functions = [...scope.functions.keys(), ...RESERVED_FUNCTIONS].filter((name) => !extra.includes(name));
  for (const [name, notation] of NOTATIONS) {
    if (scope.functions.has(name) && notation.test(text)) {
      throw new FormulaError(1, `this line needs the built-in ${name}; give your function another name`);
    }
  }
  // The letter γ is never the gamma function.
  const isTaken = (word: string): boolean =>
    names.includes(word) || functions.includes(word) || (word === "gamma" && /γ|\\gamma/.test(text));
  const called = new Map([...CALLED].filter(([word]) => !isTaken(word)));
  const tokens = tokenize(text, { names, functions, called, caseless: caselessNames(scope) }).flatMap((token) =>
    withKronecker({ ...token, text: aliases.get(token.text) ?? token.text }, names),
  );
  const indices = /sum|prod|integral|gaussian|[∑Σ∏]/i.test(text)
    ? tokens.filter((_, i) => /^[,=]$/.test(tokens[i + 1]?.text))
    : [];
  return withoutArguments(tokens, scope, [...names, ...indices.map((index) => index.text)]).map((token) => {
    const text = SYNONYMS.get(token.text);
    return text ? { ...token, kind: "name", text } : token;
  });
}

// The words of a worksheet: its keywords, and the names of a scope.
import { FormulaError } from "../../lib/formula/expression.js";
import { CONSTANTS } from "../../lib/formula/functions.js";
import { scan, type Token, tokenize } from "../../lib/formula/tokens.js";
import { CLAUSE_WORDS, RANGE_WORDS, SIZE_WORDS } from "./conditions.js";
import { namesIn, type Scope, unknownName, WORKSHEET_FUNCTIONS } from "./scope.js";

export const POINT_WORDS = ["fixed", "saddle", "stationary"];
const SYNONYMS = new Map(Object.entries({ "∞": "inf", infinity: "inf", infty: "inf", oo: "inf", limit: "lim" }));
const KEYWORDS = [
  ...[...CLAUSE_WORDS, ...RANGE_WORDS, ...SIZE_WORDS, ...POINT_WORDS, ...SYNONYMS.keys()],
  ...["let", "and", "of", "is", "point", "lim", "inf"],
];

export function refuseReserved(name: string, column: number): void {
  if (CONSTANTS.has(name) || KEYWORDS.includes(name) || WORKSHEET_FUNCTIONS.has(name)) {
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

/** The letters that may be the indices of sums, as i is in sum(…, i, 1, K). */
function indices(text: string): string[] {
  if (!/sum/i.test(text)) return [];
  return [...text.matchAll(/,\s*([a-z])\s*(?=,)/g)].map(([, letter]) => letter);
}

/** The tokens of a line, in which the `extra` names are known too. */
export function knownWords(text: string, scope: Scope, extra: readonly string[]): Token[] {
  const names = [...namesIn(scope), ...extra, ...KEYWORDS, ...indices(text)];
  const functions = [...scope.functions.keys(), ...WORKSHEET_FUNCTIONS.keys()].filter((name) => !extra.includes(name));
  const tokens = tokenize(text, { names, functions });
  // A name before a bracket is a factor. These are the cases in which it was more likely meant as a function.
  for (const [i, { kind, text: name, column }] of tokens.entries()) {
    const [open, inside, close] = tokens.slice(i + 1, i + 4);
    if (kind !== "name" || open.text !== "(" || open.spaced) continue;
    if (!names.includes(name) && !CONSTANTS.has(name)) throw unknownName(name, column, scope);
    if (scope.definitions.has(name) && /^[),]$/.test(close?.text)) {
      const advice = `write ${name}*${inside.text} for a product, or end the claim with "at" and the values`;
      throw new FormulaError(column, `${name} is not a function; ${advice}`);
    }
  }
  return tokens.map((token) => {
    const text = SYNONYMS.get(token.text);
    return text ? { ...token, kind: "name", text } : token;
  });
}

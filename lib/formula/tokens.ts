import { withDerivatives, withDifferentials } from "./derivatives.js";
import { FormulaError } from "./expression.js";
import { CONSTANTS, functionNamed } from "./functions.js";
import { GREEK, respell } from "./spelling.js";
import type { Token } from "./token.js";

/** The most characters in a formula. */
const MAX_FORMULA_LENGTH = 2000;
/** A longer word is not a product of names, and splitting it takes the square of its length. */
const LONGEST_RUN = 24;

/** The names that the reader knows, beside the built-in ones. They let it read `MR^2` as M·R², and `k` as K. */
export interface Vocabulary {
  names: readonly string[];
  functions?: readonly string[];
  /** Words that stand for a function only before a bracket, as Γ does for `gamma`. */
  called?: ReadonlyMap<string, string>;
  /** The names that may be typed in another letter case. By default, all. */
  caseless?: readonly string[];
}

const LETTER_NAMES = new Map([...GREEK].map(([name, letter]) => [letter, name]));
const ACCENT_NAMES: Record<string, string> = { "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar" };

const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/.source;
const WORD = /\p{Script=Greek}\p{M}?|[a-zA-Z]\p{M}|\\[a-zA-Z]+|(?:[a-zA-Z](?!\p{M}))+\d*(?:(?<=log1|LOG1)[pP])?/u
  .source;
const SUBSCRIPT = /\s*_(?:\{\s*(\w+)\s*\}|([a-zA-Z\d]+(?:_[a-zA-Z\d]+)*))/.source;
const NOTATIONS = /^\\(frac|binom|over|choose|Expectation)$/;
const TOKEN = new RegExp(`(${NUMBER})|(${WORD})(?:${SUBSCRIPT})?|\\S`, "gu");

/** The tokens of a formula, with each word as it was typed. */
export function scan(source: string): Token[] {
  if (source.length > MAX_FORMULA_LENGTH) {
    throw new FormulaError(MAX_FORMULA_LENGTH + 1, `a formula has at most ${MAX_FORMULA_LENGTH} characters`);
  }
  const { text, columns } = respell(source);
  const tokens = [...text.matchAll(TOKEN)].map((match): Token => {
    const [whole, number, word, braced, bare] = match;
    const place = { column: columns[match.index], spaced: /\s/.test(text[match.index - 1] ?? "") };
    if (word === undefined || NOTATIONS.test(whole))
      return { kind: number ? "number" : "symbol", text: whole, ...place };
    const stem = word
      .replace(/^\\|^(var)?epsilon/i, (start) => (start === "\\" ? "" : "eps"))
      .replace(/[^ -~]/gu, (character) => LETTER_NAMES.get(character) ?? ACCENT_NAMES[character] ?? character);
    if (/\W/.test(stem) || (word[0] === "\\" && !functionNamed(stem) && stem !== "lim")) {
      throw new FormulaError(place.column, `${word} is not understood`);
    }
    return { kind: "name", text: (braced ?? bare) ? `${stem}_${braced ?? bare}` : stem, ...place };
  });
  return [...tokens, { kind: "end", text: "", column: columns[text.length], spaced: false }];
}

/** A name without its letter case and underscores. */
export const loose = (name: string): string => name.toLowerCase().replaceAll("_", "");

/** The names and functions that the words of a formula stand for. `typed` are its words. */
function dictionary({ names, functions = [], called = new Map(), caseless }: Vocabulary, typed: readonly string[]) {
  const known = new Set([...names, ...functions, ...CONSTANTS.keys()]);
  const exact = (word: string): string | undefined =>
    known.has(word) || called.has(word) ? word : word === word.toLowerCase() ? functionNamed(word) : undefined;
  // Other letter case is accepted where it leaves no doubt: `k` is K, unless K is there too.
  const alike = (word: string): string | undefined => {
    const fits = [...known].filter((name) => loose(name) === loose(word));
    const sameCase = fits.filter((name) => name.replaceAll("_", "") === word.replaceAll("_", ""));
    if (sameCase.length === 1) return sameCase[0];
    const isFree = fits.length === 1 && (caseless?.includes(fits[0]) ?? true);
    return isFree && !(caseless && word.length === 1 && typed.includes(fits[0])) ? fits[0] : undefined;
  };
  const find = (word: string): string | undefined => exact(word) ?? functionNamed(word) ?? alike(word);
  const isFunction = (name: string): boolean =>
    functions.includes(name) || (!names.includes(name) && functionNamed(name) === name);
  /** A run such as `KR_pl` or `sqrt2` as known words, longest first. */
  const split = (word: string): string[] | undefined => {
    const tails: (string[] | undefined)[] = [];
    tails[word.length] = [];
    for (let from = word.length - 1; from >= 0; from--) {
      for (let to = word.length; to > from && !tails[from]; to--) {
        const [head, rest] = [exact(word.slice(from, to)), word.slice(to)];
        const tail = head && isFunction(head) && /^\d+$/.test(rest) ? [rest] : tails[to];
        if (head && tail) tails[from] = [head, ...tail];
      }
    }
    return tails[0];
  };
  const words = (word: string): string[] => {
    const whole = find(word);
    return whole ? [whole] : ((word.length <= LONGEST_RUN ? split(word) : undefined) ?? [word]);
  };
  return { find, words, isFunction };
}

/** The variables of integrals, sums and products, which need no declaration. */
function boundNames(tokens: readonly Token[]): string[] {
  const hasCall = tokens.some(({ text }) => /^(sum|prod|integral|gaussian)$/i.test(text));
  return tokens.flatMap(({ kind, text }, i) => {
    if (kind === "differential") return text.slice(1);
    if (kind !== "name") return [];
    const before = tokens.slice(Math.max(0, i - 7), i).map((token) => token.text);
    const isIndex = /[∑∏]_[{(](\w+,)*$/.test(before.join(""));
    return isIndex || (hasCall && before.at(-1) === "," && tokens[i + 1].text === ",") ? text : [];
  });
}

/** The tokens of a formula, closed by an `end` token. */
export function tokenize(text: string, vocabulary: Vocabulary): Token[] {
  const scanned = scan(text);
  const typed = scanned.map((token) => token.text);
  const outer = dictionary(vocabulary, typed).find;
  const marked = withDifferentials(withDerivatives(scanned, outer), outer);
  const names = [...vocabulary.names, ...boundNames(marked)];
  const { words, isFunction } = dictionary({ ...vocabulary, names }, typed);
  const tokens = marked.flatMap((token): Token[] => {
    if (token.kind !== "name") return [token];
    let column = token.column;
    return words(token.text).map((word) => {
      const kind = isFunction(word) ? "function" : /^\d/.test(word) ? "number" : "name";
      const place = { column, spaced: token.spaced && column === token.column };
      column += word.length;
      return { kind, text: word, ...place };
    });
  });
  return tokens.map((token, i) => {
    const meaning = token.kind === "name" && !names.includes(token.text) && vocabulary.called?.get(token.text);
    const rest = meaning ? tokens.slice(i + 1, i + 7).map((each) => each.text) : [];
    return meaning && /^('*|\^\{?\d\}?)[([{]/.test(rest.join(""))
      ? { ...token, kind: "function", text: meaning }
      : token;
  });
}

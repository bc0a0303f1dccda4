import { FormulaError } from "./expression.js";
import { CONSTANTS, functionNamed } from "./functions.js";
import { GREEK, respell } from "./spelling.js";

/** The most characters in a formula. */
const MAX_FORMULA_LENGTH = 2000;

export interface Token {
  /** A `derivative` is `dR/dalpha` in any notation, with the text "R/alpha"; `d/dx` has the text "/x". */
  kind: "number" | "name" | "function" | "derivative" | "symbol" | "end";
  text: string;
  column: number;
  /** Whether a space comes before it. */
  spaced: boolean;
}

/** The names that the reader knows, beside the built-in ones. They let it read `MR^2` as M·R², and `k` as K. */
export interface Vocabulary {
  names: readonly string[];
  functions?: readonly string[];
}

const LETTER_NAMES = new Map([...GREEK].map(([name, letter]) => [letter, name]));
const ACCENT_NAMES: Record<string, string> = { "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar" };

const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/.source;
const WORD = /\p{Script=Greek}\p{M}?|[a-zA-Z]\p{M}|\\[a-zA-Z]+|(?:[a-zA-Z](?!\p{M}))+\d*(?:(?<=log1|LOG1)[pP])?/u
  .source;
const SUBSCRIPT = /\s*_(?:\{\s*([a-zA-Z\d]+)\s*\}|([a-zA-Z\d]+(?:_[a-zA-Z\d]+)*))/.source;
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
    if (word === undefined || word === "\\frac") return { kind: number ? "number" : "symbol", text: whole, ...place };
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

/** The names and functions that the words of a formula stand for. */
function dictionary({ names, functions = [] }: Vocabulary) {
  const known = new Set([...names, ...functions, ...CONSTANTS.keys()]);
  const alike = new Map<string, string | undefined>();
  for (const name of known) alike.set(loose(name), alike.has(loose(name)) ? undefined : name);
  const exact = (word: string): string | undefined =>
    known.has(word) ? word : word === word.toLowerCase() ? functionNamed(word) : undefined;
  // Other letter case is accepted where it leaves no doubt: `k` is K, but `DELTA` may be Δ or δ.
  const find = (word: string): string | undefined => exact(word) ?? functionNamed(word) ?? alike.get(loose(word));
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
    return whole ? [whole] : ((word.length <= 24 ? split(word) : undefined) ?? [word]);
  };
  return { find, words, isFunction };
}

/** The derivative that starts at `start`, as in `dR/dα`, `∂f/∂S` or `\frac{d}{dx}`, and the index after it. */
function derivativeAt(tokens: Token[], start: number, find: (word: string) => string | undefined) {
  let i = start;
  const skip = (text: string): boolean => tokens[i].text === text && ++i > 0;
  const differential = (): string | undefined => {
    const { kind, text } = tokens[i];
    if (skip("∂") || skip("d")) return tokens[i].kind === "name" ? tokens[i++].text : "";
    return kind === "name" && text[0] === "d" && !find(text) ? tokens[i++].text.slice(1) : undefined;
  };
  const stacked = skip("\\frac") && skip("{");
  const of = differential();
  if (of === undefined || !(stacked ? skip("}") && skip("{") : skip("/"))) return undefined;
  const by = differential();
  if (!by || (stacked && !skip("}"))) return undefined;
  return { text: [of, by].map((name) => find(name) ?? name.replace(/^epsilon/, "eps")).join("/"), end: i };
}

/** The tokens of a formula, closed by an `end` token. */
export function tokenize(text: string, vocabulary: Vocabulary): Token[] {
  const { find, words, isFunction } = dictionary(vocabulary);
  const scanned = scan(text);
  const tokens: Token[] = [];
  for (let i = 0; i < scanned.length; i++) {
    const token = scanned[i];
    const derivative = derivativeAt(scanned, i, find);
    if (derivative) {
      tokens.push({ ...token, kind: "derivative", text: derivative.text });
      i = derivative.end - 1;
    } else if (token.kind !== "name") tokens.push(token);
    else {
      let column = token.column;
      for (const word of words(token.text)) {
        const kind = isFunction(word) ? "function" : /^\d/.test(word) ? "number" : "name";
        tokens.push({ kind, text: word, column, spaced: token.spaced && column === token.column });
        column += word.length;
      }
    }
  }
  return tokens;
}

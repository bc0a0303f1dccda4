// The notations for derivatives and differentials, found among the tokens as they were typed.
import { FormulaError } from "./expression.js";
import { GREEK } from "./spelling.js";
import type { Token } from "./token.js";

type Find = (word: string) => string | undefined;

/** A derivative of higher order is more than a formula can be written out to. */
export const MAX_ORDER = 9;
const GREEK_NAME = [...GREEK.keys()].join("|");
const LETTER = `(?:${GREEK_NAME}|[a-zA-Z](?:hat|tilde|bar)?)(?:_[a-zA-Z\\d]+|\\d+)?`;
const DIFFERENTIALS = new RegExp(`^(.*?)((?:[dD]${LETTER})+)$`);
const DIFFERENTIAL = new RegExp(`[dD]${LETTER}`, "g");

/** The index of the bracket that closes the one at `open`, or of the last token. */
export function closing(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let i = open; i < tokens.length; i++) {
    if (/^[([{]$/.test(tokens[i].text)) depth++;
    if (/^[)\]}]$/.test(tokens[i].text) && --depth === 0) return i;
  }
  return tokens.length - 1;
}

/**
 * The derivative that starts at `start`, as in `dR/dα`, `∂²f/∂x∂y`, `\frac{d}{dx}`, `∂_x` or `d(x^2)/dx`: the tokens
 * that stand for it, and the index after it.
 */
function derivativeAt(tokens: Token[], start: number, find: Find): { spelled: Token[]; end: number } | undefined {
  let i = start;
  const skip = (text: string): boolean => tokens[i].text === text && ++i > 0;
  const resolve = (name: string): string => find(name) ?? name.replace(/^epsilon/, "eps");
  /** Passes a d or ∂. What is joined to it is returned, as R is of `dR`. */
  const sign = (): string | undefined => {
    const { kind, text } = tokens[i];
    if (skip("∂") || skip("d")) return "";
    return kind === "name" && text[0] === "d" && !find(text) && !GREEK.has(text)
      ? tokens[i++].text.slice(1)
      : undefined;
  };
  const order = (): number => {
    const braced = tokens[i + 1]?.text === "{" && tokens[i + 3]?.text === "}";
    const digit = tokens[i + (braced ? 2 : 1)]?.text;
    if (tokens[i].text !== "^" || !/^[1-9]$/.test(digit)) return 1;
    i += braced ? 4 : 2;
    return Number(digit);
  };
  const name = (): string => (tokens[i].kind === "name" ? tokens[i++].text : "");
  const token = (kind: Token["kind"], text: string): Token => ({ ...tokens[start], kind, text });

  if (tokens[i].text === "∂" && tokens[i + 1].text === "_") {
    i += 2;
    const [braced, by] = [skip("{"), name()];
    if (!by || (braced && !skip("}"))) return undefined;
    return { spelled: [token("derivative", `/${resolve(by)}`.repeat(order()))], end: i };
  }
  const stacked = skip("\\frac") && skip("{");
  const joined = sign();
  if (joined === undefined) return undefined;
  const [times, from] = [joined ? 1 : order(), i];
  if (stacked) i = closing(tokens, start + 1);
  else {
    if (!joined) name();
    if (tokens[i].text === "(") i = Math.min(closing(tokens, i) + 1, tokens.length - 1);
  }
  const subject = [...(joined ? [token("name", joined)] : []), ...tokens.slice(from, i)];
  if (!(stacked ? skip("}") && skip("{") : skip("/"))) return undefined;
  const bracketed = !stacked && skip("(");
  const variables: string[] = [];
  while (variables.length < times) {
    const run = sign();
    const word = run === "" ? name() : run;
    if (!word) return undefined;
    const names = find(word) || times === 1 ? [word] : word.split(/(?<=.)d(?=.)/);
    variables.push(...names.map(resolve));
    variables.push(...Array(order() - 1).fill(variables.at(-1)));
  }
  if ((stacked && !skip("}")) || (bracketed && !skip(")"))) return undefined;
  if (variables.length !== times) {
    throw new FormulaError(tokens[start].column, "the orders of this derivative differ; write d^2f/dx^2 or (df/dx)^2");
  }
  if (subject.length === 0 || (subject.length === 1 && subject[0].kind === "name")) {
    const of = subject.length === 1 ? resolve(subject[0].text) : "";
    return { spelled: [token("derivative", [of, ...variables].join("/"))], end: i };
  }
  const [open, close] = [token("symbol", "("), token("symbol", ")")];
  return { spelled: [open, token("derivative", ["", ...variables].join("/")), open, ...subject, close, close], end: i };
}

/** `tokens` with each derivative as a `derivative` token. */
export function withDerivatives(tokens: readonly Token[], find: Find): Token[] {
  const result = [...tokens];
  for (let i = 0; i < result.length; i++) {
    const found = derivativeAt(result, i, find);
    if (found) result.splice(i, found.end - i, ...found.spelled);
  }
  return result;
}

/** `tokens` with each dx or Dz that follows an integral sign as a `differential` token. */
export function withDifferentials(tokens: readonly Token[], find: Find): Token[] {
  const first = tokens.findIndex(({ text }) => text === "∫");
  const result: Token[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const [token, next] = [tokens[i], tokens[i + 1]];
    if (first < 0 || i < first || token.kind !== "name" || find(token.text) || GREEK.has(token.text)) {
      result.push(token);
      continue;
    }
    const apart = /[dD]$/.test(token.text) && next.kind === "name" && DIFFERENTIALS.test(token.text + next.text);
    const [, factor, run] = DIFFERENTIALS.exec(token.text + (apart ? tokens[++i].text : "")) ?? ["", token.text, ""];
    if (factor) result.push({ ...token, text: factor });
    for (const text of run.match(DIFFERENTIAL) ?? []) result.push({ ...token, kind: "differential", text });
  }
  return result;
}

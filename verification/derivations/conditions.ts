// The conditions of `let …` and of a claim's `at …`, `for …` and `as …`.
import { lastOf } from "../../lib/arrays.js";
import { type Expression, FormulaError, literal } from "../../lib/formula/expression.js";
import { CLOSERS, DECIMAL_COMMA, isDecimalComma, parseTokens } from "../../lib/formula/read.js";
import type { Token } from "../../lib/formula/token.js";

/** `relation` is =, <, ≤, >, ≥ or →, with a `value`; or `real`, `integer` or empty, without one. */
export interface Condition {
  name: string;
  column: number;
  relation: string;
  value?: Expression;
}

export const RELATIONS = ["=", "≈", "~", "→", "<", "≤", ">", "≥", "≠"];
export const MAGNITUDES = ["≫", "≪"];
export const CLAUSE_WORDS = ["at", "for", "where", "with", "when", "if", "as"];
export const RANGE_WORDS = ["real", "integer", "positive"];
export const SIZE_WORDS = ["all", "large", "small"];
export const SEPARATORS = [",", ";", "and"];
const MIRRORED: Record<string, string> = { "<": ">", "≤": "≥", ">": "<", "≥": "≤" };

/** `tokens` cut at the `marks` that stand outside brackets. Each piece ends in an `end` token that is its mark. */
export function cut(tokens: readonly Token[], marks: readonly string[]): Token[][] {
  const pieces: Token[][] = [[]];
  let depth = 0;
  for (const [i, token] of tokens.entries()) {
    if (CLOSERS.has(token.text) || token.text === "⟨") depth++;
    if ([...CLOSERS.values(), "⟩"].includes(token.text)) depth--;
    const isMark = depth <= 0 && token.kind !== "end" && marks.includes(token.text);
    if (isMark && isDecimalComma(tokens, i)) throw new FormulaError(token.column, DECIMAL_COMMA);
    lastOf(pieces).push(isMark ? { ...token, kind: "end" } : token);
    if (isMark) pieces.push([]);
  }
  return pieces;
}

/** The mark that closes a piece. */
export const markOf = (piece: readonly Token[]): Token => lastOf(piece);

/** What is inside the brackets, if they enclose the whole piece. */
export function unwrapped(piece: readonly Token[]): Token[] | undefined {
  const closer = piece.at(-2);
  if (!closer || CLOSERS.get(piece[0].text) !== closer.text) return undefined;
  return [...piece.slice(1, -2), { ...closer, kind: "end" }];
}

function condition(piece: readonly Token[], relation: string, value?: Expression): Condition {
  const [{ kind, text, column }] = piece;
  if (kind !== "name" || piece.length !== 2)
    throw new FormulaError(column, 'expected a variable with its value or range, as in "K = 3"');
  return { name: text, column, relation, value };
}

/** `x → 0`, or from one side, `x → 0+`. */
function readApproach(name: readonly Token[], target: readonly Token[]): Condition[] {
  const [, side = ""] =
    /\^?[({]?([+-])[)}]?$/.exec(
      target
        .slice(0, -1)
        .map(({ text }) => text)
        .join(""),
    ) ?? [];
  const end = side ? target.findLastIndex(({ kind }) => kind === "number" || kind === "name") + 1 : -1;
  const value = parseTokens([...target.slice(0, end), markOf(target)]);
  return [condition(name, "→", value), ...(side ? [condition(name, side === "+" ? ">" : "<", value)] : [])];
}

/** `K ≫ 1` is K → ∞, and `x ≪ 1` or `|x| ≪ 1` is x → 0. `0 < x ≪ 1` keeps its lower bound. */
function readMagnitude(left: Token[], right: Token[]): Condition[] {
  const isOne = (side: Token[]): boolean => side.length === 2 && side[0].text === "1";
  const { column, text: sign } = markOf(left);
  if (isOne(left) === isOne(right)) throw new FormulaError(column, "expected a variable and 1, as in K >> 1");
  const subject = (isOne(right) ? left : right).filter(({ text }) => text !== "|");
  const bounds = subject.length > 2 ? readItem(subject) : [];
  const isLarge = (sign === "≫") === isOne(right);
  return [...bounds, condition(subject.slice(-2), "→", isLarge ? { kind: "name", name: "inf", column } : literal("0"))];
}

function readItem(item: readonly Token[]): Condition[] {
  const [{ kind, text, column }, ...rest] = item;
  const size = kind === "name" && text;
  if (size === "all") return readItem(rest);
  if (size === "small") return [condition(rest, "→", literal("0"))];
  if (size === "large") return [condition(rest, "→", { kind: "name", name: "inf", column })];
  const [lesser, greater] = cut(item, MAGNITUDES);
  if (greater) return readMagnitude(lesser, greater);
  const sides = cut(item, RELATIONS);
  const relations = sides.slice(0, -1).map((side) => markOf(side).text);
  const [first, last] = [sides[0], lastOf(sides)];
  if (sides.length === 1) {
    const [name, ...words] = cut(item, RANGE_WORDS);
    if (words.some((rest) => rest.length > 1)) throw new FormulaError(words[0][0].column, "expected a comma");
    const kinds = [name, ...words].slice(0, -1).map((piece) => markOf(piece).text);
    return (kinds.length > 0 ? kinds : [""]).map((kind) =>
      kind === "positive" ? condition(name, ">", literal("0")) : condition(name, kind),
    );
  }
  const tuples = sides.map((side) => cut(unwrapped(side) ?? side, [","]));
  if (relations.join() === "=" && tuples[0].length > 1 && tuples[0].length === tuples[1].length) {
    return tuples[0].map((name, i) => condition(name, "=", parseTokens(tuples[1][i])));
  }
  if (relations.join() === "→") return readApproach(first, last);
  if (relations.every((relation) => relation === "=")) {
    return sides.slice(0, -1).map((name) => condition(name, "=", parseTokens(last)));
  }
  if (sides.length > 3 || !relations.every((relation) => relation in MIRRORED)) {
    throw new FormulaError(markOf(first).column, "expected a value, as in K = 3, or a range, as in 0 < x < 1");
  }
  if (sides.length === 2 && first.length === 2 && first[0].kind === "name") {
    return [condition(first, relations[0], parseTokens(last))];
  }
  const from = condition(sides[1], MIRRORED[relations[0]], parseTokens(first));
  return sides.length === 2 ? [from] : [from, condition(sides[1], relations[1], parseTokens(last))];
}

/** A list such as `R = S = 0, 0 < x < 1`. In `a, b > 0`, a bare name shares the condition that follows it. */
export function readConditions(tokens: readonly Token[]): Condition[] {
  const items = cut(tokens, SEPARATORS).map(readItem);
  for (let i = items.length - 2; i >= 0; i--) {
    const [{ name, column, relation }] = items[i];
    if (relation === "") items[i] = items[i + 1].map((next) => ({ ...next, name, column }));
  }
  return items.flat();
}

/** The words, as typed, that conditions in `tokens` are about. They may be new names. */
export function subjects(tokens: readonly Token[]): string[] {
  return cut(tokens, [...SEPARATORS, ...CLAUSE_WORDS, ...SIZE_WORDS]).flatMap((item) => {
    const sides = cut(item, [...RELATIONS, ...MAGNITUDES, ...RANGE_WORDS]);
    const chosen =
      sides.length === 3 && markOf(sides[0]).text in MIRRORED
        ? [sides[1]]
        : sides.slice(0, Math.max(1, sides.length - 1));
    return chosen.filter((side) => side.length === 2 && side[0].kind === "name").map(([name]) => name.text);
  });
}

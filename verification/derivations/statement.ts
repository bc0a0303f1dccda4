// The grammar of one line of a worksheet.
import { lastOf } from "../../lib/arrays.js";
import { type Expression, FormulaError } from "../../lib/formula/expression.js";
import { functionNamed } from "../../lib/formula/functions.js";
import { parseTokens } from "../../lib/formula/read.js";
import { loose, type Token, tokenize } from "../../lib/formula/tokens.js";
import {
  CLAUSE_WORDS,
  type Condition,
  cut,
  markOf,
  RELATIONS,
  readConditions,
  SEPARATORS,
  subjects,
  unwrapped,
} from "./conditions.js";
import { namesIn, type Scope } from "./scope.js";
import { knownWords, POINT_WORDS, typedWords } from "./words.js";

/** One side of a chain. `limit` holds the approach of a leading `lim`. */
export interface Side {
  formula: Expression;
  limit?: Condition[];
}

export type Claim = { conditions: Condition[] } & (
  | { kind: "chain"; sides: Side[]; relations: string[] }
  | { kind: "fixed" | "saddle"; of: Expression[]; point: Condition[]; column: number }
);

export type Declaration =
  | { kind: "let"; conditions: Condition[] }
  | { kind: "function"; name: string; parameters: string[]; body: Expression; column: number }
  | { kind: "rate"; name: string; time: string; body: Expression; column: number };

/** The name that a declaration gives: a known one if only underscores differ, and otherwise the word as typed. */
function declared(word: string, scope: Scope): string {
  return namesIn(scope).find((name) => name.replaceAll("_", "") === word.replaceAll("_", "")) ?? word;
}

function readDefinition(text: string, head: Token[], scope: Scope): Declaration {
  const [{ kind, text: word, column }] = head;
  const body = (extra: string[]): Expression => parseTokens(cut(knownWords(text, scope, extra), ["≔"])[1]);
  const [rate, next] = tokenize(text, { names: [] });
  if (rate.kind === "derivative" && next.text === "≔" && rate.text[0] !== "/") {
    const [name, time] = rate.text.split("/");
    return { kind: "rate", name: declared(name, scope), time, body: body([name]), column };
  }
  const inside = unwrapped(head.slice(1));
  const parameters = inside ? cut(inside, [","]) : [];
  if (
    kind !== "name" ||
    (head.length > 2 && !inside) ||
    parameters.some((p) => p.length !== 2 || p[0].kind !== "name")
  ) {
    throw new FormulaError(column, 'before ":=" expected a name, a function such as g(x), or a rate such as dx/dt');
  }
  if (!inside) {
    return { kind: "let", conditions: [{ name: declared(word, scope), column, relation: "=", value: body([word]) }] };
  }
  const names = parameters.map(([parameter]) => parameter.text);
  if (new Set(names).size < names.length) throw new FormulaError(column, `${word} has two parameters of one name`);
  if (functionNamed(word) === word) throw new FormulaError(column, `${word} is built in; choose another name`);
  return { kind: "function", name: word, parameters: names, body: body([word, ...names]), column };
}

/** `lim_{K → ∞} formula`, `lim(K → ∞) formula`, `lim(formula, K → ∞)`, or just the formula. */
function readSide(piece: Token[]): Side {
  if (piece[0].text !== "lim") return { formula: parseTokens(piece) };
  const rest = piece.slice(piece[1].text === "_" ? 2 : 1);
  const [formula, ...tail] = cut(unwrapped(rest) ?? [markOf(rest)], [","]);
  if (tail.length > 0 && !formula.some(({ text }) => text === "→")) {
    // The comma of lim(formula, K, inf) stands for the arrow.
    const arrow: Token[] = tail.length > 1 ? [{ ...markOf(tail[0]), kind: "symbol", text: "→" }] : [markOf(tail[0])];
    return withLimit(formula, [...tail[0].slice(0, -1), ...arrow, ...tail.slice(1).flat()]);
  }
  const end = rest.findIndex((token) => /^[)}]$/.test(token.text));
  return withLimit(rest.slice(end + 1), unwrapped(rest.slice(0, end + 2)) ?? rest);
}

function withLimit(formula: Token[], approach: Token[]): Side {
  const limit = approach.some(({ text }) => text === "→") ? readConditions(approach) : [];
  if (limit[0]?.relation !== "→") throw new FormulaError(approach[0].column, "write a limit as lim_{K -> inf} formula");
  return { formula: parseTokens(formula), limit };
}

/** Puts brackets into `lim K → ∞`, so that its arrow is not taken for a link of the chain. */
function bracketLimits(tokens: Token[]): Token[] {
  const isBare = (i: number): boolean => tokens[i]?.text === "lim" && tokens[i + 2]?.text === "→";
  const bracket = (text: string, { column }: Token): Token => ({ kind: "symbol", text, column, spaced: false });
  return tokens.flatMap((token, i) => {
    if (isBare(i)) return [token, bracket("(", token)];
    return isBare(i - 3) && token.kind !== "end" ? [token, bracket(")", token)] : [token];
  });
}

/** Reads a closing aside, as in `a → b (K → ∞)`, as if it began with "for". */
function withAsideAsClause(tokens: Token[]): Token[] {
  const open = tokens.findLastIndex(({ text }) => text === "(");
  const inside = open > 0 ? unwrapped(tokens.slice(open)) : undefined;
  if (!inside?.some(({ text }) => RELATIONS.includes(text)) || tokens[open - 1].text === "lim") return tokens;
  if (inside.slice(0, -1).some(({ text }) => text === ")")) return tokens;
  return [...tokens.slice(0, open), { ...tokens[open], kind: "name", text: "for" }, ...inside];
}

/** `POINT is a fixed point [of …]`, or `fixed point [of …] at POINT`. */
function readPointClaim(head: Token[], clauses: Condition[][], at: number): Claim {
  const { text, column } = head[at];
  const [rest, ...afterColon] = cut(head.slice(at + 2), [":"]);
  const hasOf = rest[0].text === "of";
  const leading = at > 0 ? [cut(head, ["is"])[0]] : [];
  const inline = [...leading, ...(hasOf || rest.length === 1 ? [] : [rest]), ...afterColon].map(readConditions);
  const [point, ...others] = [...inline, ...clauses];
  if (!point?.some(({ relation }) => relation === "=")) {
    throw new FormulaError(markOf(head).column, 'expected the point, as in "at R = R_pl, Q = Q_pl"');
  }
  const of = hasOf ? cut(rest.slice(1), [",", "and"]).map(parseTokens) : [];
  return { kind: text === "fixed" ? "fixed" : "saddle", of, point, conditions: others.flat(), column };
}

/** A line that starts with a relation goes on from the end of the `previous` chain. */
function readClaim(tokens: Token[], previous?: Claim): Claim {
  const [first, ...rest] = cut(bracketLimits(withAsideAsClause(tokens)), CLAUSE_WORDS);
  const head = first.at(-2)?.text === "," ? first.toSpliced(-2, 1) : first;
  const clauses = rest.map(readConditions);
  const at = head.findIndex(({ text }, i) => POINT_WORDS.includes(text) && head[i + 1].text === "point");
  if (at >= 0) return readPointClaim(head, clauses, at);
  const pieces = cut(head, [...RELATIONS, ...SEPARATORS]);
  const relations = pieces.slice(0, -1).map((piece) => markOf(piece).text);
  const continued = pieces[0].length === 1 && pieces.length > 1 && previous?.kind === "chain";
  const sides = pieces.map((piece, i) => (continued && i === 0 ? lastOf(previous.sides) : readSide(piece)));
  const lonely = pieces.find((_, i) => !RELATIONS.includes(relations[i]) && !RELATIONS.includes(relations[i - 1]));
  if (lonely) throw new FormulaError(markOf(lonely).column, 'a claim needs two sides, as in "a = b"');
  const oneSided = sides.flatMap(({ limit = [] }) => limit.filter(({ relation }) => relation !== "→"));
  const inherited = continued && clauses.length === 0 ? previous.conditions : [];
  return { kind: "chain", sides, relations, conditions: [...inherited, ...clauses.flat(), ...oneSided] };
}

/** What a line says, or nothing if it is blank. */
export function readStatement(text: string, scope: Scope, previous?: Claim): Claim | Declaration | undefined {
  const words = typedWords(text);
  if (words.length === 1) return undefined;
  const start = words[0].text === "let" ? 1 : 0;
  const [head, ...bodies] = cut(words.slice(start), ["≔"]);
  if (bodies.length > 1) throw new FormulaError(markOf(bodies[0]).column, "a line holds one definition");
  if (bodies.length === 1) return readDefinition(text, head, scope);
  if (start === 1) {
    const names = subjects(head).map((word) => declared(word, scope));
    return { kind: "let", conditions: readConditions(knownWords(text, scope, names).slice(1)) };
  }
  const clauses = words.slice(cut(words, CLAUSE_WORDS)[0].length);
  const known = namesIn(scope).map(loose);
  const fresh = clauses.length > 0 ? subjects(clauses).filter((word) => !known.includes(loose(word))) : [];
  return readClaim(knownWords(text, scope, fresh), previous);
}

// The grammar of one line of a worksheet.
import { type Expression, FormulaError } from "../../lib/formula/expression.js";
import { CONSTANTS, functionNamed } from "../../lib/formula/functions.js";
import { parseTokens } from "../../lib/formula/read.js";
import { loose, scan, type Token, tokenize } from "../../lib/formula/tokens.js";
import {
  CLAUSE_WORDS,
  type Condition,
  cut,
  markOf,
  RANGE_WORDS,
  RELATIONS,
  readConditions,
  subjects,
  unwrapped,
} from "./conditions.js";
import { namesIn, type Scope, WORKSHEET_FUNCTIONS } from "./scope.js";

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

const POINT_WORDS = ["fixed", "saddle", "stationary"];
const KEYWORDS = [...CLAUSE_WORDS, ...RANGE_WORDS, ...POINT_WORDS, "let", "and", "of", "is", "point", "lim", "inf"];

const lowerKeyword = (token: Token): Token =>
  KEYWORDS.includes(token.text.toLowerCase()) ? { ...token, text: token.text.toLowerCase() } : token;

/** The tokens of a line in which `extra` names are known too. */
function read(text: string, scope: Scope, extra: readonly string[]): Token[] {
  const indices = scan(text).flatMap(({ text }, i, all) =>
    text === "," && all[i + 2]?.text === "," ? all[i + 1].text : [],
  );
  const names = [
    ...namesIn(scope),
    ...extra,
    ...KEYWORDS,
    ...(/sum/i.test(text) ? indices.filter((index) => /^[a-z]$/.test(index)) : []),
  ];
  const functions = [...scope.functions.keys(), ...WORKSHEET_FUNCTIONS.keys()].filter((name) => !extra.includes(name));
  const tokens = tokenize(text, { names, functions });
  for (const [i, { text, column }] of tokens.entries()) {
    const [open, inside, close] = tokens.slice(i + 1, i + 4);
    if (scope.definitions.has(text) && open.text === "(" && !open.spaced && /^[),]$/.test(close?.text)) {
      throw new FormulaError(
        column,
        `${text} is not a function; write ${text}*${inside.text} for a product, or end the claim with "at" and the values`,
      );
    }
  }
  return tokens.map((token) =>
    /^(∞|infinity|infty|oo)$/i.test(token.text) ? { ...token, kind: "name", text: "inf" } : token,
  );
}

/** The name that a declaration gives: a known one if only underscores differ, and otherwise the word as typed. */
function declared(word: string, scope: Scope): string {
  return namesIn(scope).find((name) => name.replaceAll("_", "") === word.replaceAll("_", "")) ?? word;
}

export function refuseReserved(name: string, column: number): void {
  if (CONSTANTS.has(name) || KEYWORDS.includes(name) || WORKSHEET_FUNCTIONS.has(name)) {
    throw new FormulaError(column, `${name} is built in; choose another name`);
  }
}

function readDefinition(text: string, head: Token[], scope: Scope): Declaration {
  const [{ kind, text: word, column }] = head;
  const body = (extra: string[]): Expression => parseTokens(cut(read(text, scope, extra), ["≔"])[1]);
  const [rate, next] = read(
    text,
    scope,
    head.length === 2
      ? [word]
      : head.filter((token) => token.kind === "name" && token.text[0] !== "d").map((token) => token.text),
  );
  if (rate.kind === "derivative" && next.text === "≔" && rate.text[0] !== "/") {
    const [name, time] = rate.text.split("/");
    return { kind: "rate", name, time, body: body([name]), column };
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

/** `lim_{K → ∞} formula`, `lim(K → ∞) formula`, `lim K → ∞ formula`, or just the formula. */
function readSide(piece: Token[]): Side {
  if (piece[0].text !== "lim") return { formula: parseTokens(piece) };
  const rest = piece.slice(piece[1].text === "_" ? 2 : 1);
  const end = rest.findIndex((token) => /^[)}]$/.test(token.text));
  const approach = unwrapped(rest.slice(0, end + 2));
  const limit = approach ? readConditions(approach) : [];
  if (limit[0]?.relation !== "→") throw new FormulaError(piece[0].column, "write a limit as lim_{K -> inf} formula");
  return { formula: parseTokens(rest.slice(end + 1)), limit };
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
  const [first, ...rest] = cut(bracketLimits(tokens), CLAUSE_WORDS);
  const head = first.at(-2)?.text === "," ? first.toSpliced(-2, 1) : first;
  const clauses = rest.map(readConditions);
  const at = head.findIndex(({ text }, i) => POINT_WORDS.includes(text) && head[i + 1].text === "point");
  if (at >= 0) return readPointClaim(head, clauses, at);
  const pieces = cut(head, RELATIONS);
  const relations = pieces.slice(0, -1).map((piece) => markOf(piece).text);
  const continued = pieces[0].length === 1 && pieces.length > 1 && previous?.kind === "chain";
  const sides = pieces.map((piece, i) =>
    continued && i === 0 ? previous.sides[previous.sides.length - 1] : readSide(piece),
  );
  if (sides.length < 2) throw new FormulaError(markOf(head).column, 'a claim needs two sides, as in "a = b"');
  const inherited = continued && clauses.length === 0 ? previous.conditions : [];
  return { kind: "chain", sides, relations, conditions: [...inherited, ...clauses.flat()] };
}

/** What a line says, or nothing if it is blank. */
export function readStatement(text: string, scope: Scope, previous?: Claim): Claim | Declaration | undefined {
  const words = scan(text).map(lowerKeyword);
  if (words.length === 1) return undefined;
  const start = words[0].text === "let" ? 1 : 0;
  const [head, ...bodies] = cut(words.slice(start), ["≔"]);
  if (bodies.length > 1) throw new FormulaError(markOf(bodies[0]).column, "a line holds one definition");
  if (bodies.length === 1) return readDefinition(text, head, scope);
  if (start === 1) {
    const names = subjects(head).map((word) => declared(word, scope));
    return { kind: "let", conditions: readConditions(read(text, scope, names).slice(1)) };
  }
  const clauses = words.slice(cut(words, CLAUSE_WORDS)[0].length);
  const known = namesIn(scope).map(loose);
  const fresh = clauses.length > 0 ? subjects(clauses).filter((word) => !known.includes(loose(word))) : [];
  return readClaim(read(text, scope, fresh), previous);
}

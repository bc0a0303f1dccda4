// The grammar of one line of a worksheet.
import { lastOf } from "../../lib/arrays.js";
import { closing } from "../../lib/formula/derivatives.js";
import { binary, call, type Expression, FormulaError, literal } from "../../lib/formula/expression.js";
import { functionNamed } from "../../lib/formula/functions.js";
import { rank } from "../../lib/formula/print.js";
import { parseTokens } from "../../lib/formula/read.js";
import type { Token } from "../../lib/formula/token.js";
import { tokenize } from "../../lib/formula/tokens.js";
import {
  CLAUSE_WORDS,
  type Condition,
  cut,
  MAGNITUDES,
  markOf,
  RELATIONS,
  readConditions,
  SEPARATORS,
  subjects,
  unwrapped,
} from "./conditions.js";
import { namesIn, type Scope } from "./scope.js";
import { isKnown, knownWords, POINT_WORDS, typedWords } from "./words.js";

/** One side of a chain. `limit` holds the approach of a leading `lim`. */
export interface Side {
  formula: Expression;
  limit?: Condition[];
  /** Whether it is an expansion that ends in "+ …". */
  dots?: boolean;
}

/** Sides with a relation or a separator between each two. */
export interface Chain {
  sides: Side[];
  relations: string[];
  /** The side from which the next line goes on. */
  last?: Side;
}

/** A chain with `premises` claims only that it follows from them. */
export type Claim = { conditions: Condition[] } & (
  | ({ kind: "chain"; premises?: Chain[] } & Chain)
  | { kind: "fixed" | "saddle"; of: Expression[]; point: Condition[]; column: number }
);

export type Declaration =
  | { kind: "let"; conditions: Condition[] }
  | { kind: "normal"; names: string[]; mean: Expression[]; covariance: Expression[][]; column: number }
  | { kind: "function"; name: string; parameters: string[]; body: Expression; column: number }
  | { kind: "rate"; name: string; time: string; body: Expression; column: number };

const IMPLICATIONS = ["⇒", "implies", "imply"];

/** The name that a declaration gives: a known one if only underscores differ, and otherwise the word as typed. */
function declared(word: string, scope: Scope): string {
  return namesIn(scope).find((name) => name.replaceAll("_", "") === word.replaceAll("_", "")) ?? word;
}

function readDefinition(text: string, head: Token[], scope: Scope): Declaration {
  const [{ kind, text: word, column }] = head;
  const body = (extra: string[]): Expression => parseTokens(cut(knownWords(text, scope, extra), ["≔"])[1]);
  const [rate, next] = tokenize(text, { names: [] });
  if (rate.kind === "derivative" && next.text === "≔" && /^\w+\/\w+$/.test(rate.text)) {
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
  return { kind: "function", name: word, parameters: names, body: body(names), column };
}

/** The items of `[a, b]`, or nothing if the piece is not a list. */
function itemsOf(piece: Token[]): Token[][] | undefined {
  const inside = closing(piece, 0) === piece.length - 2 ? unwrapped(piece) : undefined;
  // Between the entries of N(0,1) a comma is no decimal comma. The count of entries shows if one was.
  const items =
    inside &&
    cut(
      inside.map((token) => (token.text === "," ? { ...token, spaced: true } : token)),
      [","],
    );
  return items && items.length > 1 ? items : undefined;
}

/** `let a, b ~ N(mean, covariance)`. One number stands for all the means, or for the variance of independent variables. */
function readNormal(text: string, subject: Token[], scope: Scope): Declaration {
  const listed = cut(unwrapped(subject) ?? subject, SEPARATORS);
  const names = listed.map(([name]) => declared(name.text, scope));
  const law = cut(knownWords(text, scope, [...names, "N"]).slice(1), ["~"])[1];
  const [{ column }] = subject;
  const [mean, covariance, ...rest] = (law[0].text === "N" && itemsOf(law.slice(1))) || [];
  if (!covariance || rest.length > 0 || listed.some((name) => name.length !== 2 || name[0].kind !== "name")) {
    throw new FormulaError(column, 'expected "let z ~ N(0, 1)" or "let a, b ~ N(0, [[p, c], [c, q]])"');
  }
  const entries = (piece: Token[]): Token[][] => {
    const items = itemsOf(piece);
    if (items?.length !== names.length) throw new FormulaError(piece[0].column, `expected a list of ${names.length}`);
    return items;
  };
  return {
    kind: "normal",
    names,
    mean: (itemsOf(mean) ? entries(mean) : names.map(() => mean)).map(parseTokens),
    covariance: itemsOf(covariance)
      ? entries(covariance).map((row) => entries(row).map(parseTokens))
      : names.map((_, i) => names.map((_, k) => (i === k ? parseTokens(covariance) : literal("0")))),
    column,
  };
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
  if (!inside?.some(({ text }) => [...RELATIONS, ...MAGNITUDES].includes(text)) || tokens[open - 1].text === "lim")
    return tokens;
  if (inside.slice(0, -1).some(({ text }) => text === ")")) return tokens;
  if (CLAUSE_WORDS.includes(inside[0].text)) return [...tokens.slice(0, open), ...inside];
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

/** `a = 3.14…` as 3.14 ≤ a ≤ 3.15, less the half unit by which the digits may have been rounded up. */
function readDigits(side: Side, piece: Token[]): Chain {
  const digits = parseTokens(piece.toSpliced(-2, 1));
  const unit = `e-${piece.at(-3)?.text.split(".")[1].length}`;
  const [below, above] = piece[0].text === "-" ? [`1${unit}`, `0.5${unit}`] : [`0.5${unit}`, `1${unit}`];
  const [low, high] = [binary("-", digits, literal(below)), binary("+", digits, literal(above))];
  return { sides: [{ formula: low }, side, { formula: high }], relations: ["≤", "≤"] };
}

/**
 * The links of `pieces`. An expansion that ends in dots is compared with the last exact side, and stands on the right.
 * A chain that starts with a relation goes on `from` a side of the line above.
 */
function readChain(pieces: Token[][], from?: Side): Chain {
  const marks = pieces.slice(0, -1).map((piece) => markOf(piece).text);
  const lonely = pieces.find((_, i) => !RELATIONS.includes(marks[i]) && !RELATIONS.includes(marks[i - 1]));
  if (lonely) {
    readSide(lonely);
    throw new FormulaError(markOf(lonely).column, 'a claim needs two sides, as in "a = b"');
  }
  const chain: Chain = { sides: [], relations: [] };
  const add = ({ sides: [first, ...rest], relations }: Chain): void => {
    if (chain.sides.length > 0 && lastOf(chain.sides) !== first) chain.relations.push(",");
    if (chain.sides.at(-1) !== first) chain.sides.push(first);
    chain.sides.push(...rest);
    chain.relations.push(...relations);
  };
  const spelling = (piece: Token[]): string =>
    piece
      .slice(0, -1)
      .map(({ text }) => text)
      .join(" ");
  const sideOf = (piece: Token[]): Side =>
    /[+-] …$/.test(spelling(piece)) ? { ...readSide(piece.toSpliced(-3, 2)), dots: true } : readSide(piece);
  const size = (side: Side): Side => ({ ...side, formula: call("abs", [side.formula]) });
  if (!from && pieces[0].length === 1) {
    throw new FormulaError(pieces[0][0].column, "this has no left side, and continues no formula that can be read");
  }
  let left = from && pieces[0].length === 1 ? from : sideOf(pieces[0]);
  for (const [i, relation] of marks.entries()) {
    const piece = pieces[i + 1];
    if (SEPARATORS.includes(relation)) left = sideOf(piece);
    else if (/^(- )?\d*\.\d+ …$/.test(spelling(piece)) && "=≈".includes(relation)) add(readDigits(left, piece));
    else if (relation === "≠") {
      const [from, to] = [left, readSide(piece)];
      if (from.limit || to.limit) throw new FormulaError(piece[0].column, 'a limit is compared with "=" or "≈"');
      add({
        sides: [size({ formula: binary("-", from.formula, to.formula) }), { formula: literal("0") }],
        relations: [">"],
      });
      left = to;
    } else if (piece[0].text === "±" && relation === "=" && rank(parseTokens(piece.slice(1))) > 1) {
      add({ sides: [size(left), size(readSide(piece.slice(1)))], relations: ["="] });
    } else {
      const right = sideOf(piece);
      if ((left.dots || right.dots) && (!"=≈~".includes(relation) || (left.dots && right.dots))) {
        throw new FormulaError(
          piece[0].column,
          'an expansion with dots must be equal to an exact formula, as in "a = b + …"',
        );
      }
      const sides = left.dots ? [right, left] : [left, right];
      add({ sides, relations: [left.dots || right.dots ? "~" : relation] });
      if (!right.dots) left = right;
    }
  }
  return { ...chain, last: left };
}

/** In `a ≈ b, K ≫ 1` and `a ≈ b, x → 0` the last item is a condition. */
function withLimitAsClause(tokens: Token[], scope: Scope): Token[] {
  const items = cut(tokens, SEPARATORS);
  const [name, sign] = lastOf(items);
  const isLimit = MAGNITUDES.includes(sign?.text) || (sign?.text === "→" && scope.variables.has(name.text));
  const at = tokens.length - lastOf(items).length - 1;
  return at > 0 && isLimit && cut(tokens, CLAUSE_WORDS).length === 1
    ? tokens.with(at, { ...tokens[at], kind: "name", text: "for" })
    : tokens;
}

/** A line that starts with a relation goes on from the end of the `previous` chain. */
function readClaim(tokens: Token[], scope: Scope, previous?: Claim): Claim {
  const [first, ...rest] = cut(bracketLimits(withLimitAsClause(withAsideAsClause(tokens), scope)), CLAUSE_WORDS);
  const trimmed = (piece: Token[]): Token[] =>
    /^[,;]$/.test(piece.at(-2)?.text ?? "") ? piece.toSpliced(-2, 1) : piece;
  const steps = cut(first, IMPLICATIONS).map(trimmed);
  // An arrow with nothing before it only connects the line to the one above.
  if (steps[0].length === 1 && steps.length > 1) steps.shift();
  if (steps.length > 2) throw new FormulaError(markOf(steps[1]).column, "a claim holds one implication");
  const head = lastOf(steps);
  const clauses = rest.map((clause) => readConditions(trimmed(clause)));
  const at = head.findIndex(({ text }, i) => POINT_WORDS.includes(text) && head[i + 1].text === "point");
  if (at >= 0 && steps.length === 1) return readPointClaim(head, clauses, at);
  const [pieces, ...given] = steps.reverse().map((step) => cut(step, [...RELATIONS, ...SEPARATORS]));
  const above = pieces[0].length === 1 && previous?.kind === "chain" ? previous : undefined;
  const chain = readChain(pieces, above?.last);
  const premises = given.length > 0 ? given.map((each) => readChain(each)) : above?.premises;
  const oneSided = chain.sides.flatMap(({ limit = [] }) => limit.filter(({ relation }) => relation !== "→"));
  const inherited = above && clauses.length === 0 ? above.conditions : [];
  const conditions = [...inherited, ...clauses.flat(), ...oneSided];
  return { kind: "chain", ...chain, ...(premises && { premises }), conditions };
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
    const [subject, law] = cut(head, ["~"]);
    if (law) return readNormal(text, subject, scope);
    const names = subjects(head).map((word) => declared(word, scope));
    return { kind: "let", conditions: readConditions(knownWords(text, scope, names).slice(1)) };
  }
  const clauses = words.slice(cut(words, CLAUSE_WORDS)[0].length);
  const fresh = clauses.length > 0 ? subjects(clauses).filter((word) => !isKnown(word, scope)) : [];
  return readClaim(knownWords(text, scope, fresh), scope, previous);
}

import { countOf } from "../format.js";
import { bindFactors, integrate, isFreeIn, type OpenIntegral, wholeLine, withoutDifferentials } from "./binders.js";
import { MAX_ORDER } from "./derivatives.js";
import { binary, call, type Expression, FormulaError, literal, parts } from "./expression.js";
import { FUNCTIONS } from "./functions.js";
import { printFormula, rank } from "./print.js";
import type { Token } from "./token.js";
import { tokenize, type Vocabulary } from "./tokens.js";

const MAX_DEPTH = 100;
export const CLOSERS = new Map(["()", "[]", "{}"].map(([open, close]) => [open, close]));
export const DECIMAL_COMMA = "this looks like a decimal comma; write a point, or put a space after the comma";
/** The symbols that start a factor, beside brackets and bars. */
const OPENERS = ["\\frac", "\\binom", "\\Expectation", "⟨", "∫", "∑", "∏"];
const TRIGONOMETRIC = /^(sin|cos|tan|cot|sec)h?$/;

const isWhole = (expression: Expression): boolean => expression.kind === "number" && /^\d+$/.test(expression.digits);

/** Whether `tokens[i]` is a comma squeezed between two whole numbers, as in 0,5. */
export function isDecimalComma(tokens: readonly Token[], i: number): boolean {
  const [before, comma, after] = [tokens[i - 1], tokens[i], tokens[i + 1]];
  return comma.text === "," && !comma.spaced && /^\d+$/.test(before?.text) && /^\d/.test(after.text) && !after.spaced;
}

function ambiguous(column: number, ...readings: Expression[]): never {
  throw new FormulaError(column, `this is ambiguous; write ${readings.map(printFormula).join(" or ")}`);
}

/** Recursive descent. A product may be written without a sign wherever that has only one reading. */
class Parser {
  private at = 0;
  private depth = 0;
  private inBars = false;
  private readonly integrals: OpenIntegral[] = [];
  /** The variables of the integrals and sums that reach to the end of the term just read. */
  private unclosed: string[] = [];

  constructor(private readonly tokens: Token[]) {}

  private get next(): Token {
    return this.tokens[this.at];
  }

  private take(text: string): boolean {
    return this.next.kind === "symbol" && this.next.text === text && ++this.at > 0;
  }

  private fail(expected: string): never {
    const { kind, text, column } = this.next;
    if (isDecimalComma(this.tokens, this.at)) throw new FormulaError(column, DECIMAL_COMMA);
    const found = kind === "end" && !text ? "the formula ends" : `found ${JSON.stringify(text)}`;
    throw new FormulaError(column, `expected ${expected}, but ${found}`);
  }

  whole(): Expression {
    const expression = this.sum();
    return this.next.kind === "end" ? expression : this.fail("an operator");
  }

  private sum(): Expression {
    const unclosed: string[] = [];
    const term = (): Expression => {
      const value = this.product();
      const name = unclosed.find((each) => isFreeIn(value, each));
      if (name) {
        const advice = `put brackets around all that the sum or integral over ${name} takes in`;
        throw new FormulaError(value.column, `this is ambiguous, since ${name} may be inside or outside; ${advice}`);
      }
      unclosed.push(...this.unclosed.splice(0));
      return value;
    };
    let total = term();
    for (;;) {
      if (this.take("+")) total = binary("+", total, term());
      else if (this.take("-")) total = binary("-", total, term());
      else return total;
    }
  }

  /** Whether a factor follows with no sign before it. In `x 2` one does; `x2` and `1 000` are more likely slips. */
  private factorFollows(): boolean {
    const { kind, text, spaced } = this.next;
    const previous = this.tokens[this.at - 1];
    if (kind === "number") return (spaced && previous.kind !== "number") || previous.text === "}";
    if (kind === "symbol") return CLOSERS.has(text) || OPENERS.includes(text) || (text === "|" && !this.inBars);
    return kind !== "end" && kind !== "differential";
  }

  /** Refuses `inner operator factor`, where `outer` may take in the factor that comes next, or not. */
  private ambiguousReach(outer: (inner: Expression) => Expression, inner: Expression): never {
    const { column } = this.next;
    const operator = this.take("/") ? "/" : "*";
    const factor = this.signed();
    return ambiguous(column, outer(binary(operator, inner, factor)), binary(operator, outer(inner), factor));
  }

  private product(): Expression {
    let total = this.signed();
    for (;;) {
      if (this.take("/")) {
        const [dividend, divisor] = [total, this.signed()];
        if (this.factorFollows()) this.ambiguousReach((inner) => binary("/", dividend, inner), divisor);
        total = binary("/", total, divisor);
      } else if (this.take("*")) total = binary("*", total, this.signed());
      else if (this.next.kind === "differential") {
        // The differential of an outer integral ends an inner one.
        if (this.integralInNeed() !== this.integrals.at(-1)) return total;
        total = binary("*", total, this.atom());
      } else if (this.factorFollows()) total = binary("*", total, this.juxtaposed());
      else return total;
    }
  }

  /** A factor with no sign before it. It must not be the fraction of 1½, or the number of an equation. */
  private juxtaposed(): Expression {
    const [before, previous, { text, column, spaced }] = [
      this.tokens[this.at - 2],
      this.tokens[this.at - 1],
      this.next,
    ];
    const factor = this.signed();
    const afterWhole = /^\d+$/.test(previous.text) && before?.text !== "^";
    if (afterWhole && text === "\\frac" && rank(factor) === 3 && "args" in factor && factor.args.every(isWhole)) {
      ambiguous(column, binary("*", literal(previous.text), factor), binary("+", literal(previous.text), factor));
    }
    if (text === "(" && spaced && isWhole(factor) && this.next.kind === "end") {
      throw new FormulaError(
        column,
        "this is ambiguous; write * before a factor, or two spaces before an equation's number",
      );
    }
    return factor;
  }

  private deeper(read: () => Expression): Expression {
    if (++this.depth > MAX_DEPTH) throw new FormulaError(this.next.column, `nested more than ${MAX_DEPTH} deep`);
    const expression = read();
    this.depth--;
    return expression;
  }

  private signed(): Expression {
    const { column } = this.next;
    return this.deeper(() => {
      if (this.take("-")) return { kind: "negate", args: [this.signed()], column };
      return this.take("+") ? this.signed() : this.power();
    });
  }

  private power(): Expression {
    const base = this.factorial();
    if (!this.take("^")) return base;
    const bare = !CLOSERS.has(this.next.text);
    const exponent = this.signed();
    if (bare && this.exponentMayGoOn(base, exponent))
      this.ambiguousReach((inner) => binary("^", base, inner), exponent);
    return binary("^", base, exponent);
  }

  /** K^2R and x^2/2 are clear to everyone, but e^2x, e^-x^2/2 and K^1/2 seldom mean what the rules of precedence say. */
  private exponentMayGoOn(base: Expression, exponent: Expression): boolean {
    const { kind, text, spaced } = this.next;
    const exponential = /^(\d+|e)$/.test(printFormula(base));
    const signed = exponent.kind === "negate";
    if (text !== "/") return exponential && this.factorFollows() && (!spaced || (signed && kind === "name"));
    const hasPower = parts(exponent).some((part) => rank(part) === 4);
    const simpleDivisor = !CLOSERS.has(this.tokens[this.at + 1]?.text);
    return /^-?1$/.test(printFormula(exponent)) || (exponential && (hasPower || (signed && simpleDivisor)));
  }

  private factorial(): Expression {
    const value = this.atom();
    if (this.next.text === "'") throw new FormulaError(this.next.column, "a prime belongs to a function, as in g'(x)");
    return this.take("!") ? call("factorial", [value]) : value;
  }

  /** What stands between a pair of brackets or bars, split at commas if it is a `list`. */
  private enclosed(closer: string, list = false): Expression[] {
    const outside = this.inBars;
    this.inBars = closer === "|";
    this.at++;
    const items = [this.sum()];
    if (this.take("\\over")) items[0] = binary("/", items[0], this.sum());
    else if (this.take("\\choose")) items[0] = call("binomial", [items[0], this.sum()]);
    while (list && this.take(",")) items.push(this.sum());
    if (!this.take(closer)) this.fail(`"${closer}"`);
    this.inBars = outside;
    return items;
  }

  private atom(): Expression {
    const { kind, text, column } = this.next;
    const closer = CLOSERS.get(text);
    if (closer) return this.enclosed(closer)[0];
    if (text === "|" && kind === "symbol") return call("abs", this.enclosed("|"), column);
    if (text === "⟨") return call("mean", this.enclosed("⟩"), column);
    if (this.take("\\Expectation")) return this.application("mean", column);
    if (this.take("\\frac")) return { ...binary("/", this.texArgument(), this.texArgument()), column };
    if (this.take("\\binom")) return call("binomial", [this.texArgument(), this.texArgument()], column);
    if (this.take("∫")) return this.deeper(() => this.integral(column));
    if (this.take("∑") || this.take("∏")) return this.deeper(() => this.series(text === "∑" ? "sum" : "prod", column));
    if (kind === "symbol" || kind === "end") this.fail("a number, a name or a bracket");
    this.at++;
    if (kind === "number") return literal(text, column);
    if (kind === "name") return { kind, name: text, column };
    if (kind === "function") return this.application(text, column);
    return kind === "differential" ? this.differential(text, column) : this.derivative(text, column);
  }

  private derivative(text: string, column: number): Expression {
    const [of, ...variables] = text.split("/").map((name): Expression => ({ kind: "name", name, column }));
    const differentiate = (subject: Expression): Expression =>
      variables.reduce((inner, by) => call("diff", [inner, by], column), subject);
    if (text[0] !== "/") return differentiate(of);
    const subject = this.signed();
    if (this.factorFollows() || this.next.text === "/") this.ambiguousReach(differentiate, subject);
    return differentiate(subject);
  }

  /** A group, or one digit, as in `\frac12`. */
  private texArgument(): Expression {
    const { text, column } = this.next;
    if (!/^\d\d/.test(text)) return this.deeper(() => this.atom());
    this.tokens[this.at] = { ...this.next, text: text.slice(1), column: column + 1, spaced: true };
    return literal(text[0], column);
  }

  /** A limit of an integral or sum. What follows it needs no space, so in ∫_0^12x the digits have two readings. */
  private limit(): Expression {
    const { text, column } = this.next;
    if (this.take("-")) return { kind: "negate", args: [this.deeper(() => this.limit())], column };
    const value = this.atom();
    if (/^\d\d/.test(text) && !this.next.spaced && this.next.text !== "^") {
      throw new FormulaError(column, `this is ambiguous; write {${text}} or {${text[0]}} ${text.slice(1)}`);
    }
    return value;
  }

  /** The innermost integral that has no differential yet. If all have, as at the Dy of ∫Dx Dy, the innermost. */
  private integralInNeed(): OpenIntegral | undefined {
    return this.integrals.findLast(({ differentials }) => differentials.length === 0) ?? this.integrals.at(-1);
  }

  private differential(text: string, column: number): Expression {
    const [integral, factor] = [this.integralInNeed(), literal("1", column)];
    if (!integral) throw new FormulaError(column, `${text} belongs to no integral`);
    integral.differentials.push({ text, factor });
    return factor;
  }

  private integral(column: number): Expression {
    const limits = this.take("_") ? [this.limit(), this.take("^") ? this.limit() : this.fail("an upper limit")] : [];
    const integral: OpenIntegral = {
      column,
      limits: limits.length > 0 ? limits : wholeLine(column),
      differentials: [],
    };
    const outer = this.integrals.at(-1);
    // In ∫∫ dx dy f, the signs may pair with the differentials in either order.
    if (outer?.differentials.length === 0 && this.next.kind === "differential") {
      const [ours, theirs] = [integral, outer].map((each) => each.limits.map(printFormula).join());
      if (this.tokens[this.at + 1].kind === "differential") {
        if (ours !== theirs) throw new FormulaError(column, "this is ambiguous; put each differential after its sign");
        // The first is left to the outer sign, as a factor before this integral.
        const first = this.atom();
        return binary("*", first, this.integrand(integral));
      }
    }
    return this.integrand(integral);
  }

  private integrand(integral: OpenIntegral): Expression {
    this.integrals.push(integral);
    const term = (): Expression => withoutDifferentials(this.product(), integral.differentials);
    let body = term();
    while (integral.differentials.length === 0) {
      const operator = this.take("+") ? "+" : this.take("-") ? "-" : this.fail("a differential, such as dx or Dz");
      body = binary(operator, body, term());
    }
    this.integrals.pop();
    const isClosed = this.tokens[this.at - 1].kind === "differential";
    if (!isClosed) this.unclosed.push(...integral.differentials.map(({ text }) => text.slice(1)));
    return integrate(body, integral);
  }

  /** `∑_{i=1}^K …`, or over several indices, `∑_{i,j=1}^K …`. */
  private series(name: string, column: number): Expression {
    const expected = `the limits, as in \\${name}_{i=1}^{K}`;
    const closer = this.take("_") && CLOSERS.get(this.next.text);
    if (!closer) return this.fail(expected);
    const indices: string[] = [];
    do {
      this.at++;
      indices.push(this.next.kind === "name" ? this.tokens[this.at++].text : this.fail(expected));
    } while (this.next.text === ",");
    const from = this.take("=") ? this.sum() : this.fail(expected);
    const to = this.take(closer) && this.take("^") ? this.limit() : this.fail(expected);
    const bind = (body: Expression): Expression =>
      indices.reduceRight(
        (inner, index) => call(name, [inner, { kind: "name", name: index, column }, from, to], column),
        body,
      );
    const body = name === "sum" ? this.product() : this.signed();
    if (name === "prod" && (this.factorFollows() || /^[*/]$/.test(this.next.text))) this.ambiguousReach(bind, body);
    this.unclosed.push(...indices);
    return name === "sum" ? bindFactors(body, indices, bind) : bind(body);
  }

  private application(name: string, column: number): Expression {
    let primes = 0;
    while (this.take("'")) primes++;
    if (primes > 0) return this.primed(name, primes, column);
    if (this.take("^")) return this.raised(name, column);
    const [start, closer] = [this.at, CLOSERS.get(this.next.text)];
    if (!closer) return this.bareApplication(name, column);
    const args = this.enclosed(closer, true);
    if (name === "sqrt" && closer === "]" && (this.next.text === "{" || (isWhole(args[0]) && this.factorFollows()))) {
      return call("root", [this.texArgument(), args[0]], column);
    }
    return this.checkedCall(name, args, column, start);
  }

  private primed(name: string, order: number, column: number): Expression {
    const value = this.deeper(() => this.application(name, column));
    if (value.kind !== "call" || value.args.length !== 1 || name === "mean" || order > MAX_ORDER) {
      throw new FormulaError(column, `up to ${MAX_ORDER} primes can follow a function of one argument`);
    }
    return call("prime", [value, literal(String(order))], column);
  }

  /** A function with a raised number: sin^2 x, the inverse sin^{-1} x, or the derivative g^{(4)}(x). */
  private raised(name: string, column: number): Expression {
    const raised = this.tokens.slice(this.at, this.at + 5).map(({ text }) => text);
    const exponent = this.deeper(() => this.limit());
    if (/^\{\([1-9]\)\}/.test(raised.join(""))) return this.primed(name, Number(raised[2]), column);
    const inverse = printFormula(exponent) === "-1";
    if (inverse && FUNCTIONS.has(`a${name}`)) return this.deeper(() => this.application(`a${name}`, column));
    const value = this.deeper(() => this.application(name, column));
    const power = binary("^", value, exponent);
    if (inverse || (raised[0] === "(" && isWhole(exponent) && !FUNCTIONS.has(name))) {
      const other = inverse ? "an inverse function" : "a derivative";
      throw new FormulaError(
        column,
        `this is ambiguous, since it may be ${other}; for the power write ${printFormula(power)}`,
      );
    }
    return power;
  }

  /** A function whose argument has no brackets, as in `ln K`. */
  private bareApplication(name: string, column: number): Expression {
    const apply = (inner: Expression): Expression => this.checkedCall(name, [inner], column, this.at);
    let argument = this.signed();
    const isPeriodic = TRIGONOMETRIC.test(name);
    if (isPeriodic && isWhole(argument) && this.next.kind === "name") argument = binary("*", argument, this.power());
    if (name === "sqrt" && argument.kind === "binary" && argument.operator === "^") {
      ambiguous(column, apply(argument), binary("^", apply(argument.args[0]), argument.args[1]));
    }
    // `sin x cos x`, `ln x ln y` and x/√2/2 are clear. `ln 2 cosh x` and `arcsin δ/2` are not.
    const { kind, text } = this.next;
    const isSibling = text === name || (isPeriodic && TRIGONOMETRIC.test(text) && argument.kind !== "number");
    const isClear = kind === "function" && (isSibling || name === "sqrt");
    const divides = text === "/" && name !== "sqrt" && rank(argument) !== 3;
    if (divides || (this.factorFollows() && !isClear)) this.ambiguousReach(apply, argument);
    return apply(argument);
  }

  private checkedCall(name: string, args: Expression[], column: number, start: number): Expression {
    const arity = name === "pow" ? 2 : (FUNCTIONS.get(name)?.length ?? args.length);
    if (/^(integral|gaussian)$/.test(name) && args.length === 2)
      return call(name, [...args, ...wholeLine(column)], column);
    if (args.length === arity) return name === "pow" ? binary("^", args[0], args[1]) : call(name, args, column);
    const comma = this.tokens.find((_, i) => i > start && i < this.at && isDecimalComma(this.tokens, i));
    if (comma) throw new FormulaError(comma.column, DECIMAL_COMMA);
    if (/^(max|min)$/.test(name) && args.length > 2) return args.reduce((a, b) => call(name, [a, b], column));
    throw new FormulaError(column, `${name} takes ${countOf(arity, "argument")}, not ${args.length}`);
  }
}

/** The formula that `tokens` spell. The last token is an `end`. */
export function parseTokens(tokens: readonly Token[]): Expression {
  return new Parser([...tokens]).whole();
}

/**
 * Reads a formula as people type or paste it: plain text, Unicode or LaTeX. Throws a `FormulaError`.
 *
 * @example readFormula("ln(1+e^x) − 0.2x²")
 */
export function readFormula(text: string, vocabulary: Vocabulary = { names: ["x"] }): Expression {
  return parseTokens(tokenize(text, vocabulary));
}

import { countOf } from "../format.js";
import { binary, call, type Expression, FormulaError, literal } from "./expression.js";
import { FUNCTIONS } from "./functions.js";
import { printFormula, rank } from "./print.js";
import { type Token, tokenize, type Vocabulary } from "./tokens.js";

const MAX_DEPTH = 100;
export const CLOSERS = new Map(["()", "[]", "{}"].map(([open, close]) => [open, close]));
export const DECIMAL_COMMA = "this looks like a decimal comma; write a point, or put a space after the comma";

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
    let total = this.product();
    for (;;) {
      if (this.take("+")) total = binary("+", total, this.product());
      else if (this.take("-")) total = binary("-", total, this.product());
      else return total;
    }
  }

  /** Whether a factor follows with no sign before it. In `x 2` one does; `x2` and `1 000` are more likely slips. */
  private factorFollows(): boolean {
    const { kind, text, spaced } = this.next;
    if (kind === "number") return spaced && this.tokens[this.at - 1].kind !== "number";
    if (kind === "symbol") return CLOSERS.has(text) || text === "\\frac" || (text === "|" && !this.inBars);
    return kind !== "end";
  }

  private product(): Expression {
    let total = this.signed();
    for (;;) {
      if (this.take("/")) {
        const divisor = this.signed();
        if (this.factorFollows()) {
          const [column, factor] = [this.next.column, this.power()];
          const whole = binary("/", total, binary("*", divisor, factor));
          ambiguous(column, whole, binary("*", binary("/", total, divisor), factor));
        }
        total = binary("/", total, divisor);
      } else if (this.take("*") || this.factorFollows()) total = binary("*", total, this.signed());
      else return total;
    }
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
    const base = this.atom();
    if (!this.take("^")) return base;
    const bare = !CLOSERS.has(this.next.text);
    const exponent = this.signed();
    const [power, { column, spaced }] = [binary("^", base, exponent), this.next];
    // K^2R is K²·R to everyone, but e^2x and K^1/2 seldom mean what the rules of precedence say.
    const exponential = /^[\de]$/.test(printFormula(base)) && !spaced && this.factorFollows();
    if (bare && (exponential || (/^-?1$/.test(printFormula(exponent)) && this.take("/")))) {
      const [operator, factor] = [exponential ? "*" : "/", this.power()] as const;
      ambiguous(column, binary("^", base, binary(operator, exponent, factor)), binary(operator, power, factor));
    }
    return power;
  }

  /** What stands between a pair of brackets or bars, split at commas if it is a `list`. */
  private enclosed(closer: string, list = false): Expression[] {
    const outside = this.inBars;
    this.inBars = closer === "|";
    this.at++;
    const items = [this.sum()];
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
    if (this.take("\\frac")) return { ...binary("/", this.texArgument(), this.texArgument()), column };
    if (kind === "symbol" || kind === "end") this.fail("a number, a name or a bracket");
    this.at++;
    if (kind === "number") return literal(text, column);
    if (kind === "name") return { kind, name: text, column };
    if (kind === "function") return this.application(text, column);
    const [of, by] = text.split("/").map((name): Expression => ({ kind: "name", name, column }));
    return call("diff", [text[0] === "/" ? this.operand((inner) => call("diff", [inner, by])) : of, by], column);
  }

  /** A group, or one digit, as in `\frac12`. */
  private texArgument(): Expression {
    const { text, column } = this.next;
    if (!/^\d\d/.test(text)) return this.deeper(() => this.atom());
    this.tokens[this.at] = { ...this.next, text: text.slice(1), column: column + 1 };
    return literal(text[0], column);
  }

  /** The argument of a function that has no brackets, as in `ln K`. */
  private operand(apply: (argument: Expression) => Expression): Expression {
    if (CLOSERS.has(this.next.text)) return this.atom();
    const argument = this.signed();
    if (this.factorFollows() && this.next.kind !== "function") {
      const [column, factor] = [this.next.column, this.power()];
      ambiguous(column, apply(binary("*", argument, factor)), binary("*", apply(argument), factor));
    }
    return argument;
  }

  private application(name: string, column: number): Expression {
    if (this.take("^")) {
      const exponent = this.deeper(() => this.atom());
      const inverse = printFormula(exponent) === "-1" && FUNCTIONS.has(`a${name}`);
      const value = this.deeper(() => this.application(inverse ? `a${name}` : name, column));
      return inverse ? value : binary("^", value, exponent);
    }
    const [start, closer] = [this.at, CLOSERS.get(this.next.text)];
    if (!closer) return this.bareApplication(name, column);
    const args = this.enclosed(closer, true);
    if (name === "sqrt" && closer === "]" && this.next.text === "{") {
      return binary("^", this.atom(), binary("/", literal("1", column), args[0]));
    }
    return this.checkedCall(name, args, column, start);
  }

  private bareApplication(name: string, column: number): Expression {
    const argument = this.operand((inner) => call(name, [inner]));
    const value = this.checkedCall(name, [argument], column, this.at);
    // x/√2/2 is clear, and `arcsin δ/2` is not.
    if (name !== "sqrt" && rank(argument) > 3 && this.take("/")) {
      const divisor = this.signed();
      ambiguous(column, call(name, [binary("/", argument, divisor)]), binary("/", value, divisor));
    }
    return value;
  }

  private checkedCall(name: string, args: Expression[], column: number, start: number): Expression {
    const arity = name === "pow" ? 2 : (FUNCTIONS.get(name)?.length ?? args.length);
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

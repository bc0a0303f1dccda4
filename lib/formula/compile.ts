import { countOf } from "../format.js";
import { type Expression, FormulaError, type Operator, parts } from "./expression.js";
import { CONSTANTS, FUNCTIONS, STAIRS } from "./functions.js";

type Compiled = (x: number) => number;

const OPERATORS: Record<Operator, (a: Compiled, b: Compiled) => Compiled> = {
  "+": (a, b) => (x) => a(x) + b(x),
  "-": (a, b) => (x) => a(x) - b(x),
  "*": (a, b) => (x) => a(x) * b(x),
  "/": (a, b) => (x) => a(x) / b(x),
  "^": (a, b) => (x) => a(x) ** b(x),
};

/** The nth root, which is real for negative x when n is odd. */
const root = (x: number, n: number): number => (x < 0 && Math.abs(n % 2) === 1 ? -((-x) ** (1 / n)) : x ** (1 / n));

function closure(expression: Expression, variable: string): Compiled {
  const [a, b, c] = "args" in expression ? expression.args.map((part) => compileFormula(part, variable)) : [];
  switch (expression.kind) {
    case "number":
      return () => Number(expression.digits);
    case "name": {
      if (expression.name === variable) return (x) => x;
      const value = CONSTANTS.get(expression.name);
      if (value !== undefined) return () => value;
      throw new FormulaError(expression.column, `unknown name ${expression.name}; the variable is ${variable}`);
    }
    case "negate":
      return (x) => -a(x);
    case "binary":
      // e ** x would carry the rounding of e, times x.
      if (expression.operator === "^" && expression.args[0].kind === "name" && expression.args[0].name === "e") {
        return (x) => Math.exp(b(x));
      }
      return OPERATORS[expression.operator](a, b);
    case "call": {
      if (expression.name === "root") return (x) => root(a(x), b(x));
      const f = FUNCTIONS.get(expression.name) ?? STAIRS.get(expression.name);
      if (!f) throw new FormulaError(expression.column, `${expression.name} cannot be used here`);
      if (STAIRS.has(expression.name) && f.length !== expression.args.length) {
        throw new FormulaError(expression.column, `${expression.name} takes ${countOf(f.length, "argument")}`);
      }
      return c ? (x) => f(a(x), b(x), c(x)) : b ? (x) => f(a(x), b(x)) : (x) => f(a(x));
    }
  }
}

/**
 * A formula as a function of one variable, built from closures. Any other name is a `FormulaError`.
 *
 * @example compileFormula(readFormula("max(x, 0.2x)"), "x")(-1) // −0.2
 */
export function compileFormula(expression: Expression, variable: string): Compiled {
  const compiled = closure(expression, variable);
  if (parts(expression).some((part) => part.kind === "name" && part.name === variable)) return compiled;
  const value = compiled(0);
  return () => value;
}

// Integrals, sums and products: the variables that they bind, and how far they reach.
import { binary, call, type Expression, FormulaError, literal } from "./expression.js";

/** Each is called with a body, its variable and two limits. */
export const BINDERS = ["integral", "gaussian", "sum", "prod"];

/** The whole real line, as the limits of an integral. */
export function wholeLine(column: number): Expression[] {
  const infinity: Expression = { kind: "name", name: "inf", column };
  return [{ kind: "negate", args: [infinity], column }, infinity];
}

/** Whether `name` occurs in `expression` outside any integral or sum over it. */
export function isFreeIn(expression: Expression, name: string): boolean {
  if (!("args" in expression)) return expression.kind === "name" && expression.name === name;
  const binds =
    expression.kind === "call" &&
    BINDERS.includes(expression.name) &&
    expression.args.length === 4 &&
    isFreeIn(expression.args[1], name);
  return expression.args.slice(binds ? 2 : 0).some((part) => isFreeIn(part, name));
}

/** An integral sign that is being read. While its integrand is, each differential stands in it as a factor 1. */
export interface OpenIntegral {
  column: number;
  limits: Expression[];
  differentials: { text: string; factor: Expression }[];
}

/** `product` without one of its factors, or nothing if that is not a factor of it. */
function without(product: Expression, factor: Expression): Expression | undefined {
  if (product === factor) return literal("1", factor.column);
  if (product.kind === "negate") {
    const rest = without(product.args[0], factor);
    return rest && { ...product, args: [rest] };
  }
  if (product.kind !== "binary" || !"*/".includes(product.operator)) return undefined;
  const [left, right] = product.args;
  if (product.operator === "*" && product.args.includes(factor)) return left === factor ? right : left;
  const first = without(left, factor);
  if (first) return binary(product.operator, first, right);
  const second = product.operator === "*" && without(right, factor);
  return second ? binary("*", left, second) : undefined;
}

/** `term` without the `differentials`, which must be factors of it. */
export function withoutDifferentials(term: Expression, differentials: OpenIntegral["differentials"]): Expression {
  return differentials.reduce((product, { text, factor }) => {
    const rest = without(product, factor);
    if (!rest) throw new FormulaError(factor.column, `${text} must be a factor of the whole integrand`);
    return rest;
  }, term);
}

/** `bind(body)`, with the last factors of `body` left outside where they hold none of the `names`. */
export function bindFactors(body: Expression, names: string[], bind: (body: Expression) => Expression): Expression {
  if (body.kind !== "binary" || !"*/".includes(body.operator)) return bind(body);
  const [left, right] = body.args;
  const isBinder = right.kind === "call" && BINDERS.includes(right.name);
  if (!isBinder || names.some((name) => isFreeIn(right, name))) return bind(body);
  return binary(body.operator, bindFactors(left, names, bind), right);
}

/** The integral of `body` over each differential, with the first innermost. */
export function integrate(body: Expression, { column, limits, differentials }: OpenIntegral): Expression {
  const names = differentials.map(({ text }) => text.slice(1));
  if (new Set(names).size < names.length) throw new FormulaError(column, "this integral has one variable twice");
  return bindFactors(body, names, (integrand) =>
    differentials.reduce((inner, { text }, i) => {
      const variable: Expression = { kind: "name", name: names[i], column };
      return call(text[0] === "D" ? "gaussian" : "integral", [inner, variable, ...limits], column);
    }, integrand),
  );
}

import { InputError } from "../errors.js";

export type Operator = "+" | "-" | "*" | "/" | "^";

/** A formula as plain data. `column` counts from 1. A number keeps its digits, so no precision is lost. */
export type Expression = { column: number } & (
  | { kind: "number"; digits: string }
  | { kind: "name"; name: string }
  | { kind: "negate"; args: [Expression] }
  | { kind: "binary"; operator: Operator; args: [Expression, Expression] }
  | { kind: "call"; name: string; args: Expression[] }
);

/** A formula that cannot be read. */
export class FormulaError extends InputError {
  constructor(
    readonly column: number,
    readonly reason: string,
  ) {
    super(`column ${column}: ${reason}.`);
  }
}

export function binary(operator: Operator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, args: [left, right], column: left.column };
}

export function call(name: string, args: Expression[], column = args[0].column): Expression {
  return { kind: "call", name, args, column };
}

export function literal(digits: string, column = 1): Expression {
  return { kind: "number", digits, column };
}

/** The expression and all its parts, outermost first. */
export function parts(expression: Expression, found: Expression[] = []): Expression[] {
  found.push(expression);
  if ("args" in expression) for (const argument of expression.args) parts(argument, found);
  return found;
}

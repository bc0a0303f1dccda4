import type { Expression } from "./expression.js";

const RANK = { "+": 1, "-": 1, "*": 2, "/": 3, "^": 4 };

const isQuotientOfDifferentials = (expression: Expression): boolean =>
  expression.kind === "call" && expression.name === "diff" && expression.args[0].kind === "name";

/** How tightly an expression holds together: 1 for a sum, up to 5 for a number, name or call. */
export function rank(expression: Expression): number {
  if (expression.kind === "binary") return RANK[expression.operator];
  if (isQuotientOfDifferentials(expression)) return RANK["/"];
  return expression.kind === "negate" ? 1 : 5;
}

/** A formula in plain text that has one reading. */
export function printFormula(expression: Expression): string {
  const wrap = (part: Expression, needed: boolean): string => (needed ? `(${printFormula(part)})` : printFormula(part));
  switch (expression.kind) {
    case "number":
      return expression.digits;
    case "name":
      return expression.name;
    case "negate":
      return `-${wrap(expression.args[0], rank(expression.args[0]) < 2)}`;
    case "call":
      if (isQuotientOfDifferentials(expression)) return `d${expression.args.map(printFormula).join("/d")}`;
      if (expression.name === "prime" && expression.args[0].kind === "call") {
        const [value, order] = expression.args.map(printFormula);
        return value.replace("(", `${"'".repeat(Number(order))}(`);
      }
      return `${expression.name}(${expression.args.map(printFormula).join(", ")})`;
    case "binary": {
      const { operator, args } = expression;
      const [left, right] = args.map(rank);
      if (RANK[operator] === 1) return `${printFormula(args[0])} ${operator} ${wrap(args[1], right === 1)}`;
      if (operator === "^") return `${wrap(args[0], left < 5)}^${wrap(args[1], right < 5)}`;
      const signed = args[0].kind === "negate";
      return `${wrap(args[0], left === 3 || (left === 1 && !signed))}${operator}${wrap(args[1], right < 4)}`;
    }
  }
}

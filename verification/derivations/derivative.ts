import type { ConstantNode, FunctionNode, MathNode, OperatorNode, SymbolNode } from "mathjs";
import math from "mathjs/lib/browser/math.js";
import { spend } from "./limits.js";
import { apply, constant, type Term, term } from "./term.js";

const OPERATORS: Record<string, string> = { "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "pow" };
const operator = (symbol: string, args: MathNode[]): MathNode =>
  new math.OperatorNode(symbol as "+", (args.length === 1 ? "unaryMinus" : OPERATORS[symbol]) as "add", args);

/** The derivatives that mathjs lacks, or leaves undefined at zero. */
function ownDerivative(part: Term, name: string): Term | undefined {
  const [u, ...bounds] = part.args;
  const chain = (slope: Term): Term => apply("*", slope, differentiate(u, name));
  switch (part.operation) {
    case "erf":
    case "erfc": {
      const bell = apply("exp", apply("negate", apply("*", u, u)));
      return chain(
        apply("/", apply("*", constant(part.operation === "erf" ? 2 : -2), bell), apply("sqrt", apply("pi"))),
      );
    }
    case "tanh":
      return chain(apply("-", constant(1), apply("*", part, part)));
    case "abs":
      return chain(apply("sign", u));
    case "sum":
      return term("sum", [differentiate(u, name), ...bounds], part.text);
    case "sign":
    case "kron":
      return constant(0);
  }
}

/** ∂root/∂name, by mathjs. Numbers and other constant parts pass through it as symbols, and so stay exact. */
export function differentiate(root: Term, name: string): Term {
  spend(5 * root.size);
  const symbols = new Map<string, Term>();
  const symbol = (part: Term): MathNode => {
    symbols.set(`s${part.id}`, part);
    return new math.SymbolNode(`s${part.id}`);
  };
  const x = term("variable", [], name);
  const toNode = (part: Term): MathNode => {
    if (part.operation === "variable" || !part.variables.has(name)) return symbol(part);
    const slope = ownDerivative(part, name);
    if (slope) {
      // The tangent, part + slope·(x − x₀), in which x₀ is x under a symbol that mathjs holds fixed.
      const step = operator("-", [symbol(x), symbol(apply("+", x, constant(0)))]);
      return operator("+", [symbol(part), operator("*", [symbol(slope), step])]);
    }
    const args = part.args.map(toNode);
    if (part.operation === "negate") return operator("-", args);
    if (part.operation in OPERATORS) return operator(part.operation, args);
    return new math.FunctionNode(part.operation === "ln" ? "log" : part.operation, args);
  };
  const toTerm = (node: MathNode): Term => {
    if (node.type === "SymbolNode") return symbols.get((node as SymbolNode).name) as Term;
    if (node.type === "ConstantNode") return constant((node as ConstantNode).value);
    const args = (node as OperatorNode).args.map(toTerm);
    if (node.type === "FunctionNode") {
      const called = (node as FunctionNode).fn.name;
      if (called === "cos") return apply("sin", apply("+", args[0], apply("/", apply("pi"), constant(2))));
      return apply(called === "log" ? "ln" : called, ...args);
    }
    const { op, fn } = node as OperatorNode;
    return fn === "unaryMinus" ? apply("negate", args[0]) : args.reduce((a, b) => apply(op, a, b));
  };
  return toTerm(math.derivative(toNode(root), symbol(x) as SymbolNode, { simplify: false }));
}

import { arithmetic, type Ball, type Fault } from "./ball.js";
import { CHECK_LIMITS, spend } from "./limits.js";
import { constant, substitute, type Term } from "./term.js";

/** The digits of each variable's value. */
export type Point = ReadonlyMap<string, string>;

/** The precisions tried in turn, in digits. */
export const PRECISIONS = [60, 120, 240, 480];

/** The work of an operation, where it is more than that of a product. */
const WORK: Record<string, number> = {
  "^": 40,
  sqrt: 12,
  atan: 20,
  exp: 70,
  ln: 90,
  sin: 70,
  tanh: 80,
  erf: 120,
  erfc: 300,
};

const summands = new WeakMap<Term, Map<number, Term>>();

function summand(sum: Term, index: number): Term {
  const known = summands.get(sum) ?? new Map<number, Term>();
  const found = known.get(index) ?? substitute(sum.args[0], new Map([[sum.text, constant(index)]]));
  summands.set(sum, known.set(index, found));
  return found;
}

/** The values of terms at one point. Terms share the values of their common parts. */
export function evaluator(point: Point, digits: number): (root: Term) => Ball | Fault {
  const { number, add, operations } = arithmetic(digits);
  const values = new Map<Term, Ball>();
  const total = (sum: Term): Ball => {
    const [from, to] = sum.args.slice(1).map((bound) => visit(bound).value.toNumber());
    if (![from, to].every(Number.isSafeInteger) || to - from >= CHECK_LIMITS.termsInSum) throw "unresolved";
    let value = number("0");
    for (let index = from; index <= to; index++) value = add(value, visit(summand(sum, index)));
    spend(Math.max(0, to - from));
    return value;
  };
  const compute = (part: Term): Ball => {
    spend((WORK[part.operation] ?? 1) * (digits / 60) ** (part.operation in WORK ? 2 : 1));
    if (part.operation === "number") return number(part.text);
    if (part.operation === "variable") return number(point.get(part.text) as string);
    return part.operation === "sum" ? total(part) : operations[part.operation](...part.args.map(visit));
  };
  const visit = (part: Term): Ball => {
    const value = values.get(part) ?? compute(part);
    values.set(part, value);
    return value;
  };
  return (root) => {
    try {
      return visit(root);
    } catch (error) {
      if (typeof error === "string") return error as Fault;
      throw error;
    }
  };
}

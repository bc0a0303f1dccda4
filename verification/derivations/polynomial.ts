import { constant, minus, negative, over, plus, type Term, times } from "./term.js";

/** Beyond this degree, multiplying out costs more than it saves. */
const MAX_DEGREE = 24;

function product(a: Term[], b: Term[]): Term[] | undefined {
  if (a.length + b.length - 2 > MAX_DEGREE) return undefined;
  const c: Term[] = [];
  for (const [i, x] of a.entries())
    for (const [j, y] of b.entries()) c[i + j] = plus(c[i + j] ?? constant(0), times(x, y));
  return c;
}

/** The coefficients of `root` from the constant one up, if it is written as a polynomial in `name`. */
export function coefficients(root: Term, name: string): Term[] | undefined {
  if (!root.variables.has(name)) return [root];
  const { operation, args } = root;
  if (operation === "variable") return [constant(0), constant(1)];
  if (!["+", "-", "*", "/", "^", "negate"].includes(operation)) return undefined;
  const a = coefficients(args[0], name);
  if (!a || operation === "negate") return a?.map(negative);
  const b = coefficients(args[1], name);
  if (!b) return undefined;
  if (operation === "*") return product(a, b);
  if (operation === "/") return b.length === 1 ? a.map((c) => over(c, b[0])) : undefined;
  if (operation === "^") {
    if (args[1].operation !== "number" || !/^\d\d?$/.test(args[1].text)) return undefined;
    let power: Term[] | undefined = [constant(1)];
    for (let n = Number(args[1].text); n > 0 && power; n--) power = product(power, a);
    return power;
  }
  const combine = operation === "+" ? plus : minus;
  return (a.length > b.length ? a : b).map((_, i) => combine(a[i] ?? constant(0), b[i] ?? constant(0)));
}

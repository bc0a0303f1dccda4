import { CHECK_LIMITS, LimitReached, spend } from "./limits.js";

/**
 * A formula with its definitions written out, in the few operations of `ball.ts`. Equal parts are one object, so
 * each is evaluated once. `text` is the digits of a `number`, the name of a `variable`, or the index of a `sum`.
 */
export interface Term {
  operation: string;
  args: readonly Term[];
  text: string;
  id: number;
  variables: ReadonlySet<string>;
  size: number;
  depth: number;
  hasSum: boolean;
}

const known = new Map<string, Term>();
let count = 0;

/** Frees the terms of a finished worksheet. */
export function forgetTerms(): void {
  known.clear();
}

export function term(operation: string, args: readonly Term[], text = ""): Term {
  spend(0.3);
  if (operation === "kron" && args.every((arg) => arg.operation === "number")) {
    return constant(Number(args[0].text) === Number(args[1].text) ? 1 : 0);
  }
  const key = `${operation} ${text} ${args.map((arg) => arg.id)}`;
  const found = known.get(key);
  if (found) return found;
  spend(10);
  const variables = new Set(operation === "variable" ? [text] : args.flatMap((arg) => [...arg.variables]));
  spend(variables.size / 10);
  if (operation === "sum") variables.delete(text);
  const size = args.reduce((total, arg) => total + arg.size, 1);
  const depth = 1 + Math.max(0, ...args.map((arg) => arg.depth));
  if (size > CHECK_LIMITS.size || depth > CHECK_LIMITS.depth) {
    throw new LimitReached("is too large once its definitions are written out");
  }
  const hasSum = operation === "sum" || args.some((arg) => arg.hasSum);
  const made = { operation, args, text, id: count++, variables, size, depth, hasSum };
  known.set(key, made);
  return made;
}

export const constant = (digits: string | number): Term => term("number", [], String(digits));
export const variable = (name: string): Term => term("variable", [], name);
export const apply = (operation: string, ...args: Term[]): Term => term(operation, args);

/** A variable name that no other has, and that cannot be typed. */
export const privateName = (): string => `#${count++}`;

export const isZero = ({ operation, text }: Term): boolean => operation === "number" && !/^[^e]*[1-9]/i.test(text);

export function mentions({ variables }: Term, names: Pick<ReadonlySet<string>, "has">): boolean {
  spend(0.02 * (1 + variables.size));
  for (const name of variables) if (names.has(name)) return true;
  return false;
}

/** `root` with the variables in `values` replaced, all at once. */
export function substitute(root: Term, values: ReadonlyMap<string, Term>): Term {
  const done = new Map<Term, Term>();

  const visit = (part: Term): Term => {
    if (!mentions(part, values)) return part;
    if (part.operation === "variable") return values.get(part.text) as Term;
    const result = done.get(part) ?? term(part.operation, part.args.map(visit), part.text);
    done.set(part, result);
    return result;
  };
  return visit(root);
}

import { CHECK_LIMITS, LimitReached, spend } from "./limits.js";

/**
 * A formula with its definitions written out. Equal parts are one object, so each is evaluated once. `text` is the
 * digits of a `number`, the name of a `variable`, or the variable that a `sum`, `prod` or `integral` binds.
 */
export interface Term {
  operation: string;
  args: readonly Term[];
  text: string;
  id: number;
  variables: ReadonlySet<string>;
  size: number;
  depth: number;
  /** How deeply sums and products, and integrals, are nested in it. */
  sums: number;
  integrals: number;
}

/** Whether the arguments are a body and the two ends of a bound variable. */
export const binds = (operation: string): boolean =>
  operation === "sum" || operation === "prod" || operation === "integral";

const known = new Map<string, Term>();
let count = 0;

/** Frees the terms of a finished worksheet. */
export function forgetTerms(): void {
  known.clear();
}

export function term(operation: string, args: readonly Term[], text = ""): Term {
  spend(0.3);
  if (operation === "kron" && args.every((arg) => arg.operation === "number" && /^\d{1,9}$/.test(arg.text))) {
    return constant(Number(args[0].text) === Number(args[1].text) ? 1 : 0);
  }
  const key = `${operation} ${text} ${args.map((arg) => arg.id)}`;
  const found = known.get(key);
  if (found) return found;
  spend(10);
  const variables = new Set(operation === "variable" ? [text] : args.flatMap((arg) => [...arg.variables]));
  spend(variables.size / 10);
  if (binds(operation)) variables.delete(text);
  const size = args.reduce((total, arg) => total + arg.size, 1);
  const depth = 1 + Math.max(0, ...args.map((arg) => arg.depth));
  if (size > CHECK_LIMITS.size || depth > CHECK_LIMITS.depth) {
    throw new LimitReached("is too large once its definitions are written out");
  }
  const nesting = (kind: "sums" | "integrals", isOne: boolean): number =>
    Math.max(0, ...args.map((arg, i) => arg[kind] + (isOne && i === 0 && arg.variables.has(text) ? 1 : 0)), +isOne);
  const sums = nesting("sums", operation === "sum" || operation === "prod");
  const integrals = nesting("integrals", operation === "integral");
  const made = { operation, args, text, id: count++, variables, size, depth, sums, integrals };
  known.set(key, made);
  return made;
}

export const constant = (digits: string | number): Term => term("number", [], String(digits));
export const variable = (name: string): Term => term("variable", [], name);
export const apply = (operation: string, ...args: Term[]): Term => term(operation, args);

/** A variable name that no other has, and that cannot be typed. */
export const privateName = (): string => `#${count++}`;

export const isZero = ({ operation, text }: Term): boolean => operation === "number" && !/^[^e]*[1-9]/i.test(text);

const isOne = ({ operation, text }: Term): boolean => operation === "number" && text === "1";

// Arithmetic that drops zeros and ones, for the formulas that the checker builds itself.
export const plus = (a: Term, b: Term): Term => (isZero(a) ? b : isZero(b) ? a : apply("+", a, b));
export const negative = (a: Term): Term => (isZero(a) ? a : apply("negate", a));
export const minus = (a: Term, b: Term): Term => (isZero(b) ? a : isZero(a) ? negative(b) : apply("-", a, b));
export const times = (a: Term, b: Term): Term =>
  isZero(a) || isOne(b) ? a : isZero(b) || isOne(a) ? b : apply("*", a, b);
export const over = (a: Term, b: Term): Term => (isZero(a) || isOne(b) ? a : apply("/", a, b));

/** The sign of a term that is ±∞, and otherwise 0. */
export const infiniteSign = ({ operation, args }: Term): number =>
  operation === "negate" ? -infiniteSign(args[0]) : +(operation === "inf");

/** Each different part of `roots` once, the innermost first. `inside` says where to look further. */
export function subterms(roots: readonly Term[], inside = (part: Term): readonly Term[] => part.args): Term[] {
  const found = new Set<Term>();
  const visit = (part: Term): void => {
    if (found.has(part)) return;
    spend(0.3);
    for (const each of inside(part)) visit(each);
    found.add(part);
  };
  for (const root of roots) visit(root);
  return [...found];
}

/** `root` rebuilt from the inside out, but for the parts to which `replacement` gives a new term. */
export function rewrite(root: Term, replacement: (part: Term) => Term | undefined): Term {
  const done = new Map<Term, Term>();
  const visit = (part: Term): Term => {
    const result = done.get(part) ?? replacement(part) ?? term(part.operation, part.args.map(visit), part.text);
    done.set(part, result);
    return result;
  };
  return visit(root);
}

export function mentions({ variables }: Term, names: Pick<ReadonlySet<string>, "has">): boolean {
  spend(0.02 * (1 + variables.size));
  for (const name of variables) if (names.has(name)) return true;
  return false;
}

/** `root` with the variables in `values` replaced, all at once. */
export function substitute(root: Term, values: ReadonlyMap<string, Term>): Term {
  return rewrite(root, (part) => {
    if (!mentions(part, values)) return part;
    return part.operation === "variable" ? values.get(part.text) : undefined;
  });
}

export const put = (root: Term, name: string, value: Term): Term => substitute(root, new Map([[name, value]]));

import { closest, distance } from "fastest-levenshtein";
import { countOf } from "../../lib/format.js";
import { type Expression, FormulaError } from "../../lib/formula/expression.js";
import { FUNCTIONS } from "../../lib/formula/functions.js";
import { differentiate } from "./derivative.js";
import { gaussian, integral, mean, type Normal } from "./gaussian.js";
import {
  apply,
  constant,
  mentions,
  negative,
  privateName,
  put,
  rewrite,
  substitute,
  type Term,
  term,
  variable,
} from "./term.js";
import { namesOf, TOPICS, type Topic } from "./topics.js";

export interface Range {
  integer: boolean;
  bounds: readonly { relation: string; value: Term }[];
}

/** What the names of a worksheet mean at one line. */
export interface Scope {
  topic: Topic;
  variables: Map<string, Range>;
  /** Variables that have been given a value. It is put in last, after any derivative is taken. */
  values: Map<string, Term>;
  definitions: Map<string, Term>;
  functions: Map<string, { parameters: string[]; body: Term }>;
  /** The right-hand sides of ODEs, by variable. */
  rates: Map<string, { time: string; value: Term }>;
  /** The variables over which a mean is taken. */
  normals: Map<string, Normal>;
}

export function createScope(topic: Topic, from?: Scope): Scope {
  return {
    topic,
    variables: new Map(from?.variables),
    values: new Map(from?.values),
    definitions: new Map(from?.definitions),
    functions: new Map(from?.functions),
    rates: new Map(from?.rates),
    normals: new Map(from?.normals),
  };
}

const [one, two] = [() => constant(1), () => constant(2)];
const factorial = (n: Term): Term => apply("gamma", apply("+", n, one()));
const overFactorial = (n: Term): Term => apply("inverseGamma", apply("+", n, one()));
const tail = (x: Term): Term => apply("/", apply("erfc", apply("/", x, apply("sqrt", two()))), two());

/** The functions that only worksheets have. A function's `length` is its number of arguments. */
const SPECIAL = new Map<string, (...args: Term[]) => Term>(
  Object.entries({
    H: tail,
    Phi: (x: Term) => tail(apply("negate", x)),
    gamma: (x: Term) => apply("gamma", x),
    factorial,
    binomial: (n: Term, k: Term) =>
      apply("*", apply("*", factorial(n), overFactorial(k)), overFactorial(apply("-", n, k))),
    kron: (i: Term, j: Term) => apply("kron", i, j),
    root(x: Term, n: Term) {
      const power = (base: Term): Term => apply("^", base, apply("/", one(), n));
      const isOdd = n.operation === "number" && /^\d*[13579]$/.test(n.text);
      return isOdd ? apply("*", apply("sign", x), power(apply("abs", x))) : power(x);
    },
  }),
);

/** The calls that bind a variable, as in `sum(i^2, i, 1, K)`. */
const BINDERS = new Map<string, (body: Term, name: string, from: Term, to: Term) => Term>(
  Object.entries({
    integral,
    gaussian,
    sum: (body: Term, name: string, from: Term, to: Term) => term("sum", [body, from, to], name),
    prod: (body: Term, name: string, from: Term, to: Term) => term("prod", [body, from, to], name),
  }),
);

const ARITIES = new Map(Object.entries({ diff: 2, prime: 2, mean: 1, O: 1, o: 1 }));

export function namesIn(scope: Scope): string[] {
  return [...scope.variables.keys(), ...scope.definitions.keys()];
}

export function dependsOnK(name: string, { definitions, values, functions }: Scope): boolean {
  return name === "K" || !!(definitions.get(name) ?? values.get(name) ?? functions.get(name)?.body)?.variables.has("K");
}

export function unknownName(name: string, column: number, scope: Scope): FormulaError {
  const owners = (Object.keys(TOPICS) as Topic[]).filter((topic) => namesOf(topic).includes(name));
  const nearest = closest(name, [...namesIn(scope), ...scope.functions.keys(), ...FUNCTIONS.keys()]);
  let advice = `declare a variable with "let ${name} > 0", or define it with "${name} := …"`;
  if (name.length > 1 && distance(name, nearest) <= name.length / 2)
    advice = `did you mean ${nearest}? If not, ${advice}`;
  if (owners.length > 0)
    advice = `it belongs to the topic ${owners.join(" or ")}, which --topic or a line "topic: …" selects`;
  if (name === "inf") advice = 'infinity can only be approached, as in "as K -> inf"';
  return new FormulaError(column, `unknown name ${name}; ${advice}`);
}

function derivative([of, by]: Expression[], scope: Scope, locals: ReadonlyMap<string, Term>): Term {
  if (by.kind !== "name") throw new FormulaError(by.column, "expected the variable to differentiate by");
  const subject = expand(of, scope, locals);
  const free = of.kind === "name" && scope.variables.has(of.name) && !locals.has(of.name);
  const rate = free ? scope.rates.get(of.name) : undefined;
  if (rate && [rate.time, "t"].includes(by.name)) return rate.value;
  if (free && of.name !== by.name) {
    if (scope.values.has(of.name) && scope.variables.has(by.name)) {
      return differentiate(
        withValues(subject, new Map([...scope.values].filter(([name]) => name !== by.name))),
        by.name,
      );
    }
    throw new FormulaError(of.column, `d${of.name}/d${by.name} has no equation; give one with ":="`);
  }
  if ([...subject.variables].some((name) => scope.rates.get(name)?.time === by.name)) {
    throw new FormulaError(of.column, `only a variable has a rate in ${by.name}; write out the chain rule`);
  }
  const x = expand(by, scope, locals);
  if (x.operation !== "variable") {
    // By a defined name, as in du/dĈ: where it is written in the subject, with all else held fixed.
    const name = privateName();
    const opened = rewrite(subject, (part) => (part === x && x.variables.size > 0 ? variable(name) : undefined));
    if (!opened.variables.has(name)) throw new FormulaError(by.column, `${by.name} is not an independent variable`);
    return put(differentiate(opened, name), name, x);
  }
  return differentiate(x.text === "K" ? substitute(subject, finiteK()) : subject, x.text);
}

/** The replica topic's `invK` where K is finite. */
export const finiteK = (): Map<string, Term> => new Map([["invK", apply("/", constant(1), variable("K"))]]);

function bound(
  name: string,
  [body, index, ...ends]: Expression[],
  scope: Scope,
  locals: ReadonlyMap<string, Term>,
): Term {
  if (index.kind !== "name") throw new FormulaError(index.column, `expected a variable, as in ${name}(t^2, t, 1, K)`);
  const endOf = (end: Expression): Term => {
    if (end.kind === "negate") return negative(endOf(end.args[0]));
    return end.kind === "name" && end.name === "inf" ? apply("inf") : expand(end, scope, locals);
  };
  const counter = privateName();
  const inner = expand(body, scope, new Map(locals).set(index.name, variable(counter)));
  return BINDERS.get(name)?.(inner, counter, endOf(ends[0]), endOf(ends[1])) as Term;
}

/** `prime(g(a), n)`: the nth derivative of g, at a. */
function primed([of, order]: Expression[], scope: Scope, locals: ReadonlyMap<string, Term>): Term {
  if (of.kind !== "call" || of.args.length !== 1 || order.kind !== "number" || !/^\d\d?$/.test(order.digits)) {
    throw new FormulaError(of.column, "a prime belongs to a function of one argument, as in g'(x)");
  }
  const name = privateName();
  const argument: Expression = { kind: "name", name, column: of.column };
  let result = called(of.name, [argument], scope, new Map(locals).set(name, variable(name)));
  for (let n = Number(order.digits); n > 0; n--) result = differentiate(result, name);
  return put(result, name, expand(of.args[0], scope, locals));
}

function called(name: string, args: Expression[], scope: Scope, locals: ReadonlyMap<string, Term>): Term {
  const [own, special, { column }] = [scope.functions.get(name), SPECIAL.get(name), args[0]];
  const arity = own?.parameters.length ?? special?.length ?? (BINDERS.has(name) ? 4 : ARITIES.get(name)) ?? args.length;
  if (args.length !== arity)
    throw new FormulaError(column, `${name} takes ${countOf(arity, "argument")}, not ${args.length}`);
  if (name === "diff") return derivative(args, scope, locals);
  if (!own) {
    if (/^o$/i.test(name)) throw new FormulaError(column, `${name}(…) must be the last term of a claim`);
    if (name === "prime") return primed(args, scope, locals);
    if (BINDERS.has(name)) return bound(name, args, scope, locals);
  }
  const values = args.map((arg) => expand(arg, scope, locals));
  if (own) return substitute(own.body, new Map(own.parameters.map((parameter, i) => [parameter, values[i]])));
  if (name !== "mean") return special?.(...values) ?? term(name, values);
  // A value such as y = 2a must be in place before a is averaged out.
  const dependent = [...scope.values].filter(([, value]) => mentions(withValues(value, scope.values), scope.normals));
  const body = withValues(values[0], new Map(dependent));
  if (body.variables.size > 0 && !mentions(body, scope.normals) && (scope.normals.size === 0 || locals.size > 0)) {
    throw new FormulaError(column, 'nothing in this mean is random; declare a variable as in "let z ~ N(0, 1)"');
  }
  return mean(body, scope.normals);
}

/** `expression` with its definitions written out and its derivatives taken. */
export function expand(expression: Expression, scope: Scope, locals: ReadonlyMap<string, Term> = new Map()): Term {
  if (expression.kind === "number") return constant(expression.digits);
  if (expression.kind === "call") return called(expression.name, expression.args, scope, locals);
  if (expression.kind === "name") {
    const { name, column } = expression;
    const meaning = locals.get(name) ?? (scope.variables.has(name) ? variable(name) : scope.definitions.get(name));
    if (meaning) return meaning;
    if (name === "pi" || name === "e") return name === "e" ? apply("exp", constant(1)) : apply("pi");
    throw unknownName(name, column, scope);
  }
  const [a, b] = expression.args.map((arg) => expand(arg, scope, locals));
  if (expression.kind === "negate") return apply("negate", a);
  const isE = a.operation === "exp" && a.args[0].operation === "number" && a.args[0].text === "1";
  return expression.operator === "^" && isE ? apply("exp", b) : apply(expression.operator, a, b);
}

/** `root` with `values` put in, and those of the values' own variables. In a circle, some of them remain. */
export function withValues(root: Term, values: ReadonlyMap<string, Term>): Term {
  let result = root;
  for (let pass = 0; pass < values.size && mentions(result, values); pass++) result = substitute(result, values);
  return result;
}

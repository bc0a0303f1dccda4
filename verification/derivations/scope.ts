import { closest, distance } from "fastest-levenshtein";
import { countOf } from "../../lib/format.js";
import { type Expression, FormulaError } from "../../lib/formula/expression.js";
import { FUNCTIONS } from "../../lib/formula/functions.js";
import { readFormula } from "../../lib/formula/read.js";
import { differentiate } from "./derivative.js";
import { apply, constant, mentions, privateName, substitute, type Term, term, variable } from "./term.js";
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
}

export function createScope(topic: Topic, from?: Scope): Scope {
  return {
    topic,
    variables: new Map(from?.variables),
    values: new Map(from?.values),
    definitions: new Map(from?.definitions),
    functions: new Map(from?.functions),
    rates: new Map(from?.rates),
  };
}

/** The functions that only worksheets have, with their numbers of arguments. */
export const WORKSHEET_FUNCTIONS = new Map(Object.entries({ diff: 2, sum: 4, kron: 2, O: 1, o: 1 }));

/** Functions of x, y and z in terms of the few that balls have. The error bound takes care of their cancellations. */
const DERIVED = new Map(
  Object.entries({
    ...{ cbrt: "sign(x) |x|^(1/3)", expm1: "e^x - 1", log1p: "ln(1 + x)", log2: "ln(x)/ln(2)", log10: "ln(x)/ln(10)" },
    ...{ cos: "sin(x + pi/2)", tan: "sin(x)/cos(x)", cot: "cos(x)/sin(x)", sec: "1/cos(x)" },
    ...{ asin: "2 atan(x/(1 + sqrt(1 - x^2)))", acos: "pi/2 - asin(x)" },
    ...{ sinh: "(e^x - e^-x)/2", cosh: "(e^x + e^-x)/2", coth: "1/tanh(x)", sech: "1/cosh(x)" },
    ...{ asinh: "ln(x + sqrt(x^2 + 1))", acosh: "ln(x + sqrt(x - 1) sqrt(x + 1))", atanh: "ln((1 + x)/(1 - x))/2" },
    ...{ max: "(x + y + |x - y|)/2", min: "(x + y - |x - y|)/2", clamp: "min(max(x, y), z)" },
    ...{ relu: "(1 + sign(x)) x/2", step: "1 + sign(x) (1 - sign(x))/2", elu: "relu(x) + expm1(x - relu(x))" },
    ...{ sigmoid: "1/(1 + e^-x)", swish: "x sigmoid(x)", softplus: "ln(1 + e^x)", gelu: "x erfc(-x/sqrt(2))/2" },
  }).map(([name, text]) => [name, readFormula(text, { names: ["x", "y", "z"] })]),
);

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
  if (x.operation !== "variable") throw new FormulaError(by.column, `${by.name} is not an independent variable`);
  return differentiate(x.text === "K" ? substitute(subject, finiteK()) : subject, x.text);
}

/** The replica topic's `invK` where K is finite. */
export const finiteK = (): Map<string, Term> => new Map([["invK", apply("/", constant(1), variable("K"))]]);

function called(name: string, args: Expression[], scope: Scope, locals: ReadonlyMap<string, Term>): Term {
  const own = scope.functions.get(name);
  const arity = own?.parameters.length ?? WORKSHEET_FUNCTIONS.get(name) ?? args.length;
  if (args.length !== arity) {
    throw new FormulaError(args[0].column, `${name} takes ${countOf(arity, "argument")}, not ${args.length}`);
  }
  if (name === "diff") return derivative(args, scope, locals);
  if (/^o$/i.test(name) && !own) throw new FormulaError(args[0].column, `${name}(…) must be the last term of a claim`);
  if (name === "sum") {
    const [body, index, ...ends] = args;
    if (index.kind !== "name") throw new FormulaError(index.column, "expected the index, as in sum(i^2, i, 1, K)");
    const counter = privateName();
    const inner = expand(body, scope, new Map(locals).set(index.name, variable(counter)));
    return term("sum", [inner, ...ends.map((end) => expand(end, scope, locals))], counter);
  }
  const values = args.map((arg) => expand(arg, scope, locals));
  if (own) return substitute(own.body, new Map(own.parameters.map((parameter, i) => [parameter, values[i]])));
  const derived = DERIVED.get(name);
  if (!derived) return term(name, values);
  return expand(derived, createScope(scope.topic), new Map(values.map((value, i) => ["xyz"[i], value])));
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

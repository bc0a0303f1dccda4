// Integrals and Gaussian averages, written as integrals over as few variables as possible.
import { primitiveParts } from "./derived.js";
import { coefficients } from "./polynomial.js";
import {
  apply,
  constant,
  infiniteSign,
  isZero,
  mentions,
  minus,
  negative,
  over,
  plus,
  privateName,
  put,
  rewrite,
  substitute,
  subterms,
  type Term,
  term,
  times,
  variable,
} from "./term.js";

/** A normal variable: its mean, and its covariances with those that were declared with it. */
export interface Normal {
  mean: Term;
  covariances: ReadonlyMap<string, Term>;
}

/** `root` as the product of a factor without `name` and the rest. */
function separate(root: Term, name: string): [outside: Term, inside: Term] {
  if (!root.variables.has(name)) return [root, constant(1)];
  if (root.operation === "negate") return separate(apply("*", constant(-1), root.args[0]), name);
  if (root.operation !== "*" && root.operation !== "/") return [constant(1), root];
  const [a, b] = root.args.map((arg) => separate(arg, name));
  const join = root.operation === "*" ? times : over;
  return [join(a[0], b[0]), join(a[1], b[1])];
}

/** ∫ (A + B δ(a + bz)) dz = ∫ A dz + B(−a/b)/|b|, if `body` has that form. The derivative of a step gives it. */
function sifted(body: Term, name: string, from: Term, to: Term): Term | undefined {
  const spike = subterms([body]).find(({ operation, variables }) => operation === "dirac" && variables.has(name));
  if (!spike) return undefined;
  const mark = privateName();
  const linear = coefficients(
    rewrite(body, (part) => (part === spike ? variable(mark) : undefined)),
    mark,
  );
  const argument = coefficients(spike.args[0], name);
  if (linear?.length !== 2 || argument?.length !== 2) return undefined;
  const place = negative(over(argument[0], argument[1]));
  // Another step at the same place would make the product meaningless. As `side`, it has no value there.
  const strict = (root: Term): Term =>
    rewrite(root, ({ operation, args }) => {
      const side = operation === "step" || operation === "sign" ? apply("side", strict(args[0])) : undefined;
      return side && operation === "step" ? over(plus(constant(1), side), constant(2)) : side;
    });
  const past = (end: Term): Term =>
    infiniteSign(end) ? constant(-infiniteSign(end)) : apply("side", minus(place, end));
  const weight = over(minus(past(from), past(to)), times(constant(2), apply("abs", argument[1])));
  const rest = isZero(linear[0]) ? linear[0] : integral(linear[0], name, from, to);
  return plus(rest, times(weight, put(strict(linear[1]), name, place)));
}

/** ∫ body d(name), with the constant factors in front. */
export function integral(body: Term, name: string, from: Term, to: Term): Term {
  const exact = sifted(body, name, from, to);
  if (exact) return exact;
  const [outside, inside] = separate(body, name);
  return apply("*", outside, term("integral", [inside, from, to], name));
}

/** ∫ body D(name), where Dz = exp(−z²/2) dz/√(2π). A polynomial is averaged exactly, by ⟨z²ⁿ⟩ = (2n − 1)!!. */
export function gaussian(body: Term, name: string, from = negative(apply("inf")), to = apply("inf")): Term {
  const [outside, inside] = separate(body, name);
  const polynomial = infiniteSign(from) < 0 && infiniteSign(to) > 0 && coefficients(inside, name);
  if (polynomial) {
    // The odd powers stay, times zero, in case a coefficient has no value.
    const moment = (n: number): number => (n === 0 ? 1 : n === 1 ? 0 : (n - 1) * moment(n - 2));
    const terms = polynomial.map((c, n) => (isZero(c) ? c : apply("*", constant(moment(n)), c)));
    return apply("*", outside, terms.reduce(plus));
  }
  const weight = apply("exp", over(apply("^", variable(name), constant(2)), constant(-2)));
  return integral(over(times(body, weight), apply("sqrt", times(constant(2), apply("pi")))), name, from, to);
}

/** The lower triangle L with L Lᵀ = covariance, and the squares of its diagonal, which must not be negative. */
export function choleskyTerms(covariance: readonly Term[][]): { L: Term[][]; pivots: Term[] } {
  const [L, pivots]: [Term[][], Term[]] = [[], []];
  for (const [i, row] of covariance.entries()) {
    L[i] = [];
    for (let j = 0; j <= i; j++) {
      const rest = L[j].slice(0, j).reduce((total, entry, k) => minus(total, times(entry, L[i][k])), row[j]);
      if (j === i) pivots.push(rest);
      L[i][j] = j === i ? apply("sqrt", rest) : over(rest, L[j][j]);
    }
  }
  return { L, pivots };
}

/** Whether `body` divides by a linear form of `names`. Its average may then depend on the order of integration. */
function hasPole(body: Term, names: readonly string[]): boolean {
  const isLinear = (part: Term): boolean =>
    mentions(part, new Set(names)) && names.every((name) => (coefficients(part, name)?.length ?? 3) <= 2);
  return primitiveParts([body]).some(
    ({ operation, args }) =>
      (operation === "/" && isLinear(args[1])) ||
      (operation === "^" && args[1].operation === "negate" && isLinear(args[0])),
  );
}

/** The mean of `body` over the `normals` in it. Those in which it is a polynomial go innermost, and so cost nothing. */
export function mean(body: Term, normals: ReadonlyMap<string, Normal>): Term {
  const isEasy = (name: string): number => (coefficients(body, name) ? 1 : 0);
  const names = [...normals.keys()].filter((name) => body.variables.has(name)).sort((a, b) => isEasy(a) - isEasy(b));
  if (names.length > 1 && hasPole(body, names)) return apply("unknown");
  const laws = names.map((name) => normals.get(name) as Normal);
  const { L, pivots } = choleskyTerms(
    laws.map(({ covariances }) => names.map((name) => covariances.get(name) ?? constant(0))),
  );
  const standard = names.map(privateName);
  const fields = L.map((row, i) =>
    row.reduce((total, entry, j) => plus(total, times(entry, variable(standard[j]))), laws[i].mean),
  );
  const average = standard.reduceRight(
    (inner, z) => gaussian(inner, z),
    substitute(body, new Map(names.map((name, i) => [name, fields[i]]))),
  );
  return pivots.reduceRight((value, pivot) => apply("given", pivot, value), average);
}

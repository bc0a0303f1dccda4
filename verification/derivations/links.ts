// A claim as the comparisons that it is made of.
import { binary, call, type Expression, FormulaError, literal, parts } from "../../lib/formula/expression.js";
import { printFormula } from "../../lib/formula/print.js";
import { type Condition, SEPARATORS } from "./conditions.js";
import type { Link } from "./link.js";
import { named } from "./phrase.js";
import { roundedNumber } from "./rounding.js";
import { dependsOnK, expand, type Scope } from "./scope.js";
import type { Claim } from "./statement.js";
import { TOPICS } from "./topics.js";

/** A side that ends in O(…) or o(…), taken apart. O(a, b) is O(|a| + |b|). */
export function errorTerm(side: Expression): { main: Expression; order: Expression; strict: boolean } | undefined {
  const isSum = side.kind === "binary" && "+-".includes(side.operator);
  const [main, last] = isSum ? side.args : [literal("0"), side];
  if (last.kind !== "call" || !/^o$/i.test(last.name)) return undefined;
  const order = last.args.reduce((a, b) => binary("+", call("abs", [a]), call("abs", [b])));
  return { main, order, strict: last.name === "o" };
}

const isApproach = ({ relation }: Condition): boolean => relation === "→";
const LARGE_K: Condition[] = [{ name: "K", column: 1, relation: "→", value: named("inf") }];

/** The limit in which the topic expands, for those of its variables that are free in `sides`. */
function smallVariables(sides: Expression[], scope: Scope): Condition[] {
  const terms = sides.map((side) => expand(side, scope));
  return (TOPICS[scope.topic].small ?? [])
    .filter((name) => !scope.values.has(name) && terms.some(({ variables }) => variables.has(name)))
    .map((name) => ({ name, column: 1, relation: "→", value: literal("0") }));
}

function chainLinks({ sides, relations, conditions }: Claim & { kind: "chain" }, scope: Scope): Link[] {
  const stated = conditions.filter(isApproach);
  const isAsymptotic = (i: number): boolean => "→~≈".includes(relations[i]) || !!errorTerm(sides[i + 1].formula);
  // In "a = b → c as K → ∞" the first link is exact. In "a = b as K → ∞" it cannot be meant so.
  const marked = relations.some((_, i) => isAsymptotic(i));
  return relations.flatMap((relation, i) => {
    if (SEPARATORS.includes(relation)) return [];
    const [from, to] = sides[i + 1].limit ? [sides[i + 1], sides[i]] : [sides[i], sides[i + 1]];
    const [left, right] = [from.formula, to.formula];
    if (from.limit || (stated.length > 0 && !marked)) {
      if (!"=≈".includes(relation)) throw new FormulaError(right.column, 'a limit is compared with "=" or "≈"');
      if (to.limit) throw new FormulaError(right.column, "take the limit of the difference instead");
      return {
        left,
        relation: relation === "=" ? "→" : relation,
        right,
        approach: from.limit?.filter(isApproach) ?? stated,
      };
    }
    if (!isAsymptotic(i)) return { left, relation, right, approach: [] };
    if (stated.length > 0) return { left, relation, right, approach: stated };
    if (relation === "≈" && (roundedNumber(right) ?? roundedNumber(left)))
      return { left, relation, right, approach: [] };
    const hasK = [...parts(left), ...parts(right)].some((part) => "name" in part && dependsOnK(part.name, scope));
    if (hasK && !scope.values.has("K")) return { left, relation, right, approach: LARGE_K };
    const approach = relation === "→" ? [] : smallVariables([left, errorTerm(right)?.order ?? right], scope);
    if (approach.length > 0) return { left, relation, right, approach };
    const choices = relation === "≈" ? "compare with a rounded decimal, or " : "";
    throw new FormulaError(right.column, `${choices}say which limit is meant, as in "as x -> 0"`);
  });
}

/** The variables of the point, and all others whose ODEs they are coupled to. */
function coupledRates(point: Condition[], scope: Scope): Expression[] {
  const names = new Set(point.map(({ name }) => name).filter((name) => scope.rates.has(name)));
  const rates: Expression[] = [];
  for (const name of names) {
    const rate = scope.rates.get(name);
    if (!rate) continue;
    rates.push(call("diff", [named(name), named(rate.time)]));
    for (const other of rate.value.variables) names.add(other);
  }
  return rates;
}

/** The derivatives by the topic's order parameters and by the user's own variables in the point. */
function gradient(of: Expression, point: Condition[], scope: Scope): Expression[] {
  const { state, entries } = TOPICS[scope.topic];
  const settings = entries.map(([name]) => name).filter((name) => !"xyz".includes(name));
  const own = point
    .filter(({ name, relation }) => relation === "=" && !settings.includes(name))
    .map(({ name }) => name);
  const { variables } = expand(of, scope);
  return [...state, ...own].filter((name) => variables.has(name)).map((name) => call("diff", [of, named(name)]));
}

export function linksOf(claim: Claim, scope: Scope): Link[] {
  if (claim.kind === "chain") return chainLinks(claim, scope);
  const { kind, of, point, column, conditions } = claim;
  const functions = of.length === 0 && scope.definitions.has("f") ? [named("f")] : of;
  const fixed = of.length > 0 ? of : coupledRates(point, scope);
  const vanishing = kind === "fixed" ? fixed : functions.flatMap((each) => gradient(each, point, scope));
  if (vanishing.length === 0) {
    const advice =
      kind === "fixed"
        ? 'no ODE is known for these variables; give one as "dx/dt := …"'
        : `name a function of the point's variables, as in "saddle point of f at …"`;
    throw new FormulaError(column, advice);
  }
  const approach = [...point, ...conditions].filter(isApproach);
  return vanishing.map((left) => ({ left, relation: approach.length > 0 ? "→" : "=", right: literal("0"), approach }));
}

/** The sign of a side that is ±∞. */
export function infinity(side: Expression): 1 | -1 | undefined {
  const text = printFormula(side);
  return text === "inf" ? 1 : text === "-inf" ? -1 : undefined;
}

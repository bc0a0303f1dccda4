// A claim of a solution, tried under what the solution assumes.
import { lastOf } from "../../../lib/arrays.js";
import { GREEK } from "../../../lib/formula/spelling.js";
import { prepareClaim } from "../claim.js";
import type { Condition } from "../conditions.js";
import { introduce } from "../declare.js";
import { LimitReached, startLine } from "../limits.js";
import type { CheckedClaim, Outcome, Reading } from "../result.js";
import { createScope, type Scope } from "../scope.js";
import type { Chain, Claim } from "../statement.js";
import { type bearingOn, formulasOf, isAsymptotic, isNamed, namesWritten } from "./assumptions.js";
import { attempt, unknownIn } from "./roles.js";

export type Decided = Reading & Outcome & Pick<CheckedClaim, "link">;

/** More undeclared letters than this are not the variables of one identity. */
const MAX_UNDECLARED = 6;

function prepare(claim: Claim, scope: Scope, seed: number): () => Decided {
  startLine();
  const { decide, ...reading } = prepareClaim(claim, scope, seed);
  return () => {
    try {
      startLine();
      return { ...reading, ...decide() };
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      const hints = [`This line ${error.message}.`];
      return { ...reading, verdict: "undecided", method: "stopped", points: 0, residual: null, hints };
    }
  };
}

/**
 * a = b = 0 as a = 0, b = 0, each of which may hold at the fixed point. That is for names and derivatives only: in
 * df/dŜ = … = 0 a wrong formula in the middle may vanish there too.
 */
function asEquations(claim: Claim): Claim[] {
  if (claim.kind !== "chain" || claim.sides.length < 3 || claim.relations.some((relation) => relation !== "="))
    return [];
  const value = lastOf(claim.sides);
  const sides = claim.sides.slice(0, -1).flatMap((side) => [side, value]);
  return claim.sides.slice(0, -1).every(({ formula }) => isNamed(formula))
    ? [{ ...claim, sides, relations: sides.slice(1).map((_, i) => (i % 2 ? "," : "=")) }]
    : [];
}

/**
 * An exact claim is tried without the limit that its sentence names, and any claim without the premises, at first. One
 * that still fails may follow from the equations that `lead` to it in its sentence.
 */
export function decideUnder(
  claim: Claim,
  bearing: ReturnType<typeof bearingOn>,
  lead: Chain[],
  scope: Scope,
  seed: number,
): Decided {
  const { conditions, limits } = bearing;
  const under = (added: Condition[], premises: Chain[] = []): Claim => ({
    ...claim,
    conditions: [...added, ...claim.conditions],
    ...(claim.kind === "chain" && premises.length > 0 && { premises: [...premises, ...(claim.premises ?? [])] }),
  });
  const tries = [
    ...(limits.length === 0 || !isAsymptotic(claim) ? [under(conditions)] : []),
    ...(limits.length > 0 ? [under([...conditions, ...limits])] : []),
    ...(bearing.premises.length > 0 && claim.kind === "chain" ? [under(conditions, bearing.premises)] : []),
  ];
  let decided: Decided | undefined;
  for (const each of tries) {
    decided = attempt(() => prepare(each, scope, seed))?.() ?? decided;
    if (decided?.verdict === "verified") break;
  }
  decided ??= prepare(claim, scope, seed)();
  // A formula for a derivative does not follow from an equation which makes both of its sides zero.
  const canFollow = lead.length > 0 && claim.kind === "chain" && !namesWritten(formulasOf(claim)).includes("diff");
  const others = [
    ...asEquations(under(conditions)),
    ...(canFollow ? [under(conditions, [...bearing.premises, ...lead])] : []),
  ];
  for (const each of decided.verdict === "failed" ? others : []) {
    const other = attempt(() => prepare(each, scope, seed))?.();
    if (other?.verdict === "verified") return other;
  }
  return decided;
}

/**
 * `decide`, with any undeclared letters taken as real variables. That counts only if the claim then holds for all
 * their values, so a slip in a name cannot make a claim pass.
 */
export function withFreeLetters(scope: Scope, decide: (scope: Scope) => Decided): Decided {
  const wider = createScope(scope.topic, scope);
  let first: unknown;
  for (let added = 0; added <= MAX_UNDECLARED; added++) {
    try {
      const decided = decide(wider);
      if (added === 0 || (decided.verdict === "verified" && !decided.holdsAt)) return decided;
      break;
    } catch (error) {
      first ??= error;
      const name = unknownIn(error);
      const letters = name && GREEK.has(name) ? [name] : /^[a-zA-Z]{1,3}$/.test(name ?? "") ? [...(name ?? "")] : [];
      const unknown = letters.filter(
        (letter) =>
          !/^[eoO]$/.test(letter) &&
          !wider.variables.has(letter) &&
          !wider.definitions.has(letter) &&
          !wider.functions.has(letter),
      );
      if (unknown.length === 0) break;
      for (const letter of unknown) introduce(wider, letter, 1);
    }
  }
  throw first;
}

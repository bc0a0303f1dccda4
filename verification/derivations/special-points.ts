// The values of a limit's other variables at which it may behave differently, as exp(−Kx²) does at x = 0.
import { distinct } from "../../lib/arrays.js";
import { maybeZero } from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { type Domain, plainestFirst, restricted, variablesOf } from "./samples.js";
import { search, signedParts } from "./search.js";
import { apply, constant, subterms, type Term } from "./term.js";

const MAX_POINTS = 12;
/** A value further than this many decades from 1 makes the approach long, and shows nothing new. */
const MAX_DECADES = 7;

/** The parts of `roots` that stay fixed and stand next to one that moves. Of a base, what matters is its distance from ±1. */
function coefficientsOf(roots: readonly Term[], moving: ReadonlyMap<string, unknown>): Term[] {
  const isFixed = ({ variables }: Term): boolean =>
    [...variables].every((name) => !moving.has(name) && name[0] !== "#");
  const coefficients = subterms(roots)
    .filter((part) => !isFixed(part))
    .flatMap(({ operation, args }) => {
      const base = operation === "^" ? [apply("-", apply("abs", args[0]), constant(1))] : [];
      return [...base, ...args].filter(isFixed);
    });
  return distinct([...coefficients, ...signedParts(coefficients)]).filter(
    ({ variables, sums, integrals }) => variables.size > 0 && sums + integrals === 0,
  );
}

/** Points at and beside the zeros of the coefficients of `quantity`, but not at those of the terms to `avoid`. */
export function specialPoints(
  quantity: Term,
  avoid: readonly Term[],
  moving: ReadonlyMap<string, unknown>,
  domain: Domain,
): Point[] {
  const watched = coefficientsOf([quantity], moving);
  if (watched.length === 0) return [];
  const names = variablesOf([quantity], domain.scope).filter((name) => !moving.has(name));
  const zeros = [
    ...coefficientsOf(avoid, moving),
    ...avoid.filter(({ variables }) => [...variables].every((name) => names.includes(name))),
  ];
  const isUseful = (point: Point): boolean =>
    [...point.values()].every((x) => Math.abs(Math.log10(Math.abs(Number(x)) || 1)) < MAX_DECADES) &&
    zeros.map(evaluator(point, PRECISIONS[0])).every((value) => typeof value !== "string" && !maybeZero(value));
  const { points } = search({ terms: [quantity], watched }, domain, 1);
  return plainestFirst(points.map((point) => restricted(point, names)))
    .filter(isUseful)
    .slice(0, MAX_POINTS);
}

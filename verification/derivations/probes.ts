// Where to try a relation beyond its samples, and the reasons why passing there too may not be enough.
import { tabulate } from "../../lib/arrays.js";
import { maybeZero, signOf, toNumber } from "./ball.js";
import { at } from "./compare.js";
import { differentiate } from "./derivative.js";
import { kinksOf, primitiveParts } from "./derived.js";
import { keepsFalling, type Path, pathsToEnds } from "./ends.js";
import { evaluator, type Point, PRECISIONS, scaleOf } from "./evaluate.js";
import type { Domain } from "./samples.js";
import { branchingParts, search, signedParts } from "./search.js";
import { apply, type Term } from "./term.js";

interface Probes {
  points: Point[];
  doubt?: string;
}

/** A search in doubles sees the effect of a number that lies within this many decades of 1. */
const VISIBLE_DECADES = 9;
/** Waves repeat soon enough for the search if their frequencies are in a ratio with at most this denominator. */
const MAX_BEAT = 12;

export const hasFineNumber = (terms: readonly Term[]): boolean => scaleOf(terms, new Map()) > VISIBLE_DECADES;

const partsNamed = (terms: readonly Term[], operation: string): Term[] =>
  primitiveParts(terms).filter((part) => part.operation === operation && part.variables.size > 0);

export function probeIdentity(left: Term, right: Term, domain: Domain): Probes {
  const terms = [left, right];
  const watched = branchingParts(terms);
  const hasKinks = kinksOf(terms).length > 0;
  if (watched.length === 0 || (terms.some(({ integrals }) => integrals > 1) && !hasKinks)) return { points: [] };
  const isClosed = terms.every(({ sums, integrals }) => sums + integrals === 0);
  // One line along each variable finds where a smooth formula changes its branch. A kink may enclose a small region.
  const isKinked = hasKinks || partsNamed(terms, "sqrt").some(({ args }) => args[0].operation === "^");
  const difference = isClosed ? apply("-", left, right) : undefined;
  const { points } = search({ terms, watched, difference }, domain, isKinked ? undefined : 1);
  const isCrossed = (jump: Term): boolean => {
    const values = watched.includes(jump) ? points.map((point) => evaluator(point, PRECISIONS[0])(jump)) : [];
    return new Set(values.flatMap((value) => (typeof value === "string" ? [] : signOf(value)))).size > 1;
  };
  const hasSpike = partsNamed(terms, "dirac").some(({ args }) => isCrossed(args[0]));
  return {
    points: [...points, ...(hasKinks && isClosed ? pathsToEnds(terms, domain).flatMap((path) => path.points) : [])],
    doubt: hasSpike ? "A step is differentiated where it jumps, which gives a δ-function." : undefined,
  };
}

/** Whether the `waves` that go on along `path` have no short common period, and might together make `margin` negative. */
function mayBeat(waves: readonly Term[], margin: Term, { name, points }: Path): boolean {
  const frequencies = waves
    .filter(({ variables }) => variables.has(name))
    .map(({ args }) => evaluator(points[0], PRECISIONS[0])(differentiate(args[0], name)))
    .map((slope) => (typeof slope === "string" ? Number.NaN : toNumber(slope)));
  const isPeriod = (n: number): boolean =>
    frequencies
      .map((each) => (n * each) / frequencies[0])
      .every((turns) => Math.abs(turns - Math.round(turns)) < 1e-9 && turns < 1e3);
  if (tabulate(MAX_BEAT, (i) => i + 1).some(isPeriod)) return false;
  // Far enough out, a sine is only known to lie between −1 and 1, and so stands for every phase.
  const worst = evaluator(points[points.length - 1], PRECISIONS[0])(margin);
  return typeof worst === "string" || (maybeZero(worst) && worst.mid < worst.radius);
}

/** For the claim that `low` lies below `high`. */
export function probeInequality(
  [low, high]: Term[],
  isStrict: boolean,
  domain: Domain,
  holdsForReals: () => boolean,
): Probes {
  const margin = apply("-", high, low);
  const terms = [margin];
  if (margin.integrals > 1)
    return { points: [], doubt: "A multiple integral is too costly to search for a counterexample." };
  const { points, touch, plunge, complete, hasLandmarks } = search(
    { terms, watched: signedParts(terms), margin },
    domain,
  );
  const paths = pathsToEnds(terms, domain);
  const isNumerical = margin.sums + margin.integrals > 0;
  const waves = partsNamed(terms, "sin");
  const endless = paths.filter(({ isEndless }) => isEndless);
  const integers = endless.filter(({ name }) => domain.scope.variables.get(name)?.integer);
  const hasNoValue = (path: Path): boolean => typeof evaluator(path.points[0], PRECISIONS[0])(margin) === "string";
  const mayHavePole = hasLandmarks && ["/", "ln"].some((operation) => partsNamed(terms, operation).length > 0);
  const doubtOf = (): string | undefined => {
    if (touch && isStrict) return `The sides come too close to tell apart${at(touch, "near")}.`;
    // Far out, the steps of the search are longer than a wave, and any shape is noise.
    const isNoise = waves.length > 0 && [...(plunge?.values() ?? [])].some((x) => Math.abs(Number(x)) > 1e6);
    if (plunge && !isNoise) return `The margin between the sides falls without settling${at(plunge, "near")}.`;
    const falling = waves.length === 0 && paths.find((path) => keepsFalling(margin, path));
    if (falling) return `The margin between the sides is still falling${at(falling.points[0])} and beyond.`;
    if (margin.sums > 0 && integers.some(hasNoValue))
      return 'The sum cannot be followed to large integers. Give their range, as in "for K <= 20".';
    const isSampled = integers.some(({ name }) => waves.some(({ variables }) => variables.has(name)));
    if ((isSampled && !holdsForReals()) || endless.some((path) => mayBeat(waves, margin, path)))
      return "An oscillation cannot be followed over the whole range.";
    if ((touch || mayHavePole || isNumerical) && hasFineNumber(terms))
      return "A number is too large, small or long for the search for a counterexample.";
    return complete ? undefined : "The formula is too costly to search for a counterexample.";
  };
  return {
    points: [...points, ...paths.flatMap((path) => path.points.slice(0, isNumerical ? 3 : undefined))],
    doubt: doubtOf(),
  };
}

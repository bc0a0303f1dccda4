// The verdict on an identity or an inequality.
import { countOf } from "../../lib/format.js";
import { isExactZero, signOf } from "./ball.js";
import {
  type Comparison,
  compareAt,
  counterexample,
  DIGITS,
  NO_POINTS,
  rangeOf,
  residualOf,
  showPoint,
} from "./compare.js";
import { kinksOf, primitiveParts } from "./derived.js";
import { keepsFalling, pathsToEnds } from "./ends.js";
import { evaluator, type Point, PRECISIONS, scaleOf } from "./evaluate.js";
import { allowance } from "./limits.js";
import { describePoint, type Outcome } from "./result.js";
import { type Domain, plainestFirst, restricted, samples, variablesOf } from "./samples.js";
import { branchingParts, search, signedParts } from "./search.js";
import { apply, type Term } from "./term.js";

export interface Relation {
  left: Term;
  relation: string;
  right: Term;
}

export const ALLOWED: Record<string, string[]> = {
  "=": ["equal"],
  "<": ["less"],
  ">": ["greater"],
  "≤": ["less", "equal"],
  "≥": ["greater", "equal"],
};

/** The samples for a claim, by how deeply its integrals are nested, and the work after which a few of them must do. */
const SAMPLES = [32, 24, 12, 8];
const SAMPLING_WORK = 1_500_000;
const FEWEST_SAMPLES = 3;
/** A search in doubles sees the effect of a number that lies within this many decades of 1. */
const VISIBLE_DECADES = 9;

const at = (point: Point): string => (point.size > 0 ? ` at ${describePoint(showPoint(point))}` : "");

/** Sides that agree to every digit may still differ beyond it, as a strict inequality says they do. */
const refutes = (relation: string, { status, gap }: Comparison): boolean =>
  status !== "skipped" &&
  !ALLOWED[relation].includes(status) &&
  (status !== "equal" || gap === Number.NEGATIVE_INFINITY);

/** The signs of `markers` at a point, as a pattern that also matches where a sign is not known. */
function piece(markers: readonly Term[], point: Point): string {
  const signs = markers.map(evaluator(point, PRECISIONS[0]));
  return signs.map((x) => (typeof x === "string" ? "." : isExactZero(x) ? "z" : "n.p"[signOf(x) + 1])).join("");
}

/**
 * A point that is blind or has no value says nothing, and needs a point on the same side of every kink that does.
 * Where there is none, the likeliest is tried with more digits, in place. Returns a point that is left without.
 */
function unseenPoint({ left, relation, right }: Relation, comparisons: Comparison[]): Comparison | undefined {
  const markers = relation === "=" ? kinksOf([left, right]) : signedParts([left, right]);
  const isSure = ({ status, blind }: Comparison): boolean => status !== "skipped" && !blind;
  const isOpen = (each: Comparison): boolean => !isSure(each) && each.left !== "complex" && each.left !== "outside";
  if (!comparisons.some(isOpen)) return undefined;
  const seen = new Set(comparisons.filter(isSure).map(({ point }) => piece(markers, point)));
  const rank = ({ status, span }: Comparison): number =>
    status === "skipped" ? Number.MAX_VALUE : Math.min(span, 1e300);
  for (const open of comparisons.filter(isOpen).sort((a, b) => rank(a) - rank(b))) {
    const own = piece(markers, open.point);
    // At a kink itself, a derivative has no value.
    const pattern = new RegExp(`^${open.status === "skipped" ? own.replaceAll("z", ".") : own}$`);
    if ([...seen].some((other) => pattern.test(other))) continue;
    const again = open.digits === undefined ? compareAt(left, right, open.point, true) : open;
    comparisons[comparisons.indexOf(open)] = again;
    if (!isSure(again)) return again;
    seen.add(own);
  }
}

/** The verdict from the `comparisons`, unless there is a `doubt`. The first `sampled` of them must mostly have values. */
export function judge(
  claim: Relation,
  comparisons: Comparison[],
  doubt?: string,
  sampled = comparisons.length,
): Outcome {
  const { relation } = claim;
  const unseen = comparisons.some((each) => refutes(relation, each)) ? undefined : unseenPoint(claim, comparisons);
  const decided = comparisons.filter(({ status }) => status !== "skipped");
  const against = decided.filter((each) => refutes(relation, each));
  const witness = against.find(({ status }) => status !== "unreal") ?? against[0];
  const gaps = decided.filter(({ status }) => status !== "unreal").map(({ gap }) => gap);
  const digits = Math.min(...decided.map((each) => (each.blind ? undefined : each.digits) ?? DIGITS));
  const isNumerical = claim.left.integrals + claim.right.integrals > 0 || digits < DIGITS;
  const agreement = isNumerical
    ? "both sides numerically, with an estimate of the error"
    : `both sides to at least ${DIGITS} digits`;
  const outcome = {
    method: relation === "=" ? agreement : "the sign of the difference",
    points: decided.length,
    residual: relation === "=" && gaps.length > 0 ? residualOf(Math.max(...gaps)) : null,
  };
  if (witness) return { verdict: "failed", ...outcome, counterexample: counterexample(witness), hints: [] };

  const skipped = comparisons.slice(0, sampled).filter(({ status }) => status === "skipped");
  const divergent = comparisons
    .slice(0, sampled)
    .find(({ left, right }) => left === "divergent" || right === "divergent");
  const tie = decided.find(({ status, blind }) => !blind && !ALLOWED[relation].includes(status));
  const others = skipped.length > 1 ? ` and ${countOf(skipped.length - 1, "other point")}` : "";
  const untested = (point: Point, more = ""): string =>
    point.size === 0
      ? "A side is undefined, or too extreme to evaluate."
      : `Not tested${at(point)}${more}, where a side is undefined or too extreme to evaluate.`;
  const reason =
    (comparisons.length === 0 && NO_POINTS) ||
    (divergent && `An integral or a sum does not converge${at(divergent.point)}, or not absolutely.`) ||
    (tie && `The sides are equal to every digit computed${at(tie.point)}.`) ||
    (unseen?.blind &&
      `The sides agree${at(unseen.point)}, but a part of them is too small to show in the digits computed.`) ||
    (2 * skipped.length > sampled && untested(skipped[0].point, others)) ||
    (unseen && untested(unseen.point)) ||
    doubt;
  if (reason) return { verdict: "undecided", ...outcome, hints: [reason] };
  const hints = skipped.length > 0 ? [untested(skipped[0].point, others)] : [];
  const range = rangeOf(decided.map(({ point }) => point));
  return { verdict: "verified", ...outcome, ...range, ...(digits < DIGITS && { digits }), hints };
}

/** The points to try beyond the samples, and any reason why passing them would not be enough. */
function searched({ left, relation, right }: Relation, domain: Domain): { points: Point[]; doubt?: string } {
  const terms = [left, right];
  const [sums, integrals] = [Math.max(left.sums, right.sums), Math.max(left.integrals, right.integrals)];
  if (relation === "=") {
    const watched = branchingParts(terms);
    const difference = sums + integrals === 0 ? apply("-", left, right) : undefined;
    if (watched.length === 0 || (integrals > 1 && kinksOf(terms).length === 0)) return { points: [] };
    // One line along each variable finds where a smooth formula changes its branch. A kink may enclose a small region.
    const isRootOfPower = ({ operation, args }: Term): boolean => operation === "sqrt" && args[0].operation === "^";
    const isKinked = kinksOf(terms).length > 0 || primitiveParts(terms).some(isRootOfPower);
    return { points: search({ terms, watched, difference }, domain, isKinked ? undefined : 1).points };
  }
  if (integrals > 1) return { points: [], doubt: "A multiple integral is too costly to search for a counterexample." };
  const margin = "<≤".includes(relation) ? apply("-", right, left) : apply("-", left, right);
  const { points, touch, plunge, complete } = search({ terms, watched: signedParts(terms), margin }, domain);
  const paths = pathsToEnds(terms, domain);
  const waves = primitiveParts(terms).filter(({ operation }) => operation === "sin");
  const falling = waves.length > 0 ? undefined : paths.find((path) => keepsFalling(margin, path))?.[0];
  const isLong = (point: Point): boolean => typeof evaluator(point, PRECISIONS[0])(margin) === "string";
  const unsummed = sums > 0 && paths.find(([point]) => [...point.values()].includes("1000000000000") && isLong(point));
  const isFine = (): boolean => scaleOf(terms, new Map()) > VISIBLE_DECADES;
  const isEndless = (name: string): boolean =>
    !!domain.scope.variables.get(name)?.integer && paths.some(([point]) => point.get(name)?.endsWith("1000000000000"));
  const hasWave = waves.some(({ variables }) => [...variables].some(isEndless));
  const doubt =
    (touch &&
      ("<>".includes(relation) || isFine()) &&
      `The sides come too close to tell apart near${at(touch).slice(3)}.`) ||
    (plunge && `The margin between the sides falls without settling near${at(plunge).slice(3)}.`) ||
    (falling && `The margin between the sides is still falling${at(falling)} and beyond.`) ||
    (unsummed && 'The sum cannot be followed to large integers. Give their range, as in "for K <= 20".') ||
    (hasWave &&
      !holdsForReals({ left, relation, right }, domain) &&
      "An oscillation cannot be followed through all integers.") ||
    (!complete && "The formula is too costly to search for a counterexample.") ||
    undefined;
  return { points: [...points, ...paths.flatMap((path) => (sums + integrals > 0 ? path.slice(0, 3) : path))], doubt };
}

/** Whether the relation also holds between the integers. */
function holdsForReals(claim: Relation, { scope, seed }: Domain): boolean {
  const variables = new Map([...scope.variables].map(([name, range]) => [name, { ...range, integer: false }]));
  return decideRelation(claim, { scope: { ...scope, variables }, seed }).outcome.verdict === "verified";
}

/** Tests a relation at the samples and, unless it fails there, at the points that a search proposes. */
export function decideRelation(claim: Relation, domain: Domain): { outcome: Outcome; comparisons: Comparison[] } {
  const { left, relation, right } = claim;
  const comparisons: Comparison[] = [];
  const isRefuted = (): boolean => comparisons.some((each) => refutes(relation, each));
  const integrals = Math.min(Math.max(left.integrals, right.integrals), SAMPLES.length - 1);
  const isSpent = allowance(SAMPLING_WORK);
  for (const point of samples([left, right], domain, SAMPLES[integrals])) {
    if (comparisons.length >= FEWEST_SAMPLES && (isSpent() || (integrals > 0 && isRefuted()))) break;
    comparisons.push(compareAt(left, right, point));
  }
  const sampled = comparisons.length;
  const names = variablesOf([left, right], domain.scope);
  if (isRefuted() || sampled === 0 || names.length === 0) return { outcome: judge(claim, comparisons), comparisons };
  // A second look with twice the digits costs little.
  if (integrals === 0) comparisons[0] = compareAt(left, right, comparisons[0].point, true);
  const { points, doubt } = searched(claim, domain);
  const tried = new Set(comparisons.map(({ point }) => [...point.values()].join()));
  for (const point of plainestFirst(points.map((each) => restricted(each, names)))) {
    if (isRefuted()) break;
    if (!tried.has([...point.values()].join())) comparisons.push(compareAt(left, right, point));
  }
  const outcome = judge(claim, comparisons, doubt, sampled);
  const method = relation === "=" ? outcome.method : `${outcome.method}, with a search for its least value`;
  return { outcome: { ...outcome, method }, comparisons };
}

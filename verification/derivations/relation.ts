// The verdict on an identity or an inequality.

import { countOf } from "../../lib/format.js";
import { pulse } from "../../lib/pulse.js";
import { isExactZero, signOf } from "./ball.js";
import { at, type Comparison, compareAt, counterexample, DIGITS, NO_POINTS, rangeOf, residualOf } from "./compare.js";
import { kinksOf } from "./derived.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { allowance } from "./limits.js";
import { probeIdentity, probeInequality } from "./probes.js";
import type { Outcome } from "./result.js";
import { type Domain, plainestFirst, restricted, samples, variablesOf } from "./samples.js";
import { signedParts } from "./search.js";
import type { Term } from "./term.js";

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
    pulse();
    comparisons.push(compareAt(left, right, point));
  }
  const sampled = comparisons.length;
  const names = variablesOf([left, right], domain.scope);
  if (isRefuted() || sampled === 0 || names.length === 0) return { outcome: judge(claim, comparisons), comparisons };
  // A second look with twice the digits costs little.
  if (integrals === 0) comparisons[0] = compareAt(left, right, comparisons[0].point, true);
  const { points, doubt } =
    relation === "="
      ? probeIdentity(left, right, domain)
      : probeInequality("<≤".includes(relation) ? [left, right] : [right, left], "<>".includes(relation), domain, () =>
          holdsForReals(claim, domain),
        );
  const tried = new Set(comparisons.map(({ point }) => [...point.values()].join()));
  for (const point of plainestFirst(points.map((each) => restricted(each, names)))) {
    if (isRefuted()) break;
    if (!tried.has([...point.values()].join())) comparisons.push(compareAt(left, right, point));
  }
  const outcome = judge(claim, comparisons, doubt, sampled);
  const method = relation === "=" ? outcome.method : `${outcome.method}, with a search for its least value`;
  return { outcome: { ...outcome, method }, comparisons };
}

// Limits, leading orders and error terms. Each says that some quantity vanishes, or stays bounded, along an approach.
import { type Ball, maybeZero, upperSize } from "./ball.js";
import { digitsToShow, NO_POINTS, residualOf, showValue } from "./compare.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import type { Counterexample, Outcome, Verdict } from "./result.js";
import { type Domain, samples } from "./samples.js";
import { apply, constant, isZero, substitute, type Term, variable } from "./term.js";

/** The value that each variable tends to, or the sign of its infinity. */
export type Approach = ReadonlyMap<string, Term | 1 | -1>;

export interface Asymptotic {
  left: Term;
  /** A term, or the sign of an infinity. */
  right: Term | 1 | -1;
  quantity: Term;
  goal: "vanish" | "stay bounded";
  /** The quantity in words. */
  name: string;
}

const FAR = "#far";
/** The approach is followed to 10ⁿ, or to within 10⁻ⁿ. The last rungs are for what converges like a logarithm. */
const RUNGS = [3, 6, 12, 24, 48, 96, 1e3, 1e6, 1e10, 1e14];
const USUAL_RUNG = 48;
const POINTS = 8;

/** `root` on the way to the limit. A finite one is approached from the sampled value, and so from both sides. */
export function along(root: Term, approach: Approach, far: Term = variable(FAR)): Term {
  const path = (name: string, target: Term | 1 | -1): Term =>
    typeof target === "number"
      ? apply("*", constant(target), far)
      : apply("+", target, apply("/", apply("-", variable(name), target), far));
  return substitute(root, new Map([...approach].map(([name, target]) => [name, path(name, target)])));
}

/** The value to twelve digits, or a zero that is good to forty places. */
function valueAt(root: Term, point: Point, rung: number): Ball | undefined {
  // Every other rung is odd, so that (−1)^K has no limit.
  const far = new Map(point).set(FAR, [3, 12, 48].includes(rung) ? String(10n ** BigInt(rung) + 1n) : `1e${rung}`);
  for (const digits of PRECISIONS.filter((digits) => digits > rung || digits === PRECISIONS[1])) {
    const ball = evaluator(far, digits)(root);
    if (ball === "complex") return undefined;
    if (ball === "unresolved") continue;
    if (maybeZero(ball) ? ball.error < -40 && digits > 60 : ball.size - ball.error > 12) return ball;
  }
}

/** What the last three values show. Growth counts only at the `end`, since it may yet turn round. */
function trend(goal: Asymptotic["goal"], values: Ball[], rung: number, end: boolean): Verdict | undefined {
  if (values.length < 3) return undefined;
  const [a, b, c] = values.slice(-3);
  if (maybeZero(c)) return maybeZero(b) || b.size < a.size || goal === "stay bounded" ? "verified" : undefined;
  if (maybeZero(a) || maybeZero(b)) return c.size < -40 ? "verified" : undefined;
  const [early, late] = [a.size - b.size, b.size - c.size];
  if (goal === "stay bounded") {
    if (late > -0.001 && early > -0.001) return "verified";
    return end && late < -0.05 && early < -0.05 && rung >= USUAL_RUNG ? "failed" : undefined;
  }
  if (c.value.minus(b.value).div(c.value).abs().lt(1e-7)) return "failed";
  // A power falls twice as many decades on the next rung; a constant that lies in wait would slow it down.
  if (c.size < -20 && late > 5 && late > 1.9 * early) return "verified";
  if (rung === 1e14 && late > 1 && Math.abs(late - early) < 0.01) return "verified";
  return end && late <= 0 && early <= 0 ? "failed" : undefined;
}

function follow({ quantity, goal }: Asymptotic, point: Point): { verdict: Verdict; last?: Ball; rung: number } {
  const values: Ball[] = [];
  let reached = 0;
  for (const rung of RUNGS) {
    const value = valueAt(quantity, point, rung);
    if (!value && values.length > 0) break;
    if (!value) continue;
    values.push(value);
    reached = rung;
    const verdict = rung >= USUAL_RUNG && trend(goal, values, rung, rung > 96);
    if (verdict) return { verdict, last: value, rung };
  }
  return { verdict: trend(goal, values, reached, true) ?? "undecided", last: values.at(-1), rung: reached };
}

/** The two sides some way along the approach. */
function counterexampleOf({ left, right }: Asymptotic, approach: Approach, point: Point, rung: number): Counterexample {
  const value = (root: Term): Ball | "unresolved" => valueAt(along(root, approach), point, rung) ?? "unresolved";
  const moving = [...approach.keys()].map((name) => [name, showValue(value(variable(name)), 30)]);
  const at = Object.fromEntries([...point, ...moving]);
  if (typeof right === "number") return { at, left: showValue(value(left)), right: right < 0 ? "-∞" : "∞" };
  const gap = value(apply("/", apply("-", left, right), right));
  const digits = gap === "unresolved" || maybeZero(gap) ? 10 : digitsToShow(gap.size);
  return { at, left: showValue(value(left), digits), right: showValue(value(right), digits) };
}

export function judgeAsymptotic(claim: Asymptotic, approach: Approach, domain: Domain): Outcome {
  const { name, goal } = claim;
  const quantity = along(claim.quantity, approach);
  const points = samples([quantity], domain, POINTS);
  const method = `${name} must ${goal} along the approach`;
  let doubt = points.length > 0 ? "" : NO_POINTS;
  let gap = Number.NEGATIVE_INFINITY;
  for (const [i, point] of points.entries()) {
    const { verdict, last, rung } = follow({ ...claim, quantity }, point);
    if (last) gap = Math.max(gap, upperSize(last));
    if (verdict === "undecided") {
      doubt ||= last
        ? `There is no clear trend: ${name} was last ${showValue(last, 3)}.`
        : "A side has no value there.";
    }
    if (verdict !== "failed" || !last) continue;
    const settles = rung <= 96 && last.size < 20;
    return {
      ...{ verdict, method, points: i + 1, residual: settles ? residualOf(last.size) : null },
      counterexample: counterexampleOf(claim, approach, point, Math.min(rung, 24)),
      hints: [settles ? `Instead, ${name} tends to ${showValue(last)}.` : `Instead, ${name} grows or levels off.`],
    };
  }
  if (doubt) return { verdict: "undecided", method, points: points.length, residual: null, hints: [doubt] };
  const residual = goal === "vanish" ? residualOf(gap) : null;
  return { verdict: "verified", method, points: points.length, residual, hints: [] };
}

export function sameLimit(left: Term, right: Term): Asymptotic {
  return { left, right, quantity: apply("-", left, right), goal: "vanish", name: "left − right" };
}

/** An expansion claims each of its `terms`, so what it leaves out must be small against the least of them. */
export function sameTerms(left: Term, right: Term, terms: readonly Term[] = [right]): Asymptotic {
  const relativeTo = (scale: Term): Term => apply("/", apply("-", left, right), scale);
  if (terms.length === 1) return { left, right, quantity: relativeTo(right), goal: "vanish", name: "left/right − 1" };
  const shares = [right, ...terms.filter((term) => !isZero(term))].map((term) => apply("abs", relativeTo(term)));
  const quantity = shares.reduce((a, b) => apply("+", a, b));
  return { left, right, quantity, goal: "vanish", name: "left − right, relative to each term on the right," };
}

// Limits, leading orders and error terms. Each says that some quantity vanishes, or stays bounded, along an approach.
import { type Ball, maybeZero, upperSize } from "./ball.js";
import { residualOf, showValue } from "./compare.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import type { Outcome, Verdict } from "./result.js";
import { type Domain, samples } from "./samples.js";
import { apply, constant, substitute, type Term, variable } from "./term.js";

/** The value that each variable tends to, or the sign of its infinity. */
export type Approach = ReadonlyMap<string, Term | 1 | -1>;

export interface Asymptotic {
  left: Term;
  right: Term;
  quantity: Term;
  goal: "vanishes" | "bounded";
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
  const far = new Map(point).set(FAR, `1e${rung}`);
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
  if (maybeZero(c)) return maybeZero(b) || b.size < a.size || goal === "bounded" ? "verified" : undefined;
  if (maybeZero(a) || maybeZero(b)) return undefined;
  const [early, late] = [a.size - b.size, b.size - c.size];
  if (goal === "bounded") {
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

export function judgeAsymptotic(claim: Asymptotic, approach: Approach, domain: Domain): Outcome {
  const quantity = along(claim.quantity, approach);
  const points = samples([quantity], domain, POINTS);
  const method = `${claim.name} ${claim.goal === "bounded" ? "stays bounded" : "vanishes"} along the approach`;
  const hints = points.length > 0 ? [] : ["No point lies in the ranges given."];
  let gap = Number.NEGATIVE_INFINITY;
  for (const [i, point] of points.entries()) {
    const { verdict, last, rung } = follow({ ...claim, quantity }, point);
    if (last) gap = Math.max(gap, upperSize(last));
    if (verdict === "undecided" && hints.length === 0) {
      hints.push(
        `The approach does not show whether ${method.replace(" along the approach", "")}: ${last ? `it was last ${showValue(last, 3)}` : "it has no value"}.`,
      );
    }
    if (verdict !== "failed" || !last) continue;
    const shown = Math.min(rung, 24);
    const show = (root: Term, digits?: number): string =>
      showValue(valueAt(along(root, approach), point, shown) ?? "unresolved", digits);
    const at = {
      ...Object.fromEntries(point),
      ...Object.fromEntries([...approach.keys()].map((name) => [name, show(variable(name), 30)])),
    };
    const digits = claim.goal === "bounded" ? 30 : Math.max(10, Math.min(40, Math.ceil(4 - last.size)));
    const fate = Math.abs(last.size) > 20 || rung > 96 ? "does not" : `tends to ${showValue(last)}, and so does not`;
    return {
      ...{ verdict, method, points: i + 1, residual: residualOf(upperSize(last)) },
      counterexample: { at, left: show(claim.left, digits), right: show(claim.right, digits) },
      hints: [`Along the approach, ${claim.name} ${fate} ${claim.goal === "bounded" ? "stay bounded" : "vanish"}.`],
    };
  }
  const residual = claim.goal === "vanishes" && hints.length === 0 ? residualOf(gap) : null;
  return { verdict: hints.length > 0 ? "undecided" : "verified", method, points: points.length, residual, hints };
}

export function sameLimit(left: Term, right: Term): Asymptotic {
  return { left, right, quantity: apply("-", left, right), goal: "vanishes", name: "left − right" };
}

export function sameLeadingOrder(left: Term, right: Term): Asymptotic {
  const quantity = apply("-", apply("/", left, right), constant(1));
  return { left, right, quantity, goal: "vanishes", name: "left/right − 1" };
}

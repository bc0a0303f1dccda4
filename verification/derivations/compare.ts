// Identities and inequalities, point by point.

import { clamp } from "../../lib/arrays.js";
import { countOf } from "../../lib/format.js";
import { arithmetic, type Ball, type Fault, maybeZero, upperSize } from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { type Counterexample, describePoint, type Outcome } from "./result.js";
import { type Domain, samples } from "./samples.js";
import type { Term } from "./term.js";

/** The fewest digits to which equal sides agree. */
const DIGITS = 40;

export interface Comparison {
  point: Point;
  /** `unreal`: one side has a value and the other is complex. `skipped`: no conclusion can be drawn. */
  status: "equal" | "less" | "greater" | "unreal" | "skipped";
  left: Ball | Fault;
  right: Ball | Fault;
  /** log₁₀ of the relative difference, or of its bound. */
  gap: number;
}

/** Compares two terms at one point, with more digits until cancellation no longer matters. */
export function compareAt(a: Term, b: Term, point: Point): Comparison {
  // A claim without variables has one chance to fail, and so gets every digit.
  const precisions = point.size === 0 ? PRECISIONS.slice(-1) : PRECISIONS.slice(0, -1);
  for (let i = 0; ; i++) {
    const [digits, isLast] = [precisions[i], i === precisions.length - 1];
    const [left, right] = [a, b].map(evaluator(point, digits));
    const result = (status: Comparison["status"], gap = 0): Comparison => ({ point, status, left, right, gap });
    if (typeof left === "string" || typeof right === "string") {
      if (left === "complex" || right === "complex") return result(typeof left === typeof right ? "skipped" : "unreal");
    } else {
      const difference = arithmetic(digits).subtract(left, right);
      const sizes = [left, right].filter((side) => !maybeZero(side)).map((side) => side.size);
      const gap = upperSize(difference) - (sizes.length === 2 ? Math.max(...sizes) : 0);
      if (!maybeZero(difference)) {
        if (isLast || difference.size - difference.error > 12)
          return result(difference.value.isNeg() ? "less" : "greater", gap);
      } else if (sizes.length === 2 ? gap < -DIGITS : sizes.length === 0 && digits > 60 && gap < -DIGITS - 10) {
        return result("equal", gap);
      }
    }
    if (isLast) return result("skipped");
  }
}

export function compareAll(left: Term, right: Term, domain: Domain): Comparison[] {
  return samples([left, right], domain).map((point) => compareAt(left, right, point));
}

export const NO_POINTS = 'No point lies in the ranges. To leave a physical range, first widen it, as in "for Q real".';

export function showValue(value: Ball | Fault, digits = 10): string {
  if (typeof value === "string") return value === "complex" ? "not real" : "undefined";
  if (maybeZero(value)) return "0";
  return value.value
    .toSignificantDigits(Math.max(1, Math.min(digits, Math.floor(value.size - value.error))))
    .toString();
}

/** Enough digits to show a relative difference of 10^gap. */
export const digitsToShow = (gap: number): number => clamp(Math.ceil(4 - gap), 10, 100);

export function counterexample({ point, left, right, gap }: Comparison): Counterexample {
  const digits = [left, right].some((side) => typeof side === "string" || maybeZero(side)) ? 10 : digitsToShow(gap);
  return { at: Object.fromEntries(point), left: showValue(left, digits), right: showValue(right, digits) };
}

/** A residual from its logarithm, to two digits and within the range of a double. */
export function residualOf(gap: number): number {
  return gap === Number.NEGATIVE_INFINITY ? 0 : Number((10 ** clamp(gap, -300, 300)).toPrecision(2));
}

const ALLOWED: Record<string, string[]> = {
  "=": ["equal"],
  "<": ["less"],
  ">": ["greater"],
  "≤": ["less", "equal"],
  "≥": ["greater", "equal"],
};

/** The verdict on a relation, from its comparisons. */
export function judge(relation: string, comparisons: readonly Comparison[]): Outcome {
  const decided = comparisons.filter(({ status }) => status !== "skipped");
  const skipped = comparisons.filter(({ status }) => status === "skipped");
  const against = decided.filter(({ status }) => !ALLOWED[relation].includes(status));
  // Sides that agree to every digit may still differ beyond it, as a strict inequality says they do.
  const certain = against.filter(({ status, gap }) => status !== "equal" || gap === Number.NEGATIVE_INFINITY);
  const witness = certain.find(({ status }) => status !== "unreal") ?? certain[0];
  const gaps = decided.filter(({ status }) => status !== "unreal").map(({ gap }) => gap);
  const outcome = {
    method: relation === "=" ? `both sides to at least ${DIGITS} digits` : "the sign of the difference",
    points: decided.length,
    residual: relation === "=" && gaps.length > 0 ? residualOf(Math.max(...gaps)) : null,
  };
  if (witness) return { verdict: "failed", ...outcome, counterexample: counterexample(witness), hints: [] };
  const where = ({ point }: Comparison): string => (point.size > 0 ? ` at ${describePoint(point)}` : "");
  const hints: string[] = [];
  if (comparisons.length === 0) hints.push(NO_POINTS);
  if (against.length > 0) hints.push(`The sides are equal to at least ${DIGITS} digits${where(against[0])}.`);
  if (skipped.length > 0 && skipped[0].point.size === 0) hints.push("A side is undefined, or too extreme to evaluate.");
  else if (skipped.length > 0) {
    const others = skipped.length > 1 ? ` and ${countOf(skipped.length - 1, "other point")}` : "";
    hints.push(`Not tested${where(skipped[0])}${others}, where a side is undefined or too extreme to evaluate.`);
  }
  const enough = decided.length > 0 && decided.length >= skipped.length && against.length === 0;
  return { verdict: enough ? "verified" : "undecided", ...outcome, hints };
}

// Two terms compared at one point, and how values are shown.
import { clamp } from "../../lib/arrays.js";
import {
  accuracyOf,
  arithmetic,
  type Ball,
  decades,
  type Fault,
  isExactZero,
  maybeZero,
  toDecimal,
  upperSize,
} from "./ball.js";
import { evaluator, type Point, PRECISIONS } from "./evaluate.js";
import { type Counterexample, describePoint } from "./result.js";
import { type Domain, samples } from "./samples.js";
import type { Term } from "./term.js";

/** The fewest digits to which equal sides agree, and the fewest where an integral or a long sum limits them. */
export const DIGITS = 40;
const QUADRATURE_DIGITS = 6;
/** A small part ε of a formula may act only as ε² or ε³, as in cos ε and sin ε − ε. */
const HIDDEN_POWER = 3;
/** The digits to which a difference is known before it is shown. */
const SHOWN_DIGITS = 12;

export interface Comparison {
  point: Point;
  /** `unreal`: one side has a value and the other is complex. `skipped`: no conclusion can be drawn. */
  status: "equal" | "less" | "greater" | "unreal" | "skipped";
  left: Ball | Fault;
  right: Ball | Fault;
  /** log₁₀ of the relative difference, or of its bound. */
  gap: number;
  /** The decades that the formulas bridge, and whether the sides are equal to too few digits to see that far. */
  span: number;
  blind: boolean;
  /** The digits of agreement, if an integral, a long sum or the point itself limits them. */
  digits?: number;
}

/**
 * Compares two terms at one point, with more digits until cancellation no longer matters. If `thorough`, it also
 * goes on until the smallest part of the formulas would show.
 */
export function compareAt(a: Term, b: Term, point: Point, thorough = false): Comparison {
  // A claim without variables has one chance to fail, and so starts with many digits.
  const first = point.size === 0 && a.integrals + b.integrals === 0 ? 3 : +thorough;
  const precisions = PRECISIONS.slice(first, thorough || first > 0 ? undefined : 3);
  for (let i = 0; ; i++) {
    const digits = precisions[i];
    const evaluate = evaluator(point, digits);
    const [left, right] = [a, b].map(evaluate);
    const { span, reached } = evaluate;
    const isLast = i === precisions.length - 1 || reached < digits || a.integrals + b.integrals > 0;
    const result = (status: Comparison["status"], gap = 0): Comparison => ({
      point,
      status,
      left,
      right,
      gap,
      span,
      blind: false,
    });
    if (typeof left === "string" || typeof right === "string") {
      if (left === "complex" || right === "complex") return result(typeof left === typeof right ? "skipped" : "unreal");
      if (isLast || left === "divergent" || right === "divergent") return result("skipped");
      continue;
    }
    const difference = arithmetic(digits).subtract(left, right);
    const sized = [left, right].filter((side) => !maybeZero(side));
    const gap =
      sized.length === 2 ? Math.min(...sized.map((side) => decades(difference, side))) : upperSize(difference);
    const limited = Number.isFinite(reached);
    if (!maybeZero(difference)) {
      if (isLast || accuracyOf(difference) > SHOWN_DIGITS) return result(difference.mid < 0n ? "less" : "greater", gap);
    } else if (sized.length !== 1 && gap < -(limited ? QUADRATURE_DIGITS : sized.length === 2 ? DIGITS : DIGITS + 10)) {
      const agreed = Math.min(digits, reached, -gap);
      const blind = limited ? agreed < span + 3 : digits < DIGITS + HIDDEN_POWER * span && !isExactZero(difference);
      if (!blind || !thorough || isLast)
        return { ...result("equal", gap), blind, ...(limited && { digits: Math.floor(agreed) }) };
    }
    if (isLast) return result("skipped");
  }
}

export function compareAll(left: Term, right: Term, domain: Domain): Comparison[] {
  return samples([left, right], domain).map((point) => compareAt(left, right, point));
}

export const NO_POINTS = 'No point lies in the ranges. To leave a physical range, first widen it, as in "for Q real".';

export function showValue(value: Ball | Fault, digits = 10): string {
  if (typeof value === "string") return value === "complex" ? "not real" : value === "divergent" ? value : "undefined";
  return maybeZero(value) ? "0" : toDecimal(value, clamp(Math.floor(accuracyOf(value)), 1, digits));
}

/** Enough digits to show a relative difference of 10^gap. */
export const digitsToShow = (gap: number): number => clamp(Math.ceil(4 - gap), 10, 100);

/** The values of a point as text. One that was solved for loses its error, and most of its digits. */
const showPoint = (point: Point): [string, string][] =>
  [...point].map(([name, x]) => [name, x.includes("±") ? String(Number(Number.parseFloat(x).toPrecision(10))) : x]);

/** Such as " at K = 2", or nothing for a claim without variables. */
export const at = (point: Point, word = "at"): string =>
  point.size > 0 ? ` ${word} ${describePoint(showPoint(point))}` : "";

export function counterexample({ point, left, right, gap }: Comparison): Counterexample {
  const digits = [left, right].some((side) => typeof side === "string" || maybeZero(side)) ? 10 : digitsToShow(gap);
  return { at: Object.fromEntries(showPoint(point)), left: showValue(left, digits), right: showValue(right, digits) };
}

/** A residual from its logarithm, to two digits and within the range of a double. */
export function residualOf(gap: number): number {
  return gap === Number.NEGATIVE_INFINITY ? 0 : Number((10 ** clamp(gap, -300, 300)).toPrecision(2));
}

/** A range is stated up to here. Few points lie beyond. */
const FURTHEST = 1e192;

/** The least and greatest value of each variable, such as "K from 1 to 1e+12", or nothing if there is none. */
export function rangeOf(points: readonly Point[]): { range?: string } {
  const ranges = [...(points[0]?.keys() ?? [])].map((name) => {
    const values = points.map((point) => clamp(Number.parseFloat(point.get(name) as string), -FURTHEST, FURTHEST));
    const [low, high] = [Math.min(...values), Math.max(...values)].map((x) =>
      Math.abs(x) < 1e6 ? String(Number(x.toPrecision(4))) : x.toExponential(0),
    );
    return low === high ? `${name} = ${low}` : `${name} from ${low} to ${high}`;
  });
  return ranges.length > 0 ? { range: ranges.join(", ") } : {};
}

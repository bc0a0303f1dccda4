// What a failed identity may have got wrong.
import { judgeAsymptotic, sameLeadingOrder } from "./asymptotics.js";
import {
  arithmetic,
  type Ball,
  exactly,
  maybeZero,
  negate,
  ONE,
  parseBall,
  sizeOf,
  toDecimal,
  toNumber,
  upperSize,
} from "./ball.js";
import { type Comparison, DIGITS } from "./compare.js";
import { functions } from "./elementary.js";
import { PRECISIONS } from "./evaluate.js";
import { describePoint } from "./result.js";
import type { Domain } from "./samples.js";
import { isZero, type Term } from "./term.js";

const { subtract, divide } = arithmetic(PRECISIONS[0]);

const FORMS: [above: string, below: string, value: number][] = [
  ["", "", 1],
  ["π", "", Math.PI],
  ["", "π", 1 / Math.PI],
  ["√2", "", Math.SQRT2],
  ["√π", "", Math.sqrt(Math.PI)],
  ["", "√π", 1 / Math.sqrt(Math.PI)],
];

/** A number as a small fraction times 1, π or a root, if it is one. */
function recognize(value: Ball): string | undefined {
  for (const [above, below, unit] of FORMS) {
    for (let q = 1; q <= 12; q++) {
      const p = Math.round((toNumber(value) / unit) * q);
      if (p === 0 || Math.abs(p) > 100 || Math.abs((toNumber(value) * q) / (p * unit) - 1) > 1e-12) continue;
      const numerator = `${p}${above}`.replace(/^(-?)1(?=[π√])/, "$1");
      if (q === 1) return below ? `${numerator}/${below}` : numerator;
      return below ? `${numerator}/(${q}${below})` : `${numerator}/${q}`;
    }
  }
}

const named = (value: Ball): string => recognize(value) ?? toDecimal(value, 8);

/** Whether `a` is `b` to `digits` digits, or as far as they are known. */
function isNear(a: Ball, b: Ball, digits: number): boolean {
  const difference = subtract(a, b);
  return maybeZero(difference) || upperSize(difference) < sizeOf(b) - digits;
}

const common = (values: Ball[]): Ball | undefined =>
  values.every((value) => isNear(value, values[0], 11)) ? values[0] : undefined;

/** A sign, a constant factor or term, or a power of K between the sides. */
function constantHint(comparisons: readonly Comparison[]): string | undefined {
  const pairs = comparisons.flatMap(({ point, status, left, right }) =>
    /less|greater/.test(status) ? [{ K: point.get("K"), left: left as Ball, right: right as Ball }] : [],
  );
  // A factor leaves the sides equal where they are zero, and a power of K also at K = 1.
  const agreeing = comparisons.filter(({ status }) => status === "equal");
  if (pairs.length === 0 || agreeing.some(({ point, left }) => point.get("K") !== "1" && !maybeZero(left as Ball))) {
    return undefined;
  }
  const sized = pairs.filter(({ left, right }) => !maybeZero(left) && !maybeZero(right));
  const ratios = sized.length > pairs.length / 2 ? sized.map(({ left, right }) => divide(left, right)) : [];
  // With one point, any two numbers differ by a constant, and only a simple one says something.
  const telling = (value?: Ball): value is Ball => !!value && (pairs.length > 1 || !!recognize(value));
  const factor = common(ratios);
  if (factor && isNear(factor, negate(ONE), 30)) return "The two sides differ by a sign.";
  const offset = common(pairs.map(({ left, right }) => subtract(left, right)));
  if (telling(factor) && !isNear(factor, ONE, 6))
    return `The left side is ${named(factor)} times the right: a constant factor.`;
  if (telling(offset)) return `The left side minus the right is ${named(offset)}: a constant term.`;
  if (factor && isNear(factor, ONE, 6) && !maybeZero(subtract(factor, ONE)))
    return `A near miss: left/right − 1 is ${toDecimal(subtract(factor, ONE), 2)}.`;
  if (new Set(sized.map(({ K }) => K)).size < 3 || sized.some(({ K }) => !(Number(K) > 0))) return undefined;
  const raised = (i: number, halves: number): Ball =>
    functions(PRECISIONS[0])["^"](parseBall(sized[i].K as string), exactly(5 * halves, -1n));
  for (const halves of [2, -2, 1, -1, 4, -4, 3, -3, 6, -6]) {
    const scale = common(ratios.map((ratio, i) => divide(ratio, raised(i, halves))));
    if (!scale) continue;
    const power = halves === 2 ? "K" : `K^(${halves % 2 ? `${halves}/2` : halves / 2})`;
    const front = named(scale) === "1" ? "" : `${named(scale)} · `;
    return `The left side is ${front}${power} times the right. A power of K often comes from another scaling convention.`;
  }
}

/** Where the sides do agree, if they do somewhere. */
function rangeHint(comparisons: readonly Comparison[]): string | undefined {
  const good = comparisons.filter(({ status }) => status === "equal");
  const bad = comparisons.filter(({ status }) => status !== "equal" && status !== "skipped");
  if (good.length === 0) return undefined;
  for (const name of good[0].point.keys()) {
    const [inside, outside] = [good, bad].map((group) => group.map(({ point }) => Number(point.get(name))));
    const [low, high] = [Math.min(...inside), Math.max(...inside)];
    if (outside.some((x) => x >= low && x <= high)) continue;
    if (low === high) return `The sides agree at ${name} = ${low}, and at no other point tried.`;
    return `The sides agree at the points with ${name} from ${low} to ${high}. To claim that much, add a range with "for".`;
  }
  return `The sides agree at ${good.length} of the points, such as ${describePoint(good[0].point)}.`;
}

function largeKHint(left: Term, right: Term, domain: Domain): string | undefined {
  if (![left, right].some((side) => side.variables.has("K"))) return undefined;
  if ([left, right].some(({ sums, integrals }) => sums + integrals > 0)) return undefined;
  if (isZero(left) || isZero(right)) return undefined;
  const { verdict } = judgeAsymptotic(sameLeadingOrder(left, right), new Map([["K", 1]]), domain);
  return verdict === "verified" ? "The sides agree only as K → ∞, where their ratio tends to 1." : undefined;
}

export function hintsFor(left: Term, right: Term, all: readonly Comparison[], domain: Domain): string[] {
  // Agreement is no news where a part of the formulas was too small to show.
  const isFine = all.some(({ status, gap }) => /less|greater/.test(status) && gap < -DIGITS);
  const comparisons = all.filter(({ blind }) => !(blind && isFine));
  const constant = constantHint(comparisons);
  if (constant) return [constant];
  const partly = comparisons.filter(({ status }) => status === "equal").length > comparisons.length / 4;
  return [partly ? undefined : largeKHint(left, right, domain), rangeHint(comparisons)].filter(
    (hint) => hint !== undefined,
  );
}

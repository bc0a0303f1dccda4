// What a failed identity may have got wrong.

import type { BigNumber } from "mathjs";
import { judgeAsymptotic, sameTerms } from "./asymptotics.js";
import { arithmetic, type Ball, maybeZero } from "./ball.js";
import type { Comparison } from "./compare.js";
import { PRECISIONS } from "./evaluate.js";
import { describePoint } from "./result.js";
import type { Domain } from "./samples.js";
import { isZero, type Term } from "./term.js";

const FORMS: [above: string, below: string, value: number][] = [
  ["", "", 1],
  ["π", "", Math.PI],
  ["", "π", 1 / Math.PI],
  ["√2", "", Math.SQRT2],
  ["√π", "", Math.sqrt(Math.PI)],
  ["", "√π", 1 / Math.sqrt(Math.PI)],
];

/** A number as a small fraction times 1, π or a root, if it is one. */
function recognize(value: BigNumber): string | undefined {
  for (const [above, below, unit] of FORMS) {
    for (let q = 1; q <= 12; q++) {
      const p = Math.round((value.toNumber() / unit) * q);
      if (p === 0 || Math.abs(p) > 100 || Math.abs((value.toNumber() * q) / (p * unit) - 1) > 1e-14) continue;
      const numerator = `${p}${above}`.replace(/^(-?)1(?=[π√])/, "$1");
      if (q === 1) return below ? `${numerator}/${below}` : numerator;
      return below ? `${numerator}/(${q}${below})` : `${numerator}/${q}`;
    }
  }
}

const named = (value: BigNumber): string => recognize(value) ?? value.toSignificantDigits(8).toString();

function common(values: BigNumber[]): BigNumber | undefined {
  return values.every((value) => value.minus(values[0]).abs().lte(values[0].abs().times(1e-11)))
    ? values[0]
    : undefined;
}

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
  const ratios = sized.length > pairs.length / 2 ? sized.map(({ left, right }) => left.value.div(right.value)) : [];
  // With one point, any two numbers differ by a constant, and only a simple one says something.
  const telling = (value?: BigNumber): value is BigNumber => !!value && (pairs.length > 1 || !!recognize(value));
  const factor = common(ratios);
  if (factor?.plus(1).abs().lt(1e-30)) return "The two sides differ by a sign.";
  const offset = common(pairs.map(({ left, right }) => left.value.minus(right.value)));
  if (telling(factor) && factor.minus(1).abs().gt(1e-6))
    return `The left side is ${named(factor)} times the right: a constant factor.`;
  if (telling(offset)) return `The left side minus the right is ${named(offset)}: a constant term.`;
  if (factor?.minus(1).abs().lt(1e-6)) return `A near miss: left/right − 1 is ${factor.minus(1).toExponential(1)}.`;
  if (new Set(sized.map(({ K }) => K)).size < 3) return undefined;
  const roots = sized.map(({ K }) =>
    arithmetic(PRECISIONS[0])
      .number(K as string)
      .value.sqrt(),
  );
  for (const halves of [2, -2, 1, -1, 4, -4, 3, -3, 6, -6]) {
    const scale = common(ratios.map((ratio, i) => ratio.div(roots[i].pow(halves))));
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
  if (![left, right].some((side) => side.variables.has("K")) || left.hasSum || right.hasSum) return undefined;
  if (isZero(left) || isZero(right)) return undefined;
  const { verdict } = judgeAsymptotic(sameTerms(left, right), new Map([["K", 1]]), domain);
  return verdict === "verified" ? "The sides agree only as K → ∞, where their ratio tends to 1." : undefined;
}

export function hintsFor(left: Term, right: Term, comparisons: readonly Comparison[], domain: Domain): string[] {
  const constant = constantHint(comparisons);
  if (constant) return [constant];
  const partly = comparisons.filter(({ status }) => status === "equal").length > comparisons.length / 4;
  return [partly ? undefined : largeKHint(left, right, domain), rangeHint(comparisons)].filter(
    (hint) => hint !== undefined,
  );
}

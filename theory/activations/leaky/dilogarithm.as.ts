// Li₂(e^μ) = π²/6 + μ(1 − ln(−μ)) − μ²/4 + Σ_k c_k μ^(2k+1), with c_k = (−1)^k ζ(2k)/(k (2k+1) (2π)^(2k)).
import { first, minus, plus, second, times } from "../../../lib/lanes.as";
import { arctangent } from "./arctangent.as";
import { item, putItem } from "./tables.as";

/** For |μ| near π each term is a quarter of the last. */
const TERMS: i32 = 22;
const SERIES = memory.data(8 * (TERMS + 1), 8);
/** Keeps the logarithm finite at μ = 0, where its factor vanishes. */
const LEAST_MODULUS = 1e-60;

// ζ(2k) (k + ½) = Σ_j ζ(2j) ζ(2k − 2j)
putItem(SERIES, 1, (Math.PI * Math.PI) / 6);
for (let k = 2; k <= TERMS; k++) {
  for (let j = 1; j < k; j++) putItem(SERIES, k, item(SERIES, k) + (item(SERIES, j) * item(SERIES, k - j)) / (k + 0.5));
}
for (let k = 1, power = 1.0; k <= TERMS; k++) {
  power *= -4 * Math.PI * Math.PI;
  putItem(SERIES, k, item(SERIES, k) / (k * (2 * k + 1) * power));
}

/** The angles, moved into [−π, π]. */
function wrapped(angles: v128): v128 {
  const turns = f64x2.nearest(times(angles, f64x2.splat(0.5 / Math.PI)));
  return minus(angles, times(turns, f64x2.splat(2 * Math.PI)));
}

/** One step of Goertzel's recurrence, which sums a real series at the complex point with this trace and norm. */
function goertzel(coefficient: v128, trace: v128, norm: v128, last: v128, beforeLast: v128): v128 {
  return plus(minus(coefficient, times(norm, beforeLast)), times(trace, last));
}

/** Re Li₂(e^(x + iy)), summed over the four y in `a` and `b`, without the terms π²/6 + x − x²/4 − x ln|μ|. */
function sumOfFour(x: v128, a: v128, b: v128): v128 {
  const xx = times(x, x);
  const aa = times(a, a);
  const bb = times(b, b);
  const traceA = minus(plus(xx, xx), plus(aa, aa));
  const traceB = minus(plus(xx, xx), plus(bb, bb));
  const normA = times(plus(xx, aa), plus(xx, aa));
  const normB = times(plus(xx, bb), plus(xx, bb));
  let oddA = f64x2.splat(0);
  let evenA = oddA;
  let oddB = oddA;
  let evenB = oddA;
  for (let term = SERIES + 8 * (TERMS - 1); term > SERIES; term -= 16) {
    const even = v128.load64_splat(term, 8);
    const odd = v128.load64_splat(term, 0);
    evenA = inline.always(goertzel(even, traceA, normA, oddA, evenA));
    evenB = inline.always(goertzel(even, traceB, normB, oddB, evenB));
    oddA = inline.always(goertzel(odd, traceA, normA, evenA, oddA));
    oddB = inline.always(goertzel(odd, traceB, normB, evenB, oddB));
  }
  const seriesA = minus(times(oddA, minus(traceA, plus(xx, aa))), times(normA, evenA));
  const seriesB = minus(times(oddB, minus(traceB, plus(xx, bb))), times(normB, evenB));
  const distance = f64x2.pmax(f64x2.neg(x), f64x2.splat(LEAST_MODULUS));
  const turns = plus(
    times(a, inline.always(arctangent(a, distance))),
    times(b, inline.always(arctangent(b, distance))),
  );
  return plus(times(x, plus(seriesA, seriesB)), minus(times(plus(aa, bb), f64x2.splat(0.25)), turns));
}

/** The sum of Re Li₂(e^(x + iy)) over the y in the first lanes, less that over the second lanes, for −0.35 ≤ x ≤ 0. */
export function dilogarithms(x: f64, y0: v128, y1: v128, y2: v128, y3: v128): f64 {
  const a = inline.always(wrapped(y0));
  const b = inline.always(wrapped(y1));
  const c = inline.always(wrapped(y2));
  const d = inline.always(wrapped(y3));
  const xx = f64x2.splat(x * x + LEAST_MODULUS);
  const moduli = times(
    times(plus(xx, times(a, a)), plus(xx, times(b, b))),
    times(plus(xx, times(c, c)), plus(xx, times(d, d))),
  );
  const sums = plus(inline.always(sumOfFour(f64x2.splat(x), a, b)), inline.always(sumOfFour(f64x2.splat(x), c, d)));
  return first(sums) - second(sums) - (x / 2) * Math.log(first(moduli) / second(moduli));
}

// Averages of g, g' and g'' over a Gaussian of one spread s, at many means.
import { cached } from "../../../lib/cache.js";
import { upperTail } from "../../../lib/normal-tails.js";
import type { Piece } from "../../../lib/piecewise.js";
import { normalDensity } from "../../../lib/quadrature.js";
import type { Shape } from "./shape.js";

/** The edge of a piece is not felt beyond this many spreads. */
const SPAN = 8.5;

/** s^j times the jth derivative of a piece at t = ±1, for each j. */
function derivativesAt({ from, to, powers }: Piece, t: number, spread: number): number[] {
  const taylor = [...powers];
  for (let j = 0, factor = 1; j < taylor.length; j++, factor *= (2 * spread * j) / (to - from)) {
    for (let n = taylor.length - 2; n >= j; n--) taylor[n] += t * taylor[n + 1];
    taylor[j] *= factor;
  }
  return taylor;
}

/** The powers of a piece's average as if it went on for ever: Σ_j (s²/2)^j P^(2j)/j!. */
function smoothedPowers({ from, to, powers }: Piece, spread: number): number[] {
  const half = (2 * spread ** 2) / (to - from) ** 2;
  return powers.map((_, n) => {
    let total = 0;
    for (let j = 0, m = n, factor = 1; m < powers.length; j++, m += 2) {
      total += factor * powers[m];
      factor *= (half * (m + 1) * (m + 2)) / (j + 1);
    }
    return total;
  });
}

/**
 * Adds the averages of Σ_j jumps[j] (z − h)^j/j! on the `side` of h that is 1 or −1, times that side. With
 * T_j = ⟨max(Z − h, 0)^j⟩/j!, they follow from j T_j = T_j−2 − h T_j−1 and T_j' = −T_j−1.
 */
function addEdge(jumps: readonly number[], h: number, side: number, spread: number, sums: Float64Array): void {
  let first = normalDensity(h);
  let value = side * upperTail(side * h);
  let plain = 0;
  let slope = 0;
  let bend = 0;
  for (let j = 1; j < jumps.length; j++) {
    const second = first;
    first = value;
    value = (second - h * first) / j;
    plain += jumps[j] * value;
    slope += jumps[j] * first;
    bend += jumps[j] * second;
  }
  sums[0] += plain;
  sums[1] += slope / spread;
  sums[2] += bend / spread ** 2;
}

/**
 * Writes ⟨g⟩, ⟨g'⟩ and ⟨g''⟩ exactly: those of the piece that holds the mean, and of what changes at each edge nearby.
 * The spread must be smaller than the curved pieces, which are continued beyond their ends.
 */
export function exactSmoother({ pieces, breaks }: Shape, spread: number, sums: Float64Array): (mean: number) => void {
  const powersOf = cached(pieces.length, (i: number) => smoothedPowers(pieces[i], spread));
  const jumpsBefore = cached(pieces.length, (i: number) => {
    const [left, right] = [derivativesAt(pieces[i - 1], 1, spread), derivativesAt(pieces[i], -1, spread)];
    const jumps = (left.length > right.length ? left : right).map((_, j) => (right[j] ?? 0) - (left[j] ?? 0));
    // A jump in the slope that is only the error of the fit would be a δ function in g''.
    if (jumps.length > 1) jumps[1] = spread * (breaks.find(({ at }) => at === pieces[i].from)?.jump ?? 0);
    return jumps;
  });
  let own = pieces.length >> 1;
  return (mean) => {
    while (own > 0 && mean < pieces[own].from) own--;
    while (own < pieces.length - 1 && mean >= pieces[own].to) own++;
    const { from, to } = pieces[own];
    const powers = powersOf(own);
    const scale = 2 / (to - from);
    const t = (mean - (from + to) / 2) * scale;
    let value = 0;
    let slope = 0;
    let half = 0;
    for (let n = powers.length - 1; n >= 0; n--) {
      half = half * t + slope;
      slope = slope * t + value;
      value = value * t + powers[n];
    }
    sums[0] = value;
    sums[1] = scale * slope;
    sums[2] = 2 * scale * scale * half;
    for (let i = own + 1; i < pieces.length && pieces[i].from - mean < SPAN * spread; i++)
      addEdge(jumpsBefore(i), (pieces[i].from - mean) / spread, 1, spread, sums);
    for (let i = own; i > 0 && mean - pieces[i].from < SPAN * spread; i--)
      addEdge(jumpsBefore(i), (pieces[i].from - mean) / spread, -1, spread, sums);
  };
}

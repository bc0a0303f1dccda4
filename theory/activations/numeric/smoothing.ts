// Averages of g, g' and g'' over a Gaussian of one spread s, at many means.
import { cached } from "../../../lib/cache.js";
import { upperTail } from "../../../lib/normal-tails.js";
import type { Piece } from "../../../lib/piecewise.js";
import { gaussLegendre, normalDensity } from "../../../lib/quadrature.js";
import { newSeries } from "./series.js";
import type { Shape } from "./shape.js";

/** The edge of a piece is not felt beyond this many spreads. */
const SPAN = 8.5;
/** A Gaussian this narrow is a point. */
export const NO_SPREAD = 1e-50;
/** A Gaussian whose spread is below this share of every curved piece has exact averages. */
const NARROW = 0.3;
/** Otherwise the line is cut into cells of so many spreads, which take this rule between the edges of g. */
const CELL = 2;
const RULE = gaussLegendre(12);
/** Within a cell, the density is its Taylor series about the middle, whose terms fall as 1/√n!. */
const TERMS = 28;
const REMEMBERED_CELLS = 64;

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
function exactSmoother({ pieces, breaks }: Shape, spread: number, sums: Float64Array): (mean: number) => void {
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

/** The integrals of g, g' and g'' times zⁿ/n! over a cell, for each n, where z counts spreads from its middle. */
function momentsOf({ edges, curve }: Shape, spread: number, cell: number): Float64Array {
  const inside = edges.map((edge) => edge / spread - CELL * cell).filter((z) => Math.abs(z) < CELL / 2);
  const cuts = [-CELL / 2, ...inside, CELL / 2];
  const jet = newSeries(3);
  const moments = newSeries(3 * TERMS);
  for (let cut = 1; cut < cuts.length; cut++) {
    const half = (cuts[cut] - cuts[cut - 1]) / 2;
    for (let j = 0; j < RULE.nodes.length; j++) {
      const z = cuts[cut - 1] + half * (1 + RULE.nodes[j]);
      curve.addJet(spread * (CELL * cell + z), half * RULE.weights[j], jet.fill(0));
      for (let n = 0, power = 1; n < TERMS; n++, power *= z / n)
        for (let order = 0; order < 3; order++) moments[3 * n + order] += power * jet[order];
    }
  }
  return moments;
}

/** The same by quadrature, at any spread. The cells stay put, so that all means share their moments. */
function cellSmoother(g: Shape, spread: number, sums: Float64Array): (mean: number) => void {
  const momentsAt = cached(REMEMBERED_CELLS, (cell: number) => momentsOf(g, spread, cell));
  return (mean) => {
    const centre = mean / spread;
    let value = 0;
    let slope = 0;
    let bend = 0;
    for (let cell = Math.round((centre - SPAN) / CELL); CELL * (cell - 0.5) < centre + SPAN; cell++) {
      const moments = momentsAt(cell);
      const distance = centre - CELL * cell;
      // The density at z − distance is Σ_n zⁿ/n! He_n(distance) times that at the distance.
      for (let n = 0, before = 0, term = normalDensity(distance); n < TERMS; n++) {
        value += term * moments[3 * n];
        slope += term * moments[3 * n + 1];
        bend += term * moments[3 * n + 2];
        const next = distance * term - n * before;
        before = term;
        term = next;
      }
    }
    for (const { at, jump } of g.kinks) bend += (jump * normalDensity((at - mean) / spread)) / spread;
    sums[0] = value;
    sums[1] = slope;
    sums[2] = bend;
  };
}

/** Writes ⟨g⟩, ⟨g'⟩ and ⟨g''⟩ for a Gaussian argument. */
export function smoother(g: Shape, spread: number, sums: Float64Array): (mean: number) => void {
  if (spread < NO_SPREAD) return (mean) => g.curve.addJet(mean, 1, sums.fill(0));
  return (spread < NARROW * g.finest ? exactSmoother : cellSmoother)(g, spread, sums);
}

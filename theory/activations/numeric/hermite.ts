import { cached } from "../../../lib/cache.js";
import { gaussLegendre, normalDensity, normalLattice, normalPanels, type Rule } from "../../../lib/quadrature.js";
import { type Shape, spanOf } from "./shape.js";

// h_n = He_n/√n! are the orthonormal Hermite polynomials, and z is a standard normal variable.

export const MAX_TERMS = 512;
export const ROOTS = Float64Array.from({ length: MAX_TERMS + 2 }, (_, n) => Math.sqrt(n));
export const INVERSE_ROOTS = ROOTS.map((root) => 1 / root);
const LEGENDRE = gaussLegendre(16);
/** The weight of a Hermite coefficient falls only as exp(−z²/4). */
const SPAN = 12;
/** A kink further out than this many deviations is never reached. */
const KINK_SPAN = 9;

/** g(σz) for one variance σ², as far as a number of terms. */
export interface Expansion {
  variance: number;
  deviation: number;
  /** ⟨g⟩, ⟨g'⟩ and ⟨g'²⟩. */
  mean: number;
  slope: number;
  meanSquareSlope: number;
  /** ⟨g'' h_n⟩ from the curved pieces and from the kinks. */
  curved: Float64Array;
  kinked: Float64Array;
  /** Bounds on the later terms of each. */
  curvedTail: number;
  kinkedTail: number;
  /** The size of g and its derivatives, in the units of g''. */
  size: number;
  /** The kinks within reach, with `at` in deviations. */
  kinks: { at: number; jump: number }[];
}

/** Σ_j values[j] h_n(nodes[j]) for n below `terms`. It overwrites `values`. */
function project(nodes: readonly number[], values: Float64Array, terms: number): Float64Array {
  const sums = new Float64Array(terms);
  const before = new Float64Array(values.length);
  for (let n = 0; n < terms; n++) {
    const [root, inverse] = [ROOTS[n], INVERSE_ROOTS[n + 1]];
    let total = 0;
    for (let j = 0; j < values.length; j++) {
      const value = values[j];
      total += value;
      values[j] = (nodes[j] * value - root * before[j]) * inverse;
      before[j] = value;
    }
    sums[n] = total;
  }
  return sums;
}

/** A rule with nodes ±z, and h_n at its nodes z ≥ 0, row by row. */
export interface Lattice extends Rule {
  table: Float64Array;
}

export function hermiteLattice(span: number, step: number, terms: number): Lattice {
  const rule = normalLattice(span, step);
  const half = rule.nodes.slice(rule.nodes.length >> 1);
  const table = new Float64Array(terms * half.length);
  half.forEach((z, j) => {
    for (let n = 0, before = 0, value = 1; n < terms; n++) {
      table[n * half.length + j] = value;
      [before, value] = [value, (z * value - ROOTS[n] * before) / ROOTS[n + 1]];
    }
  });
  return { ...rule, table };
}

/** Writes Σ_j values[j] h_n(nodes[j]) for n below `terms` to `out` from `start`. It overwrites `values`. */
export function projectOnLattice(
  { table }: Lattice,
  values: Float64Array,
  terms: number,
  out: Float64Array,
  start = 0,
): void {
  const middle = values.length >> 1;
  // h_n has the parity of n, so the even part goes right of the middle and the odd part left.
  for (let j = 1; j <= middle; j++) {
    const right = values[middle + j];
    values[middle + j] += values[middle - j];
    values[middle - j] = right - values[middle - j];
  }
  for (let n = 0; n < terms; n += 2) {
    const row = n * (middle + 1);
    const next = n + 1 < terms ? row + middle + 1 : row;
    let even = values[middle] * table[row];
    let odd = 0;
    for (let j = 1; j <= middle; j++) {
      even += values[middle + j] * table[row + j];
      odd += values[middle - j] * table[next + j];
    }
    out[start + n] = even;
    if (n + 1 < terms) out[start + n + 1] = odd;
  }
}

const latticeStep = (terms: number): number => Math.PI / (ROOTS[terms] + 6);
const latticeOf = cached(8, (terms: number) => hermiteLattice(SPAN, latticeStep(terms), terms + 1));

/** The expansion of g at a positive variance. */
export function expand(shape: Shape, variance: number, terms: number): Expansion {
  const deviation = Math.sqrt(variance);
  const span = spanOf(shape, deviation, SPAN, 2);
  const analytic = span === SPAN && shape.breaks.every(({ at }) => Math.abs(at) > span * deviation);
  const lattice = analytic && deviation * latticeStep(terms) <= shape.finest / 2 ? latticeOf(terms) : undefined;
  const linear = shape.finest === Number.POSITIVE_INFINITY;
  const cuts = lattice ? [] : shape.edges.map((edge) => edge / deviation);
  const { nodes, weights } = lattice ?? normalPanels(LEGENDRE, span, linear ? 2 : 14 / (ROOTS[terms] + 3), cuts);
  // ⟨g'' h_n⟩ = √(n + 1) ⟨g' h_{n+1}⟩/σ. The fit of g' is the more accurate, unless σ is small.
  const shift = deviation > shape.finest / 16 ? 1 : 0;
  const values = new Float64Array(nodes.length);
  let [mean, slope, energy, meanSquareSlope] = [0, 0, 0, 0];
  for (let j = 0; j < nodes.length; j++) {
    const x = deviation * nodes[j];
    const first = shape.slope(x);
    let sample = shift ? first : shape.bend(x);
    for (const { at, jump } of shift ? shape.kinks : []) if (x >= at) sample -= jump;
    values[j] = weights[j] * sample;
    mean += weights[j] * shape.value(x);
    slope += weights[j] * first;
    energy += values[j] * sample;
    meanSquareSlope += weights[j] * first * first;
  }
  const sums = lattice || linear ? new Float64Array(terms + shift) : project(nodes, values, terms + shift);
  if (lattice) projectOnLattice(lattice, values, terms + shift, sums);
  // Parseval's identity shows what the terms have missed, down to rounding; below that, the last terms do.
  let [missed, last] = [energy * (1 - 1e-13), 0];
  for (let n = 0; n < sums.length; n++) missed -= sums[n] ** 2;
  for (let n = sums.length - 8; n < sums.length; n++) last += sums[n] ** 2;
  const curved = sums.subarray(shift);
  if (shift) for (let n = 0; n < terms; n++) curved[n] *= ROOTS[n + 1] / deviation;

  const kinks = shape.kinks
    .map(({ at, jump }) => ({ at: at / deviation, jump }))
    .filter(({ at }) => Math.abs(at) < KINK_SPAN);
  const spikes = Float64Array.from(kinks, ({ at, jump }) => (jump * normalDensity(at)) / deviation);
  return {
    ...{ variance, deviation, mean, slope, meanSquareSlope, curved, kinks },
    kinked: project(
      kinks.map(({ at }) => at),
      spikes,
      kinks.length ? terms : 0,
    ),
    curvedTail: Math.sqrt(Math.max(missed, last)) * (shift ? ROOTS[terms] / deviation : 1),
    kinkedTail: kinks.reduce((total, { at, jump }) => total + Math.abs(jump) * Math.exp((-at * at) / 4), 0) / deviation,
    size: shift
      ? Math.sqrt(meanSquareSlope) / deviation
      : Math.sqrt(energy) + Math.sqrt(meanSquareSlope) / (1 + deviation),
  };
}

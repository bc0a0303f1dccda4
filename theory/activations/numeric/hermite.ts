import { sum } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { gaussLegendre, normalDensity, normalLattice, normalPanels, type Rule } from "../../../lib/quadrature.js";
import { project, ROOTS } from "./series.js";
import { type Break, type Shape, spanOf } from "./shape.js";

/** The relative rounding error of a sum of squares over the nodes. */
const ROUNDING = 1e-13;

// z is a standard normal variable.

const LEGENDRE = gaussLegendre(16);
/** The weight of a Hermite coefficient falls only as exp(−z²/4). */
const SPAN = 12;
/** A kink further out than this many deviations is never reached. */
const KINK_SPAN = 9;
const NO_KINKS = { kinks: [], kinked: new Float64Array(0), kinkedTail: 0 };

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

const latticeStep = (terms: number): number => Math.PI / (ROOTS[terms] + 6);
const latticeOf = cached(16, (terms: number) => normalLattice(SPAN, latticeStep(terms)));

/** A rule that resolves g(σz) times the first `terms` polynomials: a lattice, unless one of `breaks` is within reach. */
function ruleFor(shape: Shape, breaks: readonly Break[], deviation: number, terms: number): Rule {
  const span = spanOf(shape, deviation, SPAN, 2);
  const analytic = span === SPAN && breaks.every(({ at }) => Math.abs(at) > span * deviation);
  if (analytic && deviation * latticeStep(terms) <= shape.finest / 2) return latticeOf(terms);
  return normalPanels(
    LEGENDRE,
    span,
    14 / (ROOTS[terms] + 3),
    shape.edges.map((edge) => edge / deviation),
  );
}

type Means = Pick<Expansion, "mean" | "slope" | "meanSquareSlope">;

function meansOf(shape: Shape, deviation: number): Means {
  const { nodes, weights } = ruleFor(shape, shape.breaks, deviation, 16);
  let [mean, slope, meanSquareSlope] = [0, 0, 0];
  for (let j = 0; j < nodes.length; j++) {
    const first = shape.slope(deviation * nodes[j]);
    mean += weights[j] * shape.value(deviation * nodes[j]);
    slope += weights[j] * first;
    meanSquareSlope += weights[j] * first * first;
  }
  return { mean, slope, meanSquareSlope };
}

function curvedSeries(
  shape: Shape,
  deviation: number,
  counted: number,
  spare: number,
): Pick<Expansion, "curved" | "curvedTail"> {
  const terms = counted + spare;
  if (shape.finest === Number.POSITIVE_INFINITY) return { curved: new Float64Array(terms), curvedTail: 0 };
  const rule = ruleFor(
    shape,
    shape.breaks.filter(({ deep }) => deep),
    deviation,
    terms,
  );
  const { nodes, weights } = rule;
  // ⟨g'' h_n⟩ = √(n + 1) ⟨g' h_{n+1}⟩/σ. The fit of g' is the more accurate, unless σ is small.
  const shift = deviation > shape.finest / 16 ? 1 : 0;
  const values = new Float64Array(nodes.length);
  let energy = 0;
  for (let j = 0; j < nodes.length; j++) {
    const x = deviation * nodes[j];
    let sample = shift ? shape.slope(x) : shape.bend(x);
    if (shift) for (const { at, jump } of shape.kinks) if (x >= at) sample -= jump;
    values[j] = weights[j] * sample;
    energy += values[j] * sample;
  }
  const sums = project(nodes, values, terms + shift);
  // Parseval's identity shows what the terms have missed, down to rounding; below that, the last terms do.
  let [missed, last] = [energy * (1 - ROUNDING), 0];
  for (let n = 0; n < sums.length - spare; n++) missed -= sums[n] ** 2;
  for (let n = sums.length - spare - 8; n < sums.length - spare; n++) last += sums[n] ** 2;
  const curved = sums.subarray(shift);
  if (shift) for (let n = 0; n < terms; n++) curved[n] *= ROOTS[n + 1] / deviation;
  return { curved, curvedTail: Math.sqrt(Math.max(missed, last)) * (shift ? ROOTS[counted] / deviation : 1) };
}

/** The part of an expansion that comes from the kinks of x ↦ g(x + mean). */
export function kinksOf(
  shape: Shape,
  mean: number,
  deviation: number,
  terms: number,
): Pick<Expansion, "kinks" | "kinked" | "kinkedTail"> {
  if (!shape.kinks.length) return NO_KINKS;
  const kinks = shape.kinks
    .map(({ at, jump }) => ({ at: (at - mean) / deviation, jump }))
    .filter(({ at }) => Math.abs(at) < KINK_SPAN);
  if (!kinks.length) return NO_KINKS;
  const spikes = kinks.map(({ at, jump }) => (jump * normalDensity(at)) / deviation);
  const places = kinks.map(({ at }) => at);
  const kinkedTail = sum(kinks.map(({ at, jump }) => Math.abs(jump) * Math.exp((-at * at) / 4))) / deviation;
  return { kinks, kinked: project(places, spikes, terms), kinkedTail };
}

/** The expansion of g at a positive variance, by quadrature. Its series have `spare` more terms, which their tails count too. */
export function expand(shape: Shape, variance: number, terms: number, spare = 0): Expansion {
  const deviation = Math.sqrt(variance);
  const { mean, slope, meanSquareSlope } = meansOf(shape, deviation);
  const { curved, curvedTail } = curvedSeries(shape, deviation, terms, spare);
  const { kinks, kinked, kinkedTail } = kinksOf(shape, 0, deviation, terms + spare);
  const size = Math.sqrt(meanSquareSlope) / Math.max(deviation, Math.min(1, shape.finest)) + Math.abs(curved[0]);
  return { variance, deviation, mean, slope, meanSquareSlope, curved, curvedTail, kinks, kinked, kinkedTail, size };
}

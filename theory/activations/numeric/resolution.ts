import { cached } from "../../../lib/cache.js";
import { ComputationError } from "../../../lib/errors.js";
import { formatNumber } from "../../../lib/format.js";
import { expand, hermiteLattice, type Lattice } from "./hermite.js";
import { type Shape, spanOf } from "./shape.js";

/** How finely the η² term must sample an activation, for fields up to some variance. */
export interface Resolution {
  deviation: number;
  /** Terms of Mehler's series, beyond the means. */
  terms: number;
  /** The terms needed at a node of squared radius 0, 1, 2, …: fewer where the Gaussian weight is small. */
  termsAt: number[];
  /** The highest frequency in the curved part of g, per deviation. */
  band: number;
  /** The radius of the quadrature, in deviations. */
  span: number;
  /** The rule for averages over one field, given the other two. */
  lattice: Lattice;
}

const MAX_TERMS = 256;
/** Kinks of fields correlated beyond this are summed in closed form. */
export const PARALLEL = 0.75;

/** The share of ⟨g'²⟩ that may be left out: 1e-9 where few terms reach that, and never more than 2e-5. */
const allowed = (terms: number): number => Math.min(2e-5, 1e-9 * Math.max(1, terms / 24) ** 8);

/** The share of ⟨g'²⟩ that the curved part of g has beyond each number of terms. */
function tailsOf(shape: Shape, deviation: number): number[] {
  const { curved, kinked, slope, curvedTail } = expand(shape, deviation ** 2, 2 * MAX_TERMS);
  const share = (terms: Float64Array, n: number): number => (deviation * (terms[n] ?? 0)) ** 2 / (n + 1);
  const tails = [(deviation * curvedTail) ** 2 / curved.length];
  for (let n = curved.length - 1; n >= 0; n--) tails.push(tails[tails.length - 1] + share(curved, n));
  const total = kinked.reduce((sum, _, n) => sum + share(kinked, n), slope ** 2 + tails[tails.length - 1]);
  return [1, ...tails.reverse().map((tail) => (total > 0 ? tail / total : 0))];
}

function resolve(shapes: readonly Shape[], deviation: number): Resolution {
  const each = shapes.map((shape) => tailsOf(shape, deviation));
  const curved = each[0].map((_, n) => Math.max(...each.map((tails) => tails[n])));
  const kinked = shapes.some(({ kinks }) => kinks.length);
  const tails = curved.map((tail, n) => Math.max(tail, kinked ? 1e-4 * PARALLEL ** n : 0));
  const enough = (tail: number, n: number): boolean => n >= 2 && tail <= allowed(n);
  const terms = tails.findIndex(enough);
  if (terms < 0 || terms > MAX_TERMS) {
    throw new ComputationError(
      `The η² term cannot be held to 1e-4 for this activation at a squared norm of about ${formatNumber(deviation ** 2, 2)}. Use a smaller η or smaller norms, order: small-eta, or a simulation.`,
    );
  }
  const span = Math.max(...shapes.map((shape) => spanOf(shape, deviation, 6.4, 4)));
  // Where g grows so fast that the span is wider, far nodes matter as much as near ones.
  const relief = span > 7.5 ? 0 : 0.35;
  const termsAt = Array.from({ length: Math.ceil(span * span) + 1 }, (_, square) =>
    tails.findIndex((tail, n) => n >= 2 && tail <= tails[terms] * Math.exp(relief * Math.max(0, square - 2))),
  );
  const band = Math.sqrt(curved.findIndex(enough));
  const lattice = hermiteLattice(span + 1, (2 * Math.PI) / (band + Math.sqrt(terms) + 6), terms + 1);
  return { deviation, terms, termsAt, band, span, lattice };
}

/** The resolution for a variance. It changes in steps, none at 1, so that the rules stay fixed along a trajectory. */
export function resolutions(shapes: readonly Shape[]): (variance: number) => Resolution {
  const atLevel = cached(64, (level: number) => resolve(shapes, Math.sqrt(1.08 * 1.4 ** level)));
  return (variance) => atLevel(Math.ceil(Math.log(Math.max(variance, 1e-12) / 1.08) / Math.log(1.4)));
}

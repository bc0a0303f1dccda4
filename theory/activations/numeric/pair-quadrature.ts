import { sineOf } from "../../../lib/normal-tails.js";
import { normalDensity, normalLattice, normalPanels } from "../../../lib/quadrature.js";
import { type Expansion, LEGENDRE } from "./hermite.js";
import { type Shape, spanOf, tooWide } from "./shape.js";

/** Everything in `PairAverages` at one point. */
export interface Moments {
  covariance: number;
  J: number;
  H: number;
  curvature: number;
}

const SPAN = 8.5;
const PANEL = 3.5;
const MAX_NODES = 4000;
const LATTICE = normalLattice(SPAN, 0.65);
/** Cuts about a break of g, in units of the width over which it is smoothed. */
const GRADING = [-8, -3, 3, 8];

/** ⟨g⟩, ⟨g'⟩ and ⟨g''⟩ for a Gaussian argument. */
function smoothed(g: Shape, mean: number, spread: number): [number, number, number] {
  let [value, slope, bend] = [0, 0, 0];
  for (const { at, jump } of g.kinks) bend += (jump * normalDensity((at - mean) / spread)) / spread;
  if (spread < 1e-50) return [g.value(mean), g.slope(mean), g.bend(mean) + bend];
  const gentle = spread < g.finest / 3 && g.breaks.every(({ at }) => Math.abs(at - mean) > SPAN * spread);
  const cuts = gentle ? [] : g.edges.map((edge) => (edge - mean) / spread);
  const { nodes, weights } = gentle ? LATTICE : normalPanels(LEGENDRE, SPAN, PANEL, cuts);
  for (let j = 0; j < nodes.length; j++) {
    const y = mean + spread * nodes[j];
    value += weights[j] * g.value(y);
    slope += weights[j] * g.slope(y);
    bend += weights[j] * g.bend(y);
  }
  return [value, slope, bend];
}

function integrate(f: Shape, g: Shape, x: Expansion, y: Expansion, rho: number): Moments {
  const [along, across] = [rho * y.deviation, sineOf(rho) * y.deviation];
  const span = Math.max(spanOf(f, x.deviation, SPAN, 2), spanOf(g, y.deviation, SPAN, 2));
  const graded = g.breaks.flatMap(({ at }) => GRADING.map((distance) => at + distance * across));
  const cuts = [...f.edges.map((edge) => edge / x.deviation), ...[...g.edges, ...graded].map((edge) => edge / along)];
  const { nodes, weights } = normalPanels(LEGENDRE, span, PANEL, cuts);
  if (nodes.length > MAX_NODES) throw tooWide(Math.max(x.variance, y.variance));
  const out = { covariance: 0, J: 0, H: 0, curvature: 0 };
  nodes.forEach((z, j) => {
    const [value, slope, bend] = smoothed(g, along * z, across);
    const spike = weights[j] * f.bend(x.deviation * z);
    out.covariance += weights[j] * (f.value(x.deviation * z) - x.mean) * (value - y.mean);
    out.J += weights[j] * f.slope(x.deviation * z) * slope;
    out.H += spike * value;
    out.curvature += spike * bend;
  });
  for (const { at, jump } of x.kinks) {
    const [value, , bend] = smoothed(g, along * at, across);
    const spike = (jump * normalDensity(at)) / x.deviation;
    out.H += spike * value;
    out.curvature += spike * bend;
  }
  // With no spread the nodes miss the δ functions of g'', which the line x = y/ρ meets at points.
  for (const { at, jump } of across < 1e-50 ? y.kinks : []) {
    out.curvature += (jump * normalDensity(at) * f.bend(rho * at * x.deviation)) / y.deviation;
  }
  return out;
}

/** The averages by quadrature over x and over y given x, split wherever either function changes its piece. */
export function integratePair(f: Shape, g: Shape, x: Expansion, y: Expansion, c: number): Moments {
  const scale = Math.sqrt(x.variance * y.variance);
  const rho = c / scale;
  if (Math.abs(rho) < 1 - 1e-15) return integrate(f, g, x, y, rho);
  const end = integrate(f, g, x, y, Math.sign(rho));
  const excess = Math.abs(rho) - 1;
  if (excess < 1e-15 || (x.kinks.length && y.kinks.length)) {
    return { ...end, covariance: end.covariance + end.J * (c - Math.sign(rho) * scale) };
  }
  // Past ±1, a reflection through the end point continues the values and their slopes.
  const mirror = integrate(f, g, x, y, Math.sign(rho) * (1 - Math.min(excess, 0.05)));
  const reflect = (key: keyof Moments): number => 2 * end[key] - mirror[key];
  return { covariance: reflect("covariance"), J: reflect("J"), H: reflect("H"), curvature: end.curvature };
}

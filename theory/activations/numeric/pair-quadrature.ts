import { cached } from "../../../lib/cache.js";
import { sineOf } from "../../../lib/normal-tails.js";
import { gaussLegendre, normalDensity, normalLattice, normalPanels, type Rule } from "../../../lib/quadrature.js";
import type { Expansion } from "./hermite.js";
import { type Shape, spanOf, tooWide } from "./shape.js";
import { NO_SPREAD, smoother } from "./smoothing.js";

/** A correlation this far beyond ±1 is rounding. */
const ROUNDING = 1e-15;

/** Everything in `PairAverages` at one point. */
export interface Moments {
  covariance: number;
  J: number;
  H: number;
  L: number;
  curvature: number;
}

const SPAN = 8.5;
const BASE = gaussLegendre(12);
const PANEL = 2.2;
const MAX_NODES = 3000;
/** Cuts about a break of g, in units of the width over which it is smoothed. */
const GRADING = [-8.5, -4.5, -2, 2, 4.5, 8.5];
/** A cut may move by this share of the narrowest piece. */
const NEARBY = 0.2;
const WIDEST_STEP = 0.7;
const MOST_REFINED = 10;
const latticeAt = cached(MOST_REFINED + 1, (level: number) => normalLattice(SPAN, WIDEST_STEP * Math.SQRT1_2 ** level));

/** A trapezoid rule for an analytic function whose finest feature is `width` deviations wide, unless it would be long. */
function latticeFor(width: number): Rule | undefined {
  const level = Math.max(0, Math.ceil(2 * Math.log2(WIDEST_STEP / (0.35 * width))));
  return level <= MOST_REFINED ? latticeAt(level) : undefined;
}

function outerRule(f: Shape, g: Shape, x: Expansion, y: Expansion, along: number, across: number): Rule {
  const span = Math.max(spanOf(f, x.deviation, SPAN, 2), spanOf(g, y.deviation, SPAN, 2));
  const analytic = span === SPAN && !f.breaks.length && !g.breaks.length;
  const lattice = analytic ? latticeFor(Math.min(f.finest / x.deviation, g.finest / y.deviation)) : undefined;
  if (lattice) return lattice;
  // Once smoothed, g has no feature narrower than the spread.
  const graded = g.breaks.flatMap(({ at }) => GRADING.map((distance) => at + distance * across));
  const edges = g.edges.filter(
    (edge, i) => !(edge - g.edges[i - 1] < across / 4 && g.edges[i + 1] - edge < across / 4),
  );
  const own = f.edges.map((edge) => edge / x.deviation);
  // An edge that is no break only marks the scale of g, which one of f's nearby does as well.
  const isMarked = (edge: number): boolean =>
    g.breaks.every(({ at }) => at !== edge) && own.some((z) => Math.abs(z * along - edge) < NEARBY * g.finest);
  const cuts = [...own, ...[...edges.filter((edge) => !isMarked(edge)), ...graded].map((edge) => edge / along)];
  const rule = normalPanels(BASE, span, PANEL, cuts);
  if (rule.nodes.length > MAX_NODES) throw tooWide(Math.max(x.variance, y.variance));
  return rule;
}

/** The averages at a correlation within ±1, by quadrature over x and over y given x. */
function integrate(f: Shape, g: Shape, x: Expansion, y: Expansion, rho: number): Moments {
  const [along, across] = [rho * y.deviation, sineOf(rho) * y.deviation];
  const { nodes, weights } = outerRule(f, g, x, y, along, across);
  const [own, given] = [new Float64Array(3), new Float64Array(3)];
  const smooth = smoother(g, across, given);
  const out = { covariance: 0, J: 0, H: 0, L: 0, curvature: 0 };
  let stein = 0;
  nodes.forEach((z, j) => {
    smooth(along * z);
    f.curve.addJet(x.deviation * z, weights[j], own.fill(0));
    out.covariance += (own[0] - weights[j] * x.mean) * (given[0] - y.mean);
    out.J += own[1] * given[1];
    out.H += own[2] * given[0];
    out.L += own[1] * given[0];
    stein += own[1] * (z * given[0] - along * given[1]);
    // With no spread, a node may fall on a δ function of g''. Those are added below.
    out.curvature += own[2] * (across < NO_SPREAD ? g.bend(along * z) : given[2]);
  });
  for (const { at, jump } of x.kinks) {
    smooth(along * at);
    const spike = (jump * normalDensity(at)) / x.deviation;
    out.H += spike * given[0];
    out.curvature += spike * given[2];
  }
  for (const { at, jump } of across < NO_SPREAD ? y.kinks : []) {
    out.curvature += (jump * normalDensity(at) * f.bend(rho * at * x.deviation)) / y.deviation;
  }
  // Stein's lemma gives H without f'', whose fit is less accurate, but it divides by the deviation.
  if (x.deviation > f.finest / 16) out.H = stein / x.deviation;
  return out;
}

/** The averages as far beyond the `end` of their domain as `mirror` is inside it, which continues their slopes. */
export function reflect(end: Moments, mirror: Moments): Moments {
  const beyond = (key: keyof Moments): number => 2 * end[key] - mirror[key];
  return { covariance: beyond("covariance"), J: beyond("J"), H: beyond("H"), L: beyond("L"), curvature: end.curvature };
}

/** The averages by quadrature, at any covariance. */
export function integratePair(f: Shape, g: Shape, x: Expansion, y: Expansion, c: number): Moments {
  const scale = Math.sqrt(x.variance * y.variance);
  const rho = c / scale;
  if (Math.abs(rho) < 1) return integrate(f, g, x, y, rho);
  const end = integrate(f, g, x, y, Math.sign(rho));
  const excess = Math.abs(rho) - 1;
  if (excess < ROUNDING || (x.kinks.length && y.kinks.length)) {
    return { ...end, covariance: end.covariance + end.J * (c - Math.sign(rho) * scale) };
  }
  return reflect(end, integrate(f, g, x, y, Math.sign(rho) * (1 - Math.min(excess, 0.05))));
}

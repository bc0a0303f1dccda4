// One hidden unit, whose field is a + √v z with a standard normal z.

import { cached } from "../../../lib/cache.js";
import { gaussLegendre, normalDensity, normalLattice, type Rule } from "../../../lib/quadrature.js";
import type { Traits } from "../../activations/activation.js";

/** What the quadrature needs to know of an activation. */
export interface Shape {
  g(x: number): number;
  /** Where g or its slope jumps. */
  cuts: readonly number[];
  hasJumps: boolean;
  /** max |g''| / max |g'| between the cuts: the inverse width of its narrowest bend. */
  sharpness: number;
  parity: Traits["parity"];
  /** k(c) = ⟨g(x) g(y)⟩ − ⟨g⟩² at unit variances and correlation c, and its derivatives. */
  k(c: number): number;
  kSlope(c: number): number;
  kCurvature(c: number): number;
  /** k(1) − k'(0): the variance that is not linear in x. */
  nonlinear: number;
  hasLinearPart: boolean;
  isLinear: boolean;
  /** As for x² or x + x². Rotating the students among the teachers then costs nothing. */
  isQuadratic: boolean;
}

const legendre = cached(1024, gaussLegendre);
const lattice = cached(64, (span: number) => cached(256, (step: number) => normalLattice(span, step)));
/** Gauss–Legendre needs a node for each 4/frequency, and a few more. */
const SPARE_NODES = 5;

/** The rule for z within ±`span`, for an integrand with no frequency above `frequency` between the activation's cuts. */
export function unitRule({ cuts }: Shape, a: number, spread: number, span: number, frequency: number): Rule {
  const inside = cuts.map((cut) => (cut - a) / spread).filter((z) => Math.abs(z) < span);
  if (!inside.length) return lattice(span)((2 * Math.PI) / frequency);
  const edges = [-span, ...inside, span];
  const rule: Rule = { nodes: [], weights: [] };
  for (let e = 1; e < edges.length; e++) {
    const half = (edges[e] - edges[e - 1]) / 2;
    const { nodes, weights } = legendre(Math.ceil((half * frequency) / 2) + SPARE_NODES);
    for (let j = 0; j < nodes.length; j++) {
      const z = edges[e - 1] + half * (1 + nodes[j]);
      rule.nodes.push(z);
      rule.weights.push(half * weights[j] * normalDensity(z));
    }
  }
  return rule;
}

/** How g(a + √v z) varies with z. */
export interface Profile {
  /** ⟨z g⟩, and the variance that this line leaves. */
  slope: number;
  nonlinear: number;
  /** The farthest that g strays from the line. */
  extreme: number;
  /** The least and the largest ∂g/∂z. */
  slopes: [number, number];
}

/** A profile only sizes the grids, so steps this long will do. Slopes beyond 3.5 deviations carry too little weight. */
const PROBE = { step: 0.4, slopesWithin: 3.5 };

export function profileOf({ g, sharpness, cuts, hasJumps }: Shape, a: number, spread: number, span: number): Profile {
  const step = PROBE.step / Math.ceil(sharpness * spread + Number.MIN_VALUE);
  const { nodes, weights } = lattice(span)(step);
  const centre = g(a);
  const values = nodes.map((z) => g(a + spread * z) - centre);
  let [mean, slope, nonlinear, extreme] = [0, 0, 0, 0];
  for (let j = 0; j < nodes.length; j++) {
    mean += weights[j] * values[j];
    slope += weights[j] * values[j] * nodes[j];
  }
  const slopes: Profile["slopes"] = [slope, slope];
  for (let j = 0; j < nodes.length; j++) {
    const residual = values[j] - mean - slope * nodes[j];
    nonlinear += weights[j] * residual ** 2;
    extreme = Math.max(extreme, Math.abs(residual));
    if (Math.abs(nodes[j]) > PROBE.slopesWithin) continue;
    if (hasJumps && cuts.some((cut) => Math.abs(a + spread * (nodes[j] - step / 2) - cut) <= spread * step)) continue;
    const local = (values[j] - values[j - 1]) / step;
    slopes[0] = Math.min(slopes[0], local);
    slopes[1] = Math.max(slopes[1], local);
  }
  return { slope, nonlinear, extreme, slopes };
}

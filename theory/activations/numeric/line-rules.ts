// Rules for averages over one standard normal variable, which change smoothly with their steps and cuts.
import { clamp, highest } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { gaussLegendre, normalDensity, normalLattice, type Rule } from "../../../lib/quadrature.js";
import { smoothStep } from "./fade.js";
import type { Shape } from "./shape.js";

export interface Needs {
  /** The largest deviation of a field. */
  deviation: number;
  /** The radius of the quadrature. */
  span: number;
  /** The relative error that is aimed at. */
  accuracy: number;
  /** Whether a break is within reach, and whether g has a kink. */
  isBroken: boolean;
  isKinked: boolean;
  /** The highest frequency in the smooth rest, per deviation. */
  band: number;
}

export interface Fineness extends Needs {
  /** The frequency, per deviation, that a rule must resolve beside the density. */
  frequency: number;
}

/** Takes a node and its weight. */
export type Visit = (z: number, weight: number) => void;

/** The frequency from which the density's own spectrum, times a polynomial of low degree, is below 1e-8. */
const DENSITY_BAND = 7;
/**
 * Gauss's rule takes `perRadian` nodes for each unit of a panel's width times the frequency, to which the density adds
 * `ownBand`, and `farShare` of those at the end of the span. These and the next are measured.
 */
const ORDER = { perRadian: 0.25, ownBand: 6.5, farShare: 0.3, most: 40 };
/** A narrow panel may hold a rounded break. It gets so many more `nodes` than two, and fewer below the `width`. */
const LAYER = { kink: { nodes: 3.2, width: 0.005 }, bend: { nodes: 1.5, width: 0.2 } };
/** Cuts this close differ only by rounding. */
const SAME_CUT = 1e-14;
/** Two orders are blended over this part of the way from one to the next. */
const BLEND = 0.25;
const legendre = cached(ORDER.most + 2, gaussLegendre);

/** The trapezoid rule for a function of `frequency`. Its last nodes lie beyond the span. */
export const latticeFor = (frequency: number, span: number): Rule =>
  normalLattice(span, (2 * Math.PI) / Math.hypot(DENSITY_BAND, frequency));

function visitGauss(order: number, from: number, width: number, share: number, visit: Visit): void {
  const { nodes, weights } = legendre(order);
  const half = width / 2;
  for (let j = 0; j < order; j++) {
    const z = from + half * (1 + nodes[j]);
    visit(z, share * half * weights[j] * normalDensity(z));
  }
}

/**
 * Gauss's rule on the panels between the rising `edges`, for a line that passes the origin at the distance `offset`.
 * A panel far out needs fewer digits, and so fewer nodes.
 */
export function visitPanels(
  edges: ArrayLike<number>,
  offset: number,
  frequency: number,
  { span, isKinked }: Needs,
  visit: Visit,
): void {
  const perUnit = ORDER.perRadian * Math.sqrt(ORDER.ownBand ** 2 + frequency ** 2);
  const layer = isKinked ? LAYER.kink : LAYER.bend;
  for (let e = 1; e < edges.length; e++) {
    const from = edges[e - 1];
    const width = edges[e] - from;
    if (!(width > SAME_CUT)) continue;
    const digits = Math.max(0, 1 - (clamp(0, from, from + width) ** 2 + offset * offset) / (span * span));
    const forLayer = layer.nodes * Math.min(1, Math.sqrt(width / layer.width));
    // A panel that holds both flanks of the density needs more for the second.
    const forFlank = Math.max(0, Math.min(-from, from + width));
    const wanted =
      1 + (1 + forLayer + forFlank) * digits + width * perUnit * (ORDER.farShare + (1 - ORDER.farShare) * digits);
    const parts = Math.ceil(wanted / ORDER.most);
    const order = Math.floor(wanted / parts);
    const share = smoothStep((wanted / parts - order - 1) / BLEND + 1);
    for (let part = 0; part < parts; part++) {
      const left = from + (width * part) / parts;
      visitGauss(order, left, width / parts, 1 - share, visit);
      if (share) visitGauss(order + 1, left, width / parts, share, visit);
    }
  }
}

/** The ends ±`reach`, and the `cuts` between them, in order. */
export function edgesOf(cuts: readonly number[], reach: number): number[] {
  const edges = [-reach, reach];
  for (const cut of cuts) {
    if (!(Math.abs(cut) < reach)) continue;
    let at = edges.length;
    for (; edges[at - 1] > cut; at--) edges[at] = edges[at - 1];
    edges[at] = cut;
  }
  return edges;
}

/** From `perBand` times the band, a frequency is raised by a `factor` until so many in a row leave this `margin` of the error. */
const SEARCH = { perBand: 1.5, factor: 1.08, inARow: 3, margin: 0.05, highest: 200 };

/** The least frequency at which the rules average (1 + z²) g'⁴, the roughest product in the η² term. */
function frequencyOf({ slope, breaks }: Shape, needs: Needs): number {
  const { deviation, span, accuracy, isBroken, band } = needs;
  const edges = edgesOf(
    breaks.map(({ at }) => at / deviation),
    span,
  );
  const averages = (frequency: number): number[] => {
    const fourth = (z: number): number => (1 + z * z) * slope(deviation * z) ** 4;
    if (isBroken) {
      let total = 0;
      visitPanels(edges, 0, frequency, needs, (z, weight) => {
        total += weight * fourth(z);
      });
      return [total];
    }
    // A lattice's error is a wave in its offset, so two offsets a quarter of a step apart show its size.
    const { nodes } = latticeFor(frequency, span + 1);
    const step = nodes[1] - nodes[0];
    return [0, step / 4].map((offset) =>
      nodes.reduce((total, z) => total + step * normalDensity(z + offset) * fourth(z + offset), 0),
    );
  };
  const [exact] = averages(8 * (band + DENSITY_BAND));
  const passed: number[] = [];
  const least = Math.max(1, SEARCH.perBand * band);
  for (let frequency = least; passed.length < SEARCH.inARow && frequency < SEARCH.highest; frequency *= SEARCH.factor) {
    const error = Math.hypot(...averages(frequency).map((average) => average - exact));
    if (error <= SEARCH.margin * accuracy * exact) passed.push(frequency);
    else passed.length = 0;
  }
  return passed[0] ?? SEARCH.highest;
}

export function finenessOf(units: readonly Shape[], needs: Needs): Fineness {
  return { ...needs, frequency: highest(units.map((unit) => frequencyOf(unit, needs))) };
}

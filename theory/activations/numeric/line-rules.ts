// Rules for averages over one standard normal variable, which change smoothly with their steps and cuts.
import { clamp, highest, sum, tabulate } from "../../../lib/arrays.js";
import { cached } from "../../../lib/cache.js";
import { gaussLegendre, normalDensity } from "../../../lib/quadrature.js";
import { smoothStep } from "./fade.js";
import { Nodes } from "./nodes.js";
import type { Shape } from "./shape.js";

export interface Needs {
  /** The largest deviation of a field. */
  deviation: number;
  /** The radius of the quadrature. */
  span: number;
  /** The relative error that is aimed at, and its digits as a share of the usual ones. */
  accuracy: number;
  digits: number;
  /** Whether a break is within reach, and whether g has a kink. */
  isBroken: boolean;
  isKinked: boolean;
  /** The highest frequency in the smooth rest, per deviation. */
  band: number;
}

export interface Fineness extends Needs {
  /** The frequency, per deviation, that a rule must resolve beside the density. */
  frequency: number;
  /** The κ by which a fine lattice may be stretched, to z = s + κ s³. */
  stretch: number;
}

/** From `band` on, the density's spectrum times a low polynomial is below 1e-8. A function's frequency adds to that in a `power`. */
const DENSITY = { band: 7, power: 1.7 };
/**
 * Gauss's rule takes `perRadian` nodes for each unit of a panel's width times the frequency, to which the density adds
 * `ownBand` times the squared span, and `farShare` of those at the end of the span. These and the next are measured.
 */
const ORDER = { perRadian: 0.25, ownBand: 0.156, farShare: 0.3, most: 40 };
/** A narrow panel may hold a rounded break. It gets so many more `nodes` than two, and below the `width` fewer, down to the `least` share. */
const LAYER = { kink: { nodes: 3.2, width: 0.005, least: 0.65 }, bend: { nodes: 1.5, width: 0.2, least: 0 } };
/** Cuts this close differ only by rounding. */
const SAME_CUT = 1e-14;
/** Two orders are blended over this part of the way from one to the next. */
const BLEND = 0.08;
const legendre = cached(ORDER.most + 2, gaussLegendre);

/** The line through the origin, on its own. */
export const AXIS = { v: 0, weight: 1 };

/** The step of the trapezoid rule for a function of `frequency`. */
export const latticeStep = (frequency: number): number =>
  (2 * Math.PI) / (DENSITY.band ** DENSITY.power + frequency ** DENSITY.power) ** (1 / DENSITY.power);

/** The κ of a lattice. One that barely resolves the density cannot be stretched. */
export const stretchAt = (frequency: number, stretch: number): number =>
  (stretch * frequency ** 2) / (frequency ** 2 + DENSITY.band ** 2);

function addGauss(out: Nodes, order: number, from: number, width: number, v: number, weight: number): void {
  const { nodes, weights } = legendre(order);
  const half = width / 2;
  for (let j = 0; j < order; j++) out.add(from + half * (1 + nodes[j]), v, weight * half * weights[j]);
}

/**
 * Adds Gauss's rule on the panels between the rising `edges`, along u at the height `v`. Its weights are lengths times
 * `weight`, without the density. A panel far out needs fewer digits, and so fewer nodes.
 */
export function addPanels(
  out: Nodes,
  edges: ArrayLike<number>,
  { v, weight }: { v: number; weight: number },
  frequency: number,
  { span, isKinked, digits: atCentre }: Needs,
): Nodes {
  const perUnit = ORDER.perRadian * Math.sqrt((ORDER.ownBand * span ** 2) ** 2 + frequency ** 2);
  const layer = isKinked ? LAYER.kink : LAYER.bend;
  for (let e = 1; e < edges.length; e++) {
    const from = edges[e - 1];
    const width = edges[e] - from;
    if (!(width > SAME_CUT)) continue;
    const digits = Math.max(0, 1 - (clamp(0, from, from + width) ** 2 + v * v) / (span * span));
    const forLayer = layer.nodes * clamp(Math.sqrt(width / layer.width), layer.least, 1);
    // A panel that holds both flanks of the density needs more for the second.
    const forFlank = Math.max(0, Math.min(-from, from + width));
    const wanted =
      1 +
      (1 + forLayer + forFlank) * digits * atCentre +
      width * perUnit * (ORDER.farShare + (1 - ORDER.farShare) * digits);
    const parts = Math.ceil(wanted / ORDER.most);
    const order = Math.floor(wanted / parts);
    const share = smoothStep((wanted / parts - order - 1) / BLEND + 1);
    for (let part = 0; part < parts; part++) {
      const left = from + (width * part) / parts;
      addGauss(out, order, left, width / parts, v, (1 - share) * weight);
      if (share) addGauss(out, order + 1, left, width / parts, v, share * weight);
    }
  }
  return out;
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
const SEARCH = { perBand: 1.2, factor: 1.08, inARow: 3, margin: { smooth: 0.05, broken: 0.4 }, highest: 200, ample: 8 };

/** Where g bends only near the origin, as most do, far nodes may lie further apart. These stretches are tried in turn. */
const STRETCHES = [0.035, 0.015];
/** A stretch is taken if it raises the frequency by no more than this factor. */
const STRETCH_COST = 1.1;

/** ⟨(1 + z²) g'⁴⟩, the roughest product in the η² term, by one or two rules of a frequency. */
function trialAverages({ slope, breaks }: Shape, needs: Needs, frequency: number, stretch: number): number[] {
  const { deviation, span, isBroken } = needs;
  const fourth = (z: number): number => (1 + z * z) * slope(deviation * z) ** 4;
  if (isBroken) {
    const cuts = breaks.map(({ at }) => at / deviation);
    const { count, u, weights } = addPanels(new Nodes(), edgesOf(cuts, span), AXIS, frequency, needs);
    return [sum(tabulate(count, (j) => weights[j] * normalDensity(u[j]) * fourth(u[j])))];
  }
  const [step, kappa] = [latticeStep(frequency), stretchAt(frequency, stretch)];
  const last = Math.ceil((span + 1) / step);
  // A lattice's error is a wave in its offset, so two offsets a quarter of a step apart show its size.
  return [0, 1 / 4].map((offset) => {
    let total = 0;
    for (let j = -last; j <= last; j++) {
      const s = (j + offset) * step;
      const z = s * (1 + kappa * s * s);
      if (Math.abs(z) < span + 1) total += step * (1 + 3 * kappa * s * s) * normalDensity(z) * fourth(z);
    }
    return total;
  });
}

/** The least frequency, from `least` on, at which the rules reach the accuracy. */
function frequencyOf(unit: Shape, needs: Needs, least: number, stretch: number): number {
  const [exact] = trialAverages(unit, needs, SEARCH.ample * (needs.band + DENSITY.band), 0);
  const passed: number[] = [];
  for (let frequency = least; passed.length < SEARCH.inARow && frequency < SEARCH.highest; frequency *= SEARCH.factor) {
    const error = Math.hypot(...trialAverages(unit, needs, frequency, stretch).map((average) => average - exact));
    if (error <= SEARCH.margin[needs.isBroken ? "broken" : "smooth"] * needs.accuracy * exact) passed.push(frequency);
    else passed.length = 0;
  }
  return passed[0] ?? SEARCH.highest;
}

export function finenessOf(units: readonly Shape[], needs: Needs): Fineness {
  const needed = (least: number, stretch: number): number =>
    highest(units.map((unit) => frequencyOf(unit, needs, least, stretch)));
  const plain = needed(Math.max(1, SEARCH.perBand * needs.band), 0);
  for (const stretch of needs.isBroken ? [] : STRETCHES) {
    const frequency = needed(plain, stretch);
    if (frequency <= STRETCH_COST * plain) return { ...needs, frequency, stretch };
  }
  return { ...needs, frequency: plain, stretch: 0 };
}

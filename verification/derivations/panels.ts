// Adaptive quadrature on panels, with an estimate of the error.
import { tabulate } from "../../lib/arrays.js";
import { gaussLegendre } from "../../lib/quadrature.js";
import type { Estimate } from "./landmarks.js";

/** `mass` is the integral of the absolute value. */
export interface Integral extends Estimate {
  mass: number;
}

/** The function, whose result may be overwritten by the next call. */
export type Integrand = (z: number) => Estimate;

/** The step in t is halved from 1/2 to 1/2^LEVELS. A panel that needs more is split. */
const LEVELS = 6;
const PER_UNIT = 2 ** LEVELS;
const MAX_SPLITS = 24;

/** For t from 0 to 6, s = exp(−π sinh t) falls from 1 to 10⁻²⁷⁵. The rate is −d ln s/dt. */
const NODES = tabulate(6 * PER_UNIT + 1, (i) => ({
  s: Math.exp(-Math.PI * Math.sinh(i / PER_UNIT)),
  rate: Math.PI * Math.cosh(i / PER_UNIT),
}));
/** By t = 2.5 the nodes are within 10⁻⁸ of the end. Before that, small terms do not show that the rest are small. */
const FIRST_STOP = 2.5 * PER_UNIT;

interface Panel extends Integral {
  from: number;
  to: number;
  /** The part of the error that finer steps can reduce. */
  change: number;
  /** Takes finer steps, unless it is time to split the panel instead. */
  refine(): boolean;
}

/**
 * The double-exponential rule, for a panel with at most one infinite end. Its nodes crowd towards the ends on every
 * scale, so that a narrow peak or an integrable singularity costs little once a panel ends there.
 */
class TanhSinh implements Panel {
  value = 0;
  error = Number.POSITIVE_INFINITY;
  mass = 0;
  private level = 0;
  change = Number.POSITIVE_INFINITY;
  private rounding = 0;
  /** Towards each end: the node at which the terms stop, and an estimate of those left out. */
  private readonly stops = [NODES.length, NODES.length];
  private readonly tails = [0, 0];
  /** The power of the distance with which those terms fall off. */
  private readonly powers = [1, 1];

  constructor(
    private readonly f: Integrand,
    readonly from: number,
    readonly to: number,
  ) {
    this.refine();
    this.refine();
  }

  /** Adds the nodes of the next level on one side of the middle. */
  private walk(side: number, stride: number): void {
    const { from, to } = this;
    const [width, step] = [to - from, stride / PER_UNIT];
    const [end, other, inward] = side === 0 ? [from, to, 1] : [to, from, -1];
    const isFirst = this.level === 1;
    let last = 0;
    for (let i = isFirst ? side * stride : stride; i < this.stops[side]; i += isFirst ? stride : 2 * stride) {
      const { s, rate } = NODES[i];
      const isBounded = width < Number.POSITIVE_INFINITY;
      const distance = isBounded ? (width * s) / (1 + s) : Number.isFinite(end) ? s : 1 / s;
      const weight = isBounded ? (distance * rate) / (1 + s) : distance * rate;
      const z = Number.isFinite(end) ? end + inward * distance : other - inward * distance;
      const { value, error } = z === end || z === other ? { value: Number.NaN, error: 0 } : this.f(z);
      const size = Math.abs(value) * weight;
      if (!(size + error < Number.POSITIVE_INFINITY)) {
        // Rounding may put a node on the end itself. Further in, the function really has no value.
        if (i < FIRST_STOP) this.value = Number.NaN;
        this.stops[side] = i;
        return;
      }
      this.value += step * weight * value;
      this.mass += step * size;
      this.rounding += step * weight * error;
      if (isFirst && i > stride) {
        const power = Math.log((this.tails[side] * rate) / size) / Math.log(NODES[i - stride].s / s);
        this.powers[side] = power < 1 ? Math.max(power, 1e-6) : 1;
      }
      if (isFirst || i + stride >= this.stops[side]) this.tails[side] = size / rate;
      if (isFirst && i >= FIRST_STOP && size <= 1e-17 * this.mass && size <= last) this.stops[side] = i;
      last = size;
    }
  }

  refine(): boolean {
    if (this.level === LEVELS) return false;
    const before = this.value;
    this.level++;
    this.value /= 2;
    this.mass /= 2;
    this.rounding /= 2;
    for (const side of [0, 1]) this.walk(side, PER_UNIT >> this.level);
    this.change = Math.abs(this.value - before);
    const tails = this.tails[0] / this.powers[0] + this.tails[1] / this.powers[1];
    this.error = this.change + this.rounding + 2 * tails + 1e-15 * this.mass;
    return true;
  }
}

const [COARSE, FINE] = [gaussLegendre(18), gaussLegendre(24)];

/** Two Gauss–Legendre rules on a bounded panel. They need a third of the nodes, if `f` is smooth up to the ends. */
function gaussPanel(f: Integrand, from: number, to: number): Panel {
  const half = (to - from) / 2;
  const [coarse, fine] = [COARSE, FINE].map(({ nodes, weights }) => {
    const total = { value: 0, error: 0, mass: 0 };
    for (let j = 0; j < nodes.length; j++) {
      const { value, error } = f(from + half * (1 + nodes[j]));
      total.value += half * weights[j] * value;
      total.mass += half * weights[j] * Math.abs(value);
      total.error += half * weights[j] * error;
    }
    return total;
  });
  const change = Math.abs(fine.value - coarse.value);
  return { from, to, value: fine.value, mass: fine.mass, change, error: change + fine.error, refine: () => false };
}

/** Refines the worst panel until each is good to `tolerance` times the mass, or to what rounding and the tails allow. */
function adapt(panels: Panel[], panelOf: (from: number, to: number) => Panel, tolerance: number): Integral {
  const total = (key: keyof Integral): number => panels.reduce((sum, panel) => sum + panel[key], 0);
  const unsettled = (): Panel[] => {
    const allowed = tolerance * total("mass");
    return panels.filter(({ change, error }) => change > Math.max(allowed, error / 2));
  };
  for (let splits = 0; splits < MAX_SPLITS && !Number.isNaN(total("value")); ) {
    const open = unsettled();
    if (open.length === 0) break;
    const worst = open.reduce((a, b) => (b.change > a.change ? b : a));
    if (worst.refine()) continue;
    const { from, to } = worst;
    const outward = Number.isFinite(to) ? to - 1 - 3 * Math.abs(to) : from + 1 + 3 * Math.abs(from);
    const middle = Number.isFinite(to - from) ? (from + to) / 2 : outward;
    panels.splice(panels.indexOf(worst), 1, panelOf(from, middle), panelOf(middle, to));
    splits++;
  }
  // On a panel that has not settled, two rules may be close by chance, so nothing of it is trusted.
  const doubtful = unsettled().reduce((sum, { mass }) => sum + 2 * mass, 0);
  return { value: total("value"), error: total("error") + doubtful, mass: total("mass") };
}

/**
 * ∫ f over the panels between rising `edges`. The error is the change made by the last halving of the step, plus
 * rounding and the tails. The value is NaN if f has no value somewhere.
 */
export function integrate(f: Integrand, edges: readonly number[], tolerance: number): Integral {
  const panelOf = (from: number, to: number): Panel => new TanhSinh(f, from, to);
  return adapt(
    edges.slice(1).map((to, i) => panelOf(edges[i], to)),
    panelOf,
    tolerance,
  );
}

/**
 * Whether `f` dies out like a Gaussian beyond `start`, for as far as it has values. An outer integral may then end
 * there, although an inner one underflows further out.
 */
export function diesOut(f: Integrand, start: number, side: number, negligible: number): boolean {
  const logarithms = tabulate(8, (i) => Math.log(Math.abs(f(start + (side * i) / 2).value))).filter(Number.isFinite);
  const drops = logarithms.slice(1).map((next, i) => logarithms[i] - next);
  return (
    drops.length > 2 && logarithms[0] < Math.log(negligible) && drops.every((drop, i) => drop > (drops[i - 1] ?? 1))
  );
}

/** As `integrate`, with fewer nodes. An infinite panel is left out if f is negligible at its start and further out. */
export function integrateSmooth(f: Integrand, edges: readonly number[], tolerance: number): Integral {
  const panelOf = (from: number, to: number): Panel =>
    Number.isFinite(to - from) ? gaussPanel(f, from, to) : new TanhSinh(f, from, to);
  const ranges = edges.slice(1).map((to, i) => [edges[i], to]);
  const panels = ranges.filter(([from, to]) => Number.isFinite(to - from)).map(([from, to]) => panelOf(from, to));
  const negligible = 1e-3 * tolerance * panels.reduce((sum, { mass }) => sum + mass, 0);
  for (const [from, to] of ranges.filter(([from, to]) => !Number.isFinite(to - from))) {
    const [start, side] = Number.isFinite(from) ? [from, 1] : [to, -1];
    const isSmall = (step: number): boolean =>
      Math.abs(f(start + side * step).value) * (1 + Math.abs(start)) <= negligible;
    if (![0.01, 1, 8].every(isSmall)) panels.push(panelOf(from, to));
  }
  return adapt(panels, panelOf, tolerance);
}

/** Whether distance × |f| fails to fall towards `end`, coming from `inner`: the mark of 1/z, and of all that is worse. */
export function divergesAt(f: Integrand, end: number, inner: number): boolean {
  const side = Math.sign(inner - end);
  const scale = Math.min(Math.abs(end), Math.abs(inner - end));
  const isSharp = end === 0 || !Number.isFinite(end);
  const distances = end === 0 ? [1e-60, 1e-120] : isSharp ? [1e30, 1e60] : [1e-7 * scale, 1e-10 * scale];
  const [near, nearer] = distances.map((distance) => {
    const { value, error } = f(Number.isFinite(end) ? end + side * distance : -side * distance);
    return Math.abs(value) < 10 * error ? 0 : distance * Math.abs(value);
  });
  // Beside an end other than 0, the distance itself is only good to a few digits.
  if (!isSharp && near === Number.POSITIVE_INFINITY) return false;
  return near > 0 && nearer >= (isSharp ? 1 - 1e-12 : 0.999) * near;
}

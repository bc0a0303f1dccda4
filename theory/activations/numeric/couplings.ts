// The products W_ab Σ_l ρ^l c_l(a) c_l(b) of each field a with the fields b ≤ a.
import { clamp } from "../../../lib/arrays.js";
import type { Fields } from "../activation.js";
import type { Conditional } from "./conditional.js";
import { FADED, fade, smoothStep } from "./fade.js";
import type { Plane } from "./plane.js";
import { type Program, RAMP_ORDER } from "./program.js";

/** Ramps of fields correlated beyond `from` are multiplied in closed form, and wholly so beyond `to`. */
const PARALLEL = { from: 0.72, to: 0.8 };

/** The share of the product of two fields' ramps that is taken in closed form. `weight` is in tolerances. */
function closedShare(a: Conditional, b: Conditional, weight: number, rho: number): number {
  if (Math.abs(rho) <= PARALLEL.from) return 0;
  // The terms beyond the ramps' polynomials add up to a few times the first of them.
  const l = RAMP_ORDER + 1;
  const size = l * Math.abs(weight) * a.rampBound(l) * b.rampBound(l);
  return fade(size) * smoothStep((Math.abs(rho) - PARALLEL.from) / (PARALLEL.to - PARALLEL.from));
}

/** It falls to 0 at ±1, where ramps either have their closed form or are too small to need it. */
const openPart = (rho: number): number =>
  Math.min(Math.abs(rho), (PARALLEL.to * (1 - Math.abs(rho))) / (1 - PARALLEL.to));

export class Couplings {
  /** The strongest correlation at which ramps are multiplied by their series. */
  openCorrelation = 0;
  private fields: readonly Conditional[] = [];
  private tolerance = 0;
  /** How many products of each field go on. Those of the field a are listed from a times the number of fields. */
  private counts = new Int32Array(0);
  private others = new Int32Array(0);
  /** W ρ^l, ρ, and the share that is closed. */
  private weights = new Float64Array(0);
  private rhos = new Float64Array(0);
  private closed = new Float64Array(0);
  /** The linear term takes a correlation past ±1 as it is, which continues the sum smoothly. This is W times the excess. */
  private excess = new Float64Array(0);

  /** Begins the products of the `fields`, of which `tolerance` may be left out. */
  join({ size, weights }: Fields, plane: Plane, fields: readonly Conditional[], tolerance: number): void {
    if (this.counts.length < size) {
      [this.counts, this.others] = [new Int32Array(size), new Int32Array(size * size)];
      [this.weights, this.rhos, this.closed, this.excess] = [0, 1, 2, 3].map(() => new Float64Array(size * size));
    }
    this.fields = fields;
    this.tolerance = tolerance;
    this.openCorrelation = 0;
    for (let a = 0; a < size; a++) {
      const field = fields[a];
      let at = a * size;
      for (let b = 0; b <= a; b++) {
        const other = fields[b];
        const weight = (b < a ? 2 : 1) * weights[a * size + b];
        if (weight === 0) continue;
        const unbounded = b < a ? plane.residual(a, b) / (field.spread * other.spread) : field.ownCorrelation;
        const rho = clamp(unbounded, -1, 1);
        const haveRamps = field.ramps.length > 0 && other.ramps.length > 0;
        if (haveRamps) this.openCorrelation = Math.max(this.openCorrelation, openPart(rho));
        this.others[at] = b;
        this.weights[at] = weight;
        this.rhos[at] = rho;
        this.excess[at] = weight * (unbounded - rho);
        this.closed[at++] = haveRamps ? closedShare(field, other, weight / tolerance, rho) : 0;
      }
      this.counts[a] = at - a * size;
    }
  }

  addClosedForms(program: Program): void {
    const { fields, counts, others, weights, rhos, closed } = this;
    for (let a = 0; a < fields.length; a++) {
      for (let at = a * fields.length, end = at + counts[a]; at < end; at++) {
        if (!closed[at]) continue;
        for (const first of fields[a].ramps) {
          for (const second of fields[others[at]].ramps) {
            const [weight, gap] = [closed[at] * weights[at], second.at - first.at];
            if (others[at] !== a || rhos[at] < 1) program.addRampProduct(weight, rhos[at], first, second);
            else if (gap >= 0) program.addOwnProduct(gap ? 2 * weight : weight, gap, first.factors, second);
          }
        }
      }
    }
  }

  /** Adds the lth terms of the products of the field a, less what their closed forms hold. Drops those that have ended. */
  addTerms(program: Program, a: number, l: number, count: number, gap: number): void {
    const { fields, others, weights, rhos, closed, excess } = this;
    const field = fields[a];
    const start = a * fields.length;
    const end = start + this.counts[a];
    if (field.rampSize) {
      program.beginProduct(field.rampSlot);
      for (let at = start; at < end; at++) {
        const other = fields[others[at]];
        if (closed[at] && other.rampSize) program.term(-count * closed[at] * weights[at], other.rampSlot);
      }
      program.end();
    }
    // About l later terms are as large as the lth.
    const scale = ((l + 1) * field.size) / this.tolerance;
    const laterScale = ((l + 2) * field.ceiling) / this.tolerance;
    let left = start;
    program.beginProduct(field.slot);
    for (let at = start; at < end; at++) {
      const other = fields[others[at]];
      const weight = l === 1 ? weights[at] + excess[at] : weights[at];
      const size = Math.abs(weight) * other.size * scale;
      const kept = size > 0 ? closed[at] + (1 - closed[at]) * fade(size) : 0;
      if (kept > 0) program.term(count * kept * weight, other.slot);
      let next = weights[at] * rhos[at];
      for (let step = 1; step < gap; step++) next *= rhos[at];
      if (!other.goesOn || !(l === 0 || closed[at] > 0 || Math.abs(next) * other.ceiling * laterScale > FADED))
        continue;
      others[left] = others[at];
      rhos[left] = rhos[at];
      closed[left] = closed[at];
      excess[left] = excess[at];
      weights[left++] = next;
    }
    this.counts[a] = left - start;
    program.end();
  }
}

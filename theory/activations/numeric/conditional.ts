import { type Ramp, rampSeries } from "./ramps.js";
import type { Resolution, Split } from "./resolution.js";
import { ROOTS, type Workspace } from "./series.js";

/** A series ends with a term this small beside its first. */
const NEGLIGIBLE = 1e-11;
/** The least spread, in deviations. A smaller one is the square root of a rounding error. */
const LEAST_SPREAD = 1e-7;

/** A break further than this many spreads from the mean is not felt. */
export const BREAK_SPAN = 7;

/** A field given x_i and x_k. */
export interface Given {
  split: Split;
  bias: number;
  /** The variance of its residual, which an error in Σ can make negative. */
  variance: number;
  /** The deviation of its conditional mean. */
  extent: number;
  /** Whether it has no residual at all. */
  known: boolean;
  /** Whether it will be moved so often that a table pays. */
  tabled: boolean;
}

/** The spacing of a table over the mean. It varies smoothly with the spread, so that equal fields cancel. */
function tableStep(spread: number, { band, deviation }: Resolution): number {
  return (0.65 * Math.hypot(deviation, spread)) / (band + 1);
}

const halfRows = (extent: number, step: number, { span }: Resolution): number => Math.ceil((extent * span) / step) + 5;
const rowLength = (terms: number): number => 4 * Math.ceil(terms / 4);

/** The most numbers that a `Conditional` takes from its workspace. */
export function roomFor({ extent }: Given, resolution: Resolution): number {
  return (2 * halfRows(extent, tableStep(0, resolution), resolution) + 2) * rowLength(resolution.terms);
}

/** Terms fall at least as (band · s/σ)^l/√l!. They are counted in twos, as the kernel takes them. */
function termsAtSpread(spread: number, { terms, band, deviation }: Resolution): number {
  let count = 1;
  for (let size = 1; count < terms && (count < 4 || size > NEGLIGIBLE); count++)
    size *= (band * spread) / deviation / ROOTS[count];
  return count + (count & 1);
}

/** The Hermite coefficients c_l = ⟨g(m + s z) h_l(z)⟩ of one field, as its conditional mean m moves. */
export class Conditional {
  /** s, which is never zero. */
  readonly spread: number;
  /** The number of coefficients that can matter. */
  readonly terms: number;
  /** The coefficients at the latest mean. */
  readonly total: Float64Array;
  /** The ramp of each break as a function of z at that mean, with its coefficients. */
  readonly ramps: (Ramp & { at: number; series: Float64Array })[];
  private readonly address: number;
  private readonly restTerms: number;
  private readonly shortfall: number;
  private readonly rowsPerUnit: number;
  /** The address of the table's row for m = 0, or 0 if there is no table. */
  private readonly origin: number = 0;

  constructor(
    private readonly field: Given,
    private readonly resolution: Resolution,
    private readonly workspace: Workspace,
  ) {
    const { split, variance, extent, known, tabled } = field;
    const spread = Math.max(Math.sqrt(Math.abs(variance)), LEAST_SPREAD * resolution.deviation);
    const straight = split.rest.finest === Number.POSITIVE_INFINITY;
    this.spread = spread;
    this.restTerms = known ? 1 : straight ? 2 : termsAtSpread(spread, resolution);
    this.terms = known || !split.ramps.length ? this.restTerms : resolution.terms;
    this.total = workspace.allocate(rowLength(resolution.terms));
    this.address = this.total.byteOffset;
    this.ramps = split.ramps.map(({ at, jump, bendJump }) => {
      const series = new Float64Array(this.terms);
      return { at, h: 0.5, linear: jump * spread, quadratic: bendJump * spread ** 2, series };
    });
    // ∂c_0/∂s² = c_2/(√2 s²) carries the mean to a variance below the least spread, or below zero.
    this.shortfall = known ? 0 : (variance / spread ** 2 - 1) * Math.SQRT1_2;
    const step = tableStep(known ? 0 : spread, resolution);
    this.rowsPerUnit = 1 / step;
    if (!tabled) return;
    const [half, length] = [halfRows(extent, step, resolution), rowLength(this.restTerms)];
    const table = workspace.allocate((2 * half + 1) * length);
    this.origin = table.byteOffset + 8 * half * length;
    for (let row = -half; row <= half; row++) {
      const radius = (Math.max(0, Math.abs(row) - 4) * step) / extent || 0;
      const terms = Math.min(this.restTerms, resolution.termsAt[Math.floor(radius * radius)] ?? 0);
      if (terms) this.integrate(row * step, terms, table, (row + half) * length);
    }
  }

  /** The coefficients of the smooth rest, by quadrature. Taking out g(m) keeps their digits at a small spread. */
  private integrate(centred: number, terms: number, out: Float64Array, start: number): void {
    const mean = centred + this.field.bias;
    const { curve } = this.field.split.rest;
    const centre = curve.at(mean);
    out[start] = 0;
    if (!this.field.known) {
      const { nodes, weights } = this.resolution.lattice;
      const { values, project } = this.workspace;
      for (let j = 0; j < nodes.length; j++)
        values[j] = weights[j] * (curve.at(mean + this.spread * nodes[j]) - centre);
      project(terms, out.byteOffset + 8 * start);
    }
    out[start] += centre;
  }

  /** Sets the first `wanted` coefficients, an even number, to those at a mean, to which the bias is added. */
  moveTo(mean: number, wanted: number): void {
    const { total, restTerms, ramps } = this;
    const terms = Math.min(wanted, restTerms);
    if (this.origin) {
      this.workspace.interpolate(this.origin, 8 * rowLength(restTerms), mean * this.rowsPerUnit, terms, this.address);
    } else this.integrate(mean, terms, total, 0);
    if (ramps.length) this.addRamps(mean + this.field.bias, Math.min(wanted, this.terms));
    total[0] += this.shortfall * total[2];
  }

  private addRamps(mean: number, terms: number): void {
    const { total } = this;
    const { known } = this.field;
    for (let l = this.restTerms; l < terms; l++) total[l] = 0;
    for (const ramp of this.ramps) {
      const { linear, quadratic, series } = ramp;
      const h = (ramp.at - mean) / this.spread;
      ramp.h = h;
      if (known) total[0] += h < 0 ? h * ((quadratic * h) / 2 - linear) : 0;
      else if (Math.abs(h) < BREAK_SPAN) {
        rampSeries(ramp, terms, series);
        for (let l = 0; l < terms; l++) total[l] += series[l];
      } else if (h < 0) {
        total[0] += (quadratic * (h * h + 1)) / 2 - linear * h;
        total[1] += linear - quadratic * h;
        total[2] += quadratic * Math.SQRT1_2;
      }
    }
  }
}

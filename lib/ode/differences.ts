import { sum, tabulate } from "../arrays.js";
import type { Vector, Workspace } from "./workspace.js";

/** Higher orders need a second evaluation in each step to be stable with a rough Jacobian. */
export const MAX_ORDER = 6;

/** The Adams–Moulton coefficients: ∇y = h Σ_j ADAMS[j] ∇ʲy'. */
const ADAMS = [1, -1 / 2, -1 / 12, -1 / 24, -19 / 720, -3 / 160, -863 / 60480];

/** ADAMS_SUM[q] = ADAMS[0] + … + ADAMS[q]. */
export const ADAMS_SUM = Float64Array.from(ADAMS, (_, q) => sum(ADAMS.slice(0, q + 1)));

/** HARMONIC[q] = 1 + 1/2 + … + 1/q. */
export const HARMONIC = Float64Array.from({ length: MAX_ORDER + 1 }, (_, q) => {
  let total = 0;
  for (let j = 1; j <= q; j++) total += 1 / j;
  return total;
});

const mix = new Float64Array((MAX_ORDER + 1) ** 2);

/** The recent solution as backward differences ∇ʲy at a constant step: Newton's form of its interpolating polynomial. */
export class Differences {
  order = 0;
  readonly rows: Vector[];
  private readonly harmonic: Vector;
  private readonly adams: Vector;
  /** Those of the rows in a sum. */
  private readonly weights: Vector;

  /** Starts as the constant `y`. */
  constructor(
    private readonly space: Workspace,
    y: Float64Array,
  ) {
    this.rows = tabulate(MAX_ORDER + 3, () => space.vector());
    [this.harmonic, this.adams, this.weights] = tabulate(3, () => space.vector(0, MAX_ORDER + 1));
    this.harmonic.values.set(HARMONIC);
    this.adams.values.set(ADAMS);
    this.rows[0].values.set(y);
  }

  /**
   * Takes the `slopes` at the newest point and at each step `h` back, which give an order each. Differences of past
   * states would serve too, but their rounding is far larger and breaks a near symmetry.
   */
  fit(slopes: readonly Vector[], h: number): void {
    const { rows, space } = this;
    const order = slopes.length;
    this.order = order;
    for (let m = 0; m < order; m++) space.combine(h, slopes[m], 0, slopes[m], rows[m + 1]);
    for (let level = 1; level < order; level++) {
      for (let m = order; m > level; m--) space.combine(1, rows[m - 1], -1, rows[m], rows[m]);
    }
    for (let k = 1; k < order; k++) {
      for (let j = 1; k + j <= order; j++) space.combine(1, rows[k], ADAMS[j], rows[k + j], rows[k]);
    }
  }

  /** Makes the solution a constant. */
  halt(): void {
    for (const row of this.rows.slice(1)) this.space.clear(row);
  }

  /** Writes the polynomial at `s` steps from the newest point. */
  evaluate(s: number, out: Vector): void {
    const { rows, space, weights } = this;
    for (let j = 1, weight = s; j <= this.order; weight *= (s + j) / (j + 1), j++) weights.values[j - 1] = weight;
    space.functions.multiply(space.line, this.order, rows[1].at, weights.at, out.at);
    space.combine(1, out, 1, rows[0], out);
  }

  /** Writes the polynomial one step ahead, and its derivative there times the step. */
  predict(value: Vector, slope: Vector): void {
    const { functions, line } = this.space;
    functions.predict(line, this.rows[0].at, this.order, this.harmonic.at, value.at, slope.at);
  }

  /**
   * Adds the next point, at which the highest difference has grown by `change`. Its share `adams` keeps the past slopes,
   * as Adams's formula does, and the rest keeps the past values, as BDF does.
   */
  advance(change: Vector, adams: Vector): void {
    const { functions, line } = this.space;
    functions.advance(line, this.rows[0].at, this.order, this.adams.at, change.at, adams.at);
  }

  /** Takes in the next difference, given the `adams` share of the last step. */
  raiseOrder(adams: Vector): void {
    this.order++;
    this.keepSlopes(adams, 1);
  }

  lowerOrder(): void {
    this.keepSlopes(this.rows[this.order], -1);
    this.order--;
  }

  /** Mends the lower differences, so that adding `sign` times `highest` to the highest leaves the recent slopes as they were. */
  private keepSlopes(highest: Vector, sign: number): void {
    const { rows, order, space } = this;
    for (let j = 1; j < order; j++) space.combine(1, rows[j], sign * ADAMS[order - j], highest, rows[j]);
  }

  /** Expresses the same polynomial at a step `factor` times as long. */
  rescale(factor: number): void {
    const { rows, order, space, weights } = this;
    const width = MAX_ORDER + 1;
    // mix[m][j] starts as basis polynomial j at m new steps back, and is differenced down to ∇ᵐ of it.
    for (let m = 0; m <= order; m++) {
      for (let j = 0, weight = 1; j <= order; weight *= (j - m * factor) / (j + 1), j++) mix[m * width + j] = weight;
    }
    for (let level = 1; level <= order; level++) {
      for (let k = (order + 1) * width - 1; k >= level * width; k--) mix[k] = mix[k - width] - mix[k];
    }
    for (let m = 1, own = factor; m <= order; m++, own *= factor) {
      weights.values[0] = own;
      for (let j = m + 1; j <= order; j++) weights.values[j - m] = mix[m * width + j];
      space.functions.multiply(space.line, order - m + 1, rows[m].at, weights.at, rows[m].at);
    }
  }
}

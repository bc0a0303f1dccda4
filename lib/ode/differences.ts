import { sum } from "../arrays.js";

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

/** The recent solution as backward differences ∇ʲy at a constant step: Newton's form of its interpolating polynomial. */
export class Differences {
  order = 1;
  readonly rows: Float64Array[];
  private readonly mix = new Float64Array((MAX_ORDER + 1) ** 2);

  constructor(size: number) {
    this.rows = Array.from({ length: MAX_ORDER + 3 }, () => new Float64Array(size));
  }

  /**
   * Starts at the highest order from `y` and its slopes: `writeSlope` gives the one m steps back, times the step.
   * Differences of past states would serve too, but their rounding is far larger and breaks a near symmetry.
   */
  seed(y: Float64Array, writeSlope: (m: number, out: Float64Array) => void): void {
    const { rows } = this;
    this.order = MAX_ORDER;
    rows[0].set(y);
    for (let m = 0; m < MAX_ORDER; m++) writeSlope(m, rows[m + 1]);
    for (let i = 0; i < y.length; i++) {
      for (let level = 1; level < MAX_ORDER; level++) {
        for (let m = MAX_ORDER; m > level; m--) rows[m][i] = rows[m - 1][i] - rows[m][i];
      }
      for (let k = 1; k < MAX_ORDER; k++) {
        for (let j = 1; k + j <= MAX_ORDER; j++) rows[k][i] += ADAMS[j] * rows[k + j][i];
      }
    }
  }

  /** Makes the solution a constant. */
  halt(): void {
    for (const row of this.rows.slice(1)) row.fill(0);
  }

  /** Writes the polynomial at `s` steps from the newest point. */
  evaluate(s: number, out: Float64Array): void {
    out.fill(0);
    for (let j = 1, weight = s; j <= this.order; weight *= (s + j) / (j + 1), j++) {
      const row = this.rows[j];
      for (let i = 0; i < out.length; i++) out[i] += weight * row[i];
    }
    const newest = this.rows[0];
    for (let i = 0; i < out.length; i++) out[i] += newest[i];
  }

  /** Writes the polynomial one step ahead, and its derivative there times the step. */
  predict(value: Float64Array, slope: Float64Array): void {
    const newest = this.rows[0];
    const highest = this.rows[this.order];
    for (let i = 0, weight = HARMONIC[this.order]; i < value.length; i++) {
      value[i] = highest[i];
      slope[i] = weight * highest[i];
    }
    for (let j = this.order - 1; j > 0; j--) {
      const row = this.rows[j];
      const weight = HARMONIC[j];
      for (let i = 0; i < value.length; i++) {
        value[i] += row[i];
        slope[i] += weight * row[i];
      }
    }
    for (let i = 0; i < value.length; i++) value[i] += newest[i];
  }

  /**
   * Adds the next point, at which the highest difference has grown by `change`. Its share `adams` keeps the past slopes,
   * as Adams's formula does, and the rest keeps the past values, as BDF does.
   */
  advance(change: Float64Array, adams: Float64Array): void {
    const { rows, order } = this;
    const top = rows[order];
    const last = rows[order + 1];
    const beyond = rows[order + 2];
    for (let i = 0; i < change.length; i++) {
      beyond[i] = change[i] - last[i];
      last[i] = change[i];
      top[i] += change[i];
    }
    for (let j = order - 1; j >= 0; j--) {
      const row = rows[j];
      const higher = rows[j + 1];
      const weight = ADAMS[order - j];
      for (let i = 0; i < row.length; i++) row[i] += higher[i] + weight * adams[i];
    }
  }

  /** Takes in the next difference, given the `adams` share of the last step. */
  raiseOrder(adams: Float64Array): void {
    this.order++;
    this.keepSlopes(adams, 1);
  }

  lowerOrder(): void {
    this.keepSlopes(this.rows[this.order], -1);
    this.order--;
  }

  /** Mends the lower differences, so that adding `sign` times `highest` to the highest leaves the recent slopes as they were. */
  private keepSlopes(highest: Float64Array, sign: number): void {
    for (let j = 1; j < this.order; j++) {
      const row = this.rows[j];
      const weight = sign * ADAMS[this.order - j];
      for (let i = 0; i < row.length; i++) row[i] += weight * highest[i];
    }
  }

  /** Expresses the same polynomial at a step `factor` times as long. */
  rescale(factor: number): void {
    const { rows, order, mix } = this;
    const width = MAX_ORDER + 1;
    // mix[m][j] starts as basis polynomial j at m new steps back, and is differenced down to ∇ᵐ of it.
    for (let m = 0; m <= order; m++) {
      for (let j = 0, weight = 1; j <= order; weight *= (j - m * factor) / (j + 1), j++) mix[m * width + j] = weight;
    }
    for (let level = 1; level <= order; level++) {
      for (let k = (order + 1) * width - 1; k >= level * width; k--) mix[k] = mix[k - width] - mix[k];
    }
    for (let m = 1; m <= order; m++) {
      const target = rows[m];
      for (let i = 0, own = factor ** m; i < target.length; i++) target[i] *= own;
      for (let j = m + 1; j <= order; j++) {
        const row = rows[j];
        const weight = mix[m * width + j];
        for (let i = 0; i < target.length; i++) target[i] += weight * row[i];
      }
    }
  }
}

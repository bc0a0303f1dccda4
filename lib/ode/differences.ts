/** Higher orders are unstable at any step. */
export const MAX_ORDER = 6;

/** The Adams–Moulton coefficients: ∇y = h Σ_j ADAMS[j] ∇ʲy'. */
const ADAMS = [1, -1 / 2, -1 / 12, -1 / 24, -19 / 720, -3 / 160];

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

  /** Writes the polynomial one step ahead, and its derivative there times the step over HARMONIC[order]. */
  predict(value: Float64Array, slope: Float64Array): void {
    const highest = this.rows[this.order];
    for (let i = 0; i < value.length; i++) value[i] = slope[i] = highest[i];
    for (let j = this.order - 1; j >= 0; j--) {
      const row = this.rows[j];
      const weight = HARMONIC[j] / HARMONIC[this.order];
      for (let i = 0; i < value.length; i++) {
        value[i] += row[i];
        slope[i] += weight * row[i];
      }
    }
  }

  /** Adds the next point, which lies `correction` from the prediction. */
  advance(correction: Float64Array): void {
    const { rows, order } = this;
    const [last, beyond] = [rows[order + 1], rows[order + 2]];
    for (let i = 0; i < correction.length; i++) {
      beyond[i] = correction[i] - last[i];
      last[i] = correction[i];
    }
    for (let j = order; j >= 0; j--) {
      const row = rows[j];
      const higher = rows[j + 1];
      for (let i = 0; i < row.length; i++) row[i] += higher[i];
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

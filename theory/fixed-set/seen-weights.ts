// The covariance from which the examples' fields are drawn. That of φ will not do: extrapolating a rough path overstates
// its variance by O(h), and taking that from the diagonal leaves a matrix that sampling errors make indefinite. So the
// examples see χ_t = S_t (θ_t + b_t Δ_{t−1}), in which b extrapolates only as far as Δ is smooth, and S sets the variance.
import type { Matrix } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { identity, overlapsOf, plus, product, solveFactored } from "./small-matrices.js";
import type { Strip } from "./two-time.js";

/** An S near 1 for which S V Sᵀ is `wanted`, to second order in their difference. */
function scaling(V: Matrix, wanted: Matrix): Matrix {
  const factor = cholesky(plus(V, wanted));
  const one = identity(V.length);
  if (!factor) return one;
  return plus(
    one,
    plus(wanted, V, -1).map((row) => solveFactored(factor, row)),
  );
}

export class SeenWeights {
  /** ⟨χ_t χ_tᵀ⟩. */
  variance: Matrix = [];
  private readonly steps: { c: number; b: number; S: Matrix }[] = [];

  /** `covariance` is ⟨χ_t χ_sᵀ⟩ for s < t. */
  constructor(
    private readonly heap: Float64Array,
    readonly covariance: Strip,
  ) {}

  /** `withPhi` holds the covariance of θ + bΔ with each earlier φ_s, and V is its variance. */
  next(c: number, b: number, withPhi: Strip, V: Matrix, wanted: Matrix): void {
    const { heap, covariance, steps } = this;
    const { size } = covariance;
    const S = scaling(V, wanted);
    this.variance = overlapsOf(product(S, V), S);

    const [withTheta, unscaled] = [new Float64Array(size), new Float64Array(size)];
    for (let i = 0; i < size; i++) {
      const out = covariance.row(i);
      withTheta.fill(0);
      for (let s = 0, column = 0; s < steps.length; s++, column += size) {
        const earlier = steps[s];
        for (let j = 0; j < size; j++) {
          let entry = 0;
          for (let k = 0; k < size; k++) entry += S[i][k] * heap[withPhi.row(k) + column + j];
          // From φ_s = θ_s + c (θ_s − θ_{s−1}).
          const change = (entry - withTheta[j]) / (1 + earlier.c);
          withTheta[j] += change;
          unscaled[j] = withTheta[j] + earlier.b * change;
        }
        for (let j = 0; j < size; j++) {
          let entry = 0;
          for (let k = 0; k < size; k++) entry += unscaled[k] * earlier.S[j][k];
          heap[out + column + j] = entry;
        }
      }
    }
    steps.push({ c, b, S });
  }
}

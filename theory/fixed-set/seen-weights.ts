// The covariance from which the examples' fields are drawn. That of φ will not do: extrapolating a rough path overstates
// its variance by O(h), and taking that from the diagonal leaves a matrix that sampling errors make indefinite. So the
// examples see χ_t = S_t (θ_t + b_t Δ_{t−1}), in which b extrapolates only as far as Δ is smooth, and S sets the variance.
import { type Matrix, mapped } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { identity, overlapsOf, plus, product, solveFactored } from "./small-matrices.js";
import type { Strip } from "./strip.js";

/** An S near 1 for which S V Sᵀ is `wanted`, to second order in their difference. */
function scaling(V: Matrix, wanted: Matrix): Matrix {
  const factor = cholesky(plus(V, wanted));
  const one = identity(V.length);
  if (!factor) return one;
  return plus(
    one,
    mapped(plus(wanted, V, -1), (row) => solveFactored(factor, row)),
  );
}

export class SeenWeights {
  /** ⟨χ_t χ_tᵀ⟩. */
  variance: Matrix = [];
  /** Of each earlier step: 1/(1 + c), b, and the entries of S. */
  private readonly shares: number[] = [];
  private readonly reaches: number[] = [];
  private readonly scalings: number[] = [];

  /** `covariance` is ⟨χ_t χ_sᵀ⟩ for s < t. */
  constructor(
    private readonly heap: Float64Array,
    readonly covariance: Strip,
  ) {}

  /** `withPhi` holds the covariance of θ + bΔ with each earlier φ_s, and is overwritten. V is its variance. */
  next(c: number, b: number, withPhi: Strip, V: Matrix, wanted: Matrix): void {
    const { heap, covariance, shares, reaches, scalings } = this;
    const { size } = covariance;
    const S = scaling(V, wanted);
    this.variance = overlapsOf(product(S, V), S);

    const columns = shares.length * size;
    covariance.clear(columns);
    covariance.addProduct(S, withPhi, columns);
    for (let i = 0; i < size; i++) {
      const row = covariance.row(i);
      const out = withPhi.row(i);
      for (let j = 0; j < size; j++) {
        for (let s = 0, column = j, withTheta = 0; column < columns; s++, column += size) {
          // From φ_s = θ_s + c (θ_s − θ_{s−1}).
          const change = (heap[row + column] - withTheta) * shares[s];
          withTheta += change;
          heap[out + column] = withTheta + reaches[s] * change;
        }
      }
      for (let first = 0, at = 0; first < columns; first += size) {
        for (let j = 0; j < size; j++) {
          let entry = 0;
          for (let k = 0; k < size; k++) entry += heap[out + first + k] * scalings[at++];
          heap[row + first + j] = entry;
        }
      }
    }
    shares.push(1 / (1 + c));
    reaches.push(b);
    for (const row of S) scalings.push(...row);
  }
}

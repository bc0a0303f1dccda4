/** One term of a quadratic form in the variables y: weight · (Σ coefficients[i] y_i)². */
export type Square = [weight: number, coefficients: number[]];

/**
 * The number of negative eigenvalues of a weighted sum of squares. It completes the squares one term at a time
 * (Gentleman's rotations), so a weight of 1e20 does not hide one of 1e-10, as it would in the summed matrix.
 * The coefficients are overwritten.
 *
 * @example negativeDirections([[1, [1, 0]], [1, [0, 1]], [-1, [1, 1]]]) // x² + y² − (x + y)² has 1
 */
export function negativeDirections(squares: readonly Square[]): number {
  const size = squares[0][1].length;
  // The sum so far is Σ_i weight_i · (y_i + Σ_{k > i} row_ik y_k)².
  const completed: Square[] = [];
  for (const square of squares) {
    const row = square[1];
    let weight = square[0];
    for (let i = 0; i < size && weight !== 0; i++) {
      const lead = row[i];
      if (lead === 0) continue;
      const held = completed[i];
      if (!held) {
        for (let k = i + 1; k < size; k++) row[k] /= lead;
        completed[i] = [weight * lead * lead, row];
        break;
      }
      // An exact zero could not carry its cross terms, so it is moved by one rounding error.
      const pivot = held[0] + weight * lead * lead || Number.EPSILON * Math.abs(held[0]);
      const kept = held[0] / pivot;
      const added = (weight * lead) / pivot;
      for (let k = i + 1; k < size; k++) {
        const entry = row[k];
        row[k] -= lead * held[1][k];
        held[1][k] = kept * held[1][k] + added * entry;
      }
      held[0] = pivot;
      weight *= kept;
    }
  }
  return completed.filter((square) => square[0] < 0).length;
}

import { pivotedCholesky } from "../../lib/cholesky.js";
import { dotRows } from "../../lib/orthant/cone.js";
import { orthantMoments } from "../../lib/orthant/moments.js";
import type { Fields } from "./activation.js";

/**
 * Unit vectors (rows) with the fields' correlations, by a pivoted Cholesky factorization that absorbs a slightly
 * indefinite Σ. All terms share them: the angle of nearly parallel fields must round alike in terms that cancel.
 */
export function directions({ size: n, sigma }: Fields): Float64Array {
  const correlations = new Float64Array(n * n);
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++) {
      correlations[a * n + b] = a === b ? 1 : sigma[a * n + b] / Math.sqrt(sigma[a * n + a] * sigma[b * n + b]) || 0;
    }
  }
  const vectors = pivotedCholesky(correlations, n);
  for (let a = 0; a < n; a++) {
    const length = Math.sqrt(dotRows(vectors, a, a, n));
    for (let k = 0; k < n; k++) vectors[a * n + k] /= length;
  }
  return vectors;
}

let moments = new Float64Array(4096);

/** I4_ikab = ⟨z_a z_b; x_i, x_k, z_a, z_b > 0⟩. The terms with one set of distinct fields share one cone. */
export function reluFourPoint(fields: Fields, out: Float64Array): void {
  const { size: n, sigma, weights, pairs } = fields;
  const norms = Float64Array.from({ length: n }, (_, a) => Math.sqrt(sigma[a * n + a]));
  const vectors = directions(fields);
  // A set is a bit mask, which is why ReLU takes at most 32 fields.
  const offsets = new Map<number, number>();
  const members: number[] = [];
  pairs.forEach(([i, k], pair) => {
    let total = 0;
    for (let a = 0; a < n; a++) {
      for (let b = 0; b <= a; b++) {
        if (weights[a * n + b] === 0) continue;
        const set = (1 << i) | (1 << k) | (1 << a) | (1 << b);
        members.length = 0;
        for (let rest = set; rest; rest &= rest - 1) members.push(31 - Math.clz32(rest & -rest));
        let offset = offsets.get(set);
        if (offset === undefined) {
          offset = 16 * offsets.size;
          offsets.set(set, offset);
          if (offset === moments.length) moments = new Float64Array([...moments, ...moments]);
          orthantMoments(vectors, n, members, moments, offset);
        }
        const moment = moments[offset + 4 * members.indexOf(a) + members.indexOf(b)];
        total += (b < a ? 2 : 1) * weights[a * n + b] * norms[a] * norms[b] * moment;
      }
    }
    out[pair] = total;
  });
}

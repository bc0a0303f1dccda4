import { clamp } from "../../lib/arrays.js";
import { orthantMoments } from "../../lib/orthant/moments.js";
import type { Fields } from "./activation.js";

/**
 * Unit vectors (rows) with the fields' correlations, by a pivoted Cholesky factorization that absorbs a slightly
 * indefinite Σ. All terms share them: the angle of nearly parallel fields must round alike in terms that cancel.
 */
function directions({ size: n, sigma }: Fields): Float64Array {
  const vectors = new Float64Array(n * n);
  const left = new Float64Array(n).fill(1);
  const open = new Set(left.keys());
  for (let j = 0; j < n; j++) {
    let pivot = -1;
    for (const a of open) if (pivot < 0 || left[a] > left[pivot]) pivot = a;
    if (!(left[pivot] > 8 * Number.EPSILON)) break;
    open.delete(pivot);
    const length = Math.sqrt(left[pivot]);
    vectors[pivot * n + j] = length;
    for (const a of open) {
      let residual = sigma[a * n + pivot] / Math.sqrt(sigma[a * n + a] * sigma[pivot * n + pivot]) || 0;
      for (let k = 0; k < j; k++) residual -= vectors[a * n + k] * vectors[pivot * n + k];
      vectors[a * n + j] = clamp(residual / length, -length, length);
      left[a] -= vectors[a * n + j] ** 2;
    }
  }
  for (const a of open) for (let k = 0; k < n; k++) vectors[a * n + k] /= Math.sqrt(1 - left[a]);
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

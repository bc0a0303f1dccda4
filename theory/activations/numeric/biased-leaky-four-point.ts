// The η² term, with biases, of two straight lines that meet at the origin. There g' and g/z are a left slope, plus a jump
// where z > 0. Multiplied out, I4_ikab is a sum of ⟨z_a z_b; some of the four fields > 0⟩.

import { pivotedCholesky } from "../../../lib/cholesky.js";
import { dotRows } from "../../../lib/orthant/cone.js";
import { shiftedMoments } from "../../../lib/orthant/shifted.js";
import type { Averages, Fields } from "../activation.js";
import type { Leaky } from "../leaky/four-point.js";

/** Stands for a variance of 0 or less, by which a bias would be divided. */
const LEAST_VARIANCE = 1e-60;

/** Fields are the bits of an integer, and two sets of them make a key. */
export const MOST_FIELDS = 16;

/**
 * Unit vectors (rows) with the fields' correlations, by a pivoted Cholesky factorization that absorbs a slightly
 * indefinite Σ. All terms share them: the angle of nearly parallel fields must round alike in terms that cancel.
 */
function directions({ size: n, sigma }: Fields): Float64Array {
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

export function biasedLeakyFourPoint(student: Leaky, teacher: Leaky): Averages["fourPoint"] {
  return (fields, out) => {
    const { size: n, students, sigma, means, weights, pairs } = fields;
    const vectors = directions(fields);
    const norms = means.map((_, a) => Math.sqrt(Math.max(sigma[a * n + a], LEAST_VARIANCE)));
    const standardized = means.map((mean, a) => mean / norms[a]);
    const known = new Map<number, number[]>();
    const membersOf = (set: number): number[] => [...means.keys()].filter((a) => set & (1 << a));

    /** The moments of the fields of `set`, in rising order, where those of `positive` are positive. */
    const momentsOf = (set: number, positive: number): number[] => {
      const key = (set << MOST_FIELDS) | positive;
      const moments = known.get(key) ?? shiftedMoments(vectors, standardized, membersOf(set), membersOf(positive));
      known.set(key, moments);
      return moments;
    };

    const I4 = (roles: number[]): number => {
      const members = [...new Set(roles)].sort((a, b) => a - b);
      const slopeOf = (member: number, side: number): number => {
        const { odd, even } = member < students ? student : teacher;
        return roles.reduce((product, role) => (role === member ? product * (odd + side * even) : product), 1);
      };
      const [lefts, rights] = [-1, 1].map((side) => members.map((member) => slopeOf(member, side)));
      const set = members.reduce((bits, member) => bits | (1 << member), 0);
      const entry = 4 * members.indexOf(roles[2]) + members.indexOf(roles[3]);
      let total = 0;
      for (let choice = 0; choice < 1 << members.length; choice++) {
        let [factor, positive] = [1, 0];
        for (let m = 0; m < members.length; m++) {
          factor *= choice & (1 << m) ? rights[m] - lefts[m] : lefts[m];
          if (choice & (1 << m)) positive |= 1 << members[m];
        }
        if (factor !== 0) total += factor * momentsOf(set, positive)[entry];
      }
      return norms[roles[2]] * norms[roles[3]] * total;
    };

    pairs.forEach(([i, k], pair) => {
      out[pair] = 0;
      for (let a = 0; a < n; a++) {
        for (let b = 0; b <= a; b++) {
          if (weights[a * n + b] !== 0) out[pair] += (b < a ? 2 : 1) * weights[a * n + b] * I4([i, k, a, b]);
        }
      }
    });
  };
}

import { dotRows, FIRST, findCorners, SECOND, sineBetween, triangularize } from "./cone.js";
import { fourPositive, threePositive } from "./probability.js";

const normals = new Float64Array(16);
const corners = new Float64Array(16);
const gram = new Float64Array(16);
/** Each normal's component across an edge: in the plane of the edge's two normals, at a right angle to the first. */
const along = new Float64Array(4);
const order = new Int32Array(4);

/**
 * Writes ⟨z_a z_b; all z > 0⟩ at out[offset + 4a + b], for the one to four fields whose unit vectors are the rows
 * `members` of `vectors`. Stein's lemma reduces it to the probability of the cone and a term for each edge.
 */
export function orthantMoments(
  vectors: Float64Array,
  width: number,
  members: readonly number[],
  out: Float64Array,
  offset: number,
): void {
  const count = members.length;
  triangularize(vectors, width, members, normals, order);
  findCorners(normals, corners);
  for (let a = 0; a < 4; a++) for (let b = 0; b <= a; b++) gram[4 * a + b] = gram[4 * b + a] = dotRows(normals, a, b);
  out.fill(0, offset, offset + 16);
  const padding = 1 << (4 - count);
  for (let edge = 0; edge < 6; edge++) {
    const m = FIRST[edge];
    const n = SECOND[edge];
    if (n >= count) continue;
    const r = FIRST[(edge + 3) % 6];
    const s = SECOND[(edge + 3) % 6];
    const spread = dotRows(corners, r, s);
    const arc = Math.atan2(sineBetween(corners, r, s, spread), spread);
    const cosine = gram[4 * m + n];
    const sine = sineBetween(normals, m, n, cosine);
    for (let a = 0; a < count; a++) {
      along[a] = 0;
      for (let k = 0; k <= a; k++)
        along[a] += (normals[4 * a + k] * (normals[4 * n + k] - cosine * normals[4 * m + k])) / sine;
    }
    const weight = (padding * arc * sine) / (2 * Math.PI) ** 2;
    for (let a = 0; a < count; a++) {
      for (let b = 0; b < count; b++) {
        const mixed = gram[4 * a + m] * along[b] + along[a] * gram[4 * b + m];
        const pure = gram[4 * a + m] * gram[4 * b + m] - along[a] * along[b];
        out[offset + 4 * order[a] + order[b]] += weight * (sine * mixed + cosine * pure);
      }
    }
  }
  const probability =
    count === 4
      ? fourPositive(normals, normals[5] * normals[10] * normals[15])
      : (padding / 2) * threePositive(normals, 0, 1, 2);
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < count; b++) out[offset + 4 * order[a] + order[b]] += probability * gram[4 * a + b];
  }
}

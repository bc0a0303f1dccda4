import { dotRows, FIRST, SECOND, sineBetween } from "./cone.js";
import { realDilogarithm } from "./dilogarithm.js";

/** Normals count as nearly parallel where the products of opposite sines sum to less than this, and as equal within `EQUAL`. */
const NEARLY_PARALLEL = 1e-3;
const EQUAL = 1e-15;

const angles = new Float64Array(6);
const sines = new Float64Array(6);

export function dihedralAngle(normals: Float64Array, m: number, n: number): number {
  const cosine = dotRows(normals, m, n);
  return Math.atan2(sineBetween(normals, m, n, cosine), -cosine);
}

/** The probability that the fields i, j and k are positive. */
export function threePositive(normals: Float64Array, i: number, j: number, k: number): number {
  const excess = dihedralAngle(normals, i, j) + dihedralAngle(normals, i, k) + dihedralAngle(normals, j, k) - Math.PI;
  return excess / (4 * Math.PI);
}

/**
 * The volume of the spherical tetrahedron with the dihedral `angles`, over that of the sphere, by Murakami's formula.
 * `depth` is |det| of the normals over Σ sin θ_j sin θ_(j+3).
 */
function tetrahedronShare(depth: number): number {
  const a = angles[0];
  const b = angles[1];
  const c = angles[2];
  const d = angles[3];
  const e = angles[4];
  const f = angles[5];
  const all = a + b + c + d + e + f;
  const loops = [0, a + b + d + e, a + c + d + f, b + c + e + f];
  const vertices = [a + b + c, a + e + f, b + d + f, c + d + e];
  let [real, imaginary] = [0, 0];
  for (let j = 0; j < 4; j++) {
    real -= Math.cos(all - loops[j]) + Math.cos(all - vertices[j]);
    imaginary -= Math.sin(all - loops[j]) + Math.sin(all - vertices[j]);
  }
  const phase = Math.atan2(imaginary, real);
  const logRadius = -Math.atanh(Math.min(0.9, depth));
  let twice = -(a * d + b * e + c * f);
  for (let j = 0; j < 4; j++) {
    twice += realDilogarithm(logRadius, phase - loops[j]) - realDilogarithm(logRadius, phase + Math.PI - vertices[j]);
  }
  const share = (-twice / 2 + Math.PI * (all / 2 - phase)) / (2 * Math.PI ** 2) - 0.75;
  return share - Math.round(share - 0.25);
}

/** The probability that all four fields are positive. `volume` is |det| of the normals. */
export function fourPositive(normals: Float64Array, volume: number): number {
  let closest = 0;
  for (let edge = 0; edge < 6; edge++) {
    const cosine = dotRows(normals, FIRST[edge], SECOND[edge]);
    sines[edge] = sineBetween(normals, FIRST[edge], SECOND[edge], cosine);
    angles[edge] = Math.atan2(sines[edge], -cosine);
    if (sines[edge] < sines[closest]) closest = edge;
  }
  const opposites = sines[0] * sines[3] + sines[1] * sines[4] + sines[2] * sines[5];
  if (!(opposites < NEARLY_PARALLEL)) return tetrahedronShare(volume / opposites);
  // Three normals are nearly parallel, and the formula would lose digits. Cutting along z_m = z_n parts two of them.
  const [m, n] = [FIRST[closest], SECOND[closest]];
  const withRow = (row: number, entry: (k: number) => number): Float64Array =>
    normals.map((value, at) => (at >> 2 === row ? entry(at & 3) : value));
  const withoutN = (): number => threePositive(normals, m, FIRST[(closest + 3) % 6], SECOND[(closest + 3) % 6]);
  if (dotRows(normals, m, n) < 0)
    return (
      withoutN() -
      fourPositive(
        withRow(n, (k) => -normals[4 * n + k]),
        volume,
      )
    );
  const cut = [0, 1, 2, 3].map((k) => normals[4 * m + k] - normals[4 * n + k]);
  const gap = Math.hypot(...cut);
  if (gap < EQUAL) return withoutN();
  return (
    fourPositive(
      withRow(m, (k) => cut[k] / gap),
      volume / gap,
    ) +
    fourPositive(
      withRow(n, (k) => -cut[k] / gap),
      volume / gap,
    )
  );
}

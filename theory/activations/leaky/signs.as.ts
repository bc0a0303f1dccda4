// ⟨s_0 s_1 s_2 s_3⟩, the mean product of the signs of four fields. It follows from the probability that all are positive,
// which is the volume of a spherical tetrahedron.
import { first, minus, plus, second, times } from "../../../lib/lanes.as";
import { arctangent } from "./arctangent.as";
import { dilogarithms } from "./dilogarithm.as";
import { item, putItem } from "./tables.as";

/** The fields' unit vectors, as rows of four. */
export const NORMALS = memory.data(8 * 16, 16);
/** The pairs of fields in Murakami's order. Edge j is opposite edge j + 3. */
const PAIRS = memory.data<u8>([0, 1, 0, 2, 1, 2, 2, 3, 1, 3, 0, 3]);
/** For each edge: −ρ and sin θ, which make e^(i · dihedral angle); then asin ρ. */
const EDGES = memory.data(32 * 6, 16);

/** Normals count as nearly parallel where the products of opposite sines sum to less than this, and as equal within `EQUAL`. */
const NEARLY_PARALLEL = 1e-3;
const EQUAL = 1e-15;

export function setEdge(edge: i32, rho: f64, sine: f64, arcsine: f64): void {
  v128.store(EDGES + 32 * edge, f64x2(-rho, sine));
  putItem(EDGES, 4 * edge + 2, arcsine);
}

function rotation(edge: i32): v128 {
  return v128.load(EDGES + 32 * edge);
}

function sineAt(edge: i32): f64 {
  return item(EDGES, 4 * edge + 1);
}

function arcsineAt(edge: i32): f64 {
  return item(EDGES, 4 * edge + 2);
}

/** The product of two complex numbers. */
function product(a: v128, b: v128): v128 {
  const turned = v128.shuffle<f64>(f64x2.neg(b), b, 1, 2);
  return plus(times(v128.shuffle<f64>(a, a, 0, 0), b), times(v128.shuffle<f64>(a, a, 1, 1), turned));
}

/** The argument of the root at which Murakami's dilogarithms are taken. */
function rootPhase(): f64 {
  const ad = inline.always(product(rotation(0), rotation(3)));
  const be = inline.always(product(rotation(1), rotation(4)));
  const cf = inline.always(product(rotation(2), rotation(5)));
  const withD = plus(
    inline.always(product(rotation(4), rotation(5))),
    inline.always(product(rotation(1), rotation(2))),
  );
  const withA = plus(
    inline.always(product(rotation(2), rotation(4))),
    inline.always(product(rotation(1), rotation(5))),
  );
  const loops = plus(plus(ad, be), plus(cf, inline.always(product(inline.always(product(ad, be)), cf))));
  const vertices = plus(inline.always(product(rotation(3), withD)), inline.always(product(rotation(0), withA)));
  const root = f64x2.neg(plus(loops, vertices));
  const angle = first(inline.always(arctangent(f64x2.splat(second(root)), f64x2.splat(abs(first(root))))));
  return first(root) < 0 ? Math.PI - angle : angle;
}

/** By Murakami's formula. `depth` is |det| of the normals over Σ sin θ_j sin θ_(j+3), and is at most 1/3. */
function murakami(depth: f64): f64 {
  const a = arcsineAt(0);
  const b = arcsineAt(1);
  const c = arcsineAt(2);
  const d = arcsineAt(3);
  const e = arcsineAt(4);
  const f = arcsineAt(5);
  const phase = rootPhase();
  const phases = f64x2(phase, phase - Math.PI / 2);
  const sum = dilogarithms(
    Math.log((1 - depth) / (1 + depth)) / 2,
    minus(phases, f64x2(0, a + b + c)),
    minus(phases, f64x2(a + b + d + e, a + e + f)),
    minus(phases, f64x2(a + c + d + f, b + d + f)),
    minus(phases, f64x2(b + c + e + f, c + d + e)),
  );
  const angles = a + b + c + d + e + f - 2 * phase;
  const signs = 2 + (4 / Math.PI) * angles + (4 / (Math.PI * Math.PI)) * (a * d + b * e + c * f - sum);
  // The volume is known up to that of the sphere.
  return signs - 16 * nearest(signs / 16);
}

function member(edge: i32, place: i32): i32 {
  return load<u8>(PAIRS + 2 * edge + place);
}

function normal(m: i32, j: i32): f64 {
  return item(NORMALS, 4 * m + j);
}

function correlation(m: i32, n: i32): f64 {
  let total = 0.0;
  for (let j = 0; j < 4; j++) total += normal(m, j) * normal(n, j);
  return total;
}

/** |n_m − factor · n_n| */
function distance(m: i32, factor: f64, n: i32): f64 {
  let square = 0.0;
  for (let j = 0; j < 4; j++) square += (normal(m, j) - factor * normal(n, j)) ** 2;
  return sqrt(square);
}

/** The same as `signProduct`, from the normals alone. */
function signProductOfNormals(determinant: f64): f64 {
  for (let edge = 0; edge < 6; edge++) {
    const rho = correlation(member(edge, 0), member(edge, 1));
    const sine = distance(member(edge, 0), rho, member(edge, 1));
    setEdge(edge, rho, sine, Math.atan2(rho, sine));
  }
  return signProduct(determinant);
}

/** `signProduct` with (n_m − sign · n_n)/gap in place of n_m. */
function withCut(m: i32, sign: f64, n: i32, gap: f64, determinant: f64): f64 {
  const low = v128.load(NORMALS + 32 * m, 0);
  const high = v128.load(NORMALS + 32 * m, 16);
  for (let j = 0; j < 4; j++) putItem(NORMALS, 4 * m + j, (normal(m, j) - sign * normal(n, j)) / gap);
  const signs = signProductOfNormals(determinant / gap);
  v128.store(NORMALS + 32 * m, low, 0);
  v128.store(NORMALS + 32 * m, high, 16);
  return signs;
}

/**
 * Three normals are nearly parallel, and Murakami's formula would lose digits. The closest two are parted by
 * s_m s_n = 1 − s_d (s_m − s_n), where s_d is the sign of z_m − z_n.
 */
function byCutting(determinant: f64): f64 {
  let closest = 0;
  for (let edge = 1; edge < 6; edge++) if (sineAt(edge) < sineAt(closest)) closest = edge;
  const m = member(closest, 0);
  const n = member(closest, 1);
  const sign = copysign(1.0, arcsineAt(closest));
  const others = (2 / Math.PI) * arcsineAt((closest + 3) % 6);
  const gap = distance(m, sign, n);
  if (gap < EQUAL) return sign * others;
  return sign * others + withCut(m, sign, n, gap, determinant) + withCut(n, sign, m, gap, determinant);
}

/** ⟨s_0 s_1 s_2 s_3⟩ once the normals and all edges are set, given |det| of the normals. */
export function signProduct(determinant: f64): f64 {
  const opposites = sineAt(0) * sineAt(3) + sineAt(1) * sineAt(4) + sineAt(2) * sineAt(5);
  return opposites < NEARLY_PARALLEL ? byCutting(determinant) : murakami(determinant / opposites);
}

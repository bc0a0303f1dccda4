// The angles between the fields, which all terms share. They come from one set of unit vectors and their chords, so that
// they are accurate also between nearly parallel fields, and round alike in terms that cancel.
import { at, put, putBoth, TABLE_BYTES } from "./tables.as";

/** The least sine of any angle, so that parallel and dependent fields have their limits. */
export const THINNEST = 1e-20;

/** The fields' unit vectors, as rows. */
export const VECTORS = memory.data(TABLE_BYTES, 16);
/** With θ the angle between two fields: ρ = cos θ, sin θ, asin ρ, tan(θ/2) and cot(θ/2). */
export const RHO = memory.data(TABLE_BYTES, 16);
export const SINE = memory.data(TABLE_BYTES, 16);
export const ARCSINE = memory.data(TABLE_BYTES, 16);
const TANGENT = memory.data(TABLE_BYTES, 16);
const COTANGENT = memory.data(TABLE_BYTES, 16);
/** The same given that one field vanishes: the others' unit vectors, cos θ, sin θ, and the square of the shorter chord. */
const RESIDUALS = memory.data(TABLE_BYTES, 16);
export const GIVEN_RHO = memory.data(TABLE_BYTES, 16);
export const GIVEN_SINE = memory.data(TABLE_BYTES, 16);
export const GIVEN_CHORD = memory.data(TABLE_BYTES, 16);

/** `turn` divides by a chord the square of a number that is no finer than this. */
const SHORTEST_CHORD = 1e-16;

/** |u_a + sign · u_b|², for rows of `vectors`. */
function squaredChord(vectors: usize, n: i32, a: i32, b: i32, sign: f64): f64 {
  let total = 0.0;
  for (let j = 0; j < n; j++) {
    const entry = at(vectors, a, j) + sign * at(vectors, b, j);
    total += entry * entry;
  }
  return total;
}

export function findAngles(n: i32): void {
  for (let a = 0; a < n; a++) {
    for (let b = 0; b <= a; b++) {
      let rho = 0.0;
      for (let j = 0; j < n; j++) rho += at(VECTORS, a, j) * at(VECTORS, b, j);
      if (a === b) rho = 1;
      const short = sqrt(squaredChord(VECTORS, n, a, b, rho < 0 ? 1 : -1));
      const long = sqrt(4 - short * short);
      const sine = max((short * long) / 2, THINNEST);
      const ratio = max(short, SHORTEST_CHORD) / long;
      putBoth(RHO, a, b, rho);
      putBoth(SINE, a, b, sine);
      putBoth(ARCSINE, a, b, Math.atan(rho / sine));
      putBoth(TANGENT, a, b, rho < 0 ? 1 / ratio : ratio);
      putBoth(COTANGENT, a, b, rho < 0 ? ratio : 1 / ratio);
    }
  }
}

/** Fills the `GIVEN` tables for the fields after m, given z_m = 0. */
export function findAnglesGiven(n: i32, m: i32): void {
  for (let a = m + 1; a < n; a++) {
    let square = THINNEST * THINNEST;
    for (let j = 0; j < n; j++) {
      const entry = at(VECTORS, a, j) - at(RHO, m, a) * at(VECTORS, m, j);
      put(RESIDUALS, a, j, entry);
      square += entry * entry;
    }
    const scale = 1 / sqrt(square);
    for (let j = 0; j < n; j++) put(RESIDUALS, a, j, scale * at(RESIDUALS, a, j));
    for (let b = m + 1; b < a; b++) {
      let rho = 0.0;
      for (let j = 0; j < n; j++) rho += at(RESIDUALS, a, j) * at(RESIDUALS, b, j);
      const chord = squaredChord(RESIDUALS, n, a, b, -copysign(1.0, rho));
      putBoth(GIVEN_CHORD, a, b, chord);
      putBoth(GIVEN_RHO, a, b, copysign(1 - chord / 2, rho));
      putBoth(GIVEN_SINE, a, b, max(sqrt(chord * (1 - chord / 4)), THINNEST));
    }
  }
}

/** (ρ_ai ρ_bk + ρ_ak ρ_bi − ρ_ik (ρ_ai ρ_bi + ρ_ak ρ_bk))/sin θ_ik, in a form that holds for parallel fields too. */
export function turn(i: i32, k: i32, a: i32, b: i32): f64 {
  const sums = (at(RHO, i, a) + at(RHO, k, a)) * (at(RHO, i, b) + at(RHO, k, b));
  const differences = (at(RHO, i, a) - at(RHO, k, a)) * (at(RHO, i, b) - at(RHO, k, b));
  return (at(TANGENT, i, k) * sums - at(COTANGENT, i, k) * differences) / 2;
}

// What the six pairs (i, k) of four distinct fields share. By Stein's lemma, with A_mn = (2/π)² asin ρ_(rs|mn) for the
// partial correlation of the other two fields given z_m = z_n = 0,
//
//   ⟨s_i s_k |z_a| |z_b|⟩ = ρ_ab ⟨s_i s_k s_a s_b⟩ + A_ab sin θ_ab + A_ik turn_ikab
//                           + Σ_(m = i, k) (A_ma ρ_mb sin θ_ma + A_mb ρ_ma sin θ_mb)
//
// The A_mn come from one triangular set of coordinates. For nearly dependent fields single ones are ill-conditioned, but
// they all belong to one nearby set of fields, so the sum keeps an accuracy near rounding.
import { first, second, times } from "../../../lib/lanes.as";
import { ARCSINE, GIVEN_CHORD, GIVEN_RHO, GIVEN_SINE, RHO, SINE, THINNEST, turn } from "./angles.as";
import { arctangent } from "./arctangent.as";
import { NORMALS, setEdge, signProduct } from "./signs.as";
import { at, putBoth, putItem, TABLE_BYTES } from "./tables.as";

/** The A_mn and the mean product of the signs, for the quadruple that was set last. */
const PARTIAL = memory.data(TABLE_BYTES, 16);
export let signs = 0.0;
/** The fields whose normals are in `NORMALS`. */
export const MEMBERS = memory.data(4 * 4, 16);

function copyEdge(edge: i32, m: i32, n: i32): void {
  inline.always(setEdge(edge, at(RHO, m, n), at(SINE, m, n), at(ARCSINE, m, n)));
}

/** Sets A_mn and A_rs. The arguments are cofactors of the correlation matrix, and the root of its determinant. */
function setPartials(m: i32, n: i32, r: i32, s: i32, ofRS: f64, ofMN: f64, determinant: f64): void {
  const widths = f64x2(determinant * at(SINE, m, n), determinant * at(SINE, r, s));
  const partials = times(inline.always(arctangent(f64x2(ofRS, ofMN), widths)), f64x2.splat(-4 / (Math.PI * Math.PI)));
  inline.always(putBoth(PARTIAL, m, n, first(partials)));
  inline.always(putBoth(PARTIAL, r, s, second(partials)));
}

/** The cosine and sine of the angle between c and d, given a and b, by the half-angle formulas of a spherical triangle. */
function lastAngle(b: i32, c: i32, d: i32): v128 {
  const sign = copysign(1.0, at(GIVEN_RHO, c, d));
  const along = at(GIVEN_RHO, b, c) - sign * at(GIVEN_RHO, b, d);
  const across = at(GIVEN_SINE, b, c) - at(GIVEN_SINE, b, d);
  const share =
    (at(GIVEN_CHORD, c, d) - along * along - across * across) / (4 * at(GIVEN_SINE, b, c) * at(GIVEN_SINE, b, d));
  const half = min(max(share, 0), 1);
  return f64x2(sign * (1 - 2 * half), 2 * sqrt(half * (1 - half)));
}

/** For fields in the order of a pivoted Gram–Schmidt process. */
function setPivoted(a: i32, b: i32, c: i32, d: i32): void {
  // The normals are (1, 0, 0, 0), (b0, b1, 0, 0), (c0, c1, c2, 0) and (d0, d1, d2, d3).
  const last = lastAngle(b, c, d);
  const b0 = at(RHO, a, b);
  const b1 = at(SINE, a, b);
  const c0 = at(RHO, a, c);
  const c1 = at(SINE, a, c) * at(GIVEN_RHO, b, c);
  const c2 = at(SINE, a, c) * at(GIVEN_SINE, b, c);
  const d0 = at(RHO, a, d);
  const d1 = at(SINE, a, d) * at(GIVEN_RHO, b, d);
  const d2 = at(SINE, a, d) * at(GIVEN_SINE, b, d) * first(last);
  const d3 = at(SINE, a, d) * at(GIVEN_SINE, b, d) * (second(last) + THINNEST);
  const determinant = b1 * c2 * d3;

  // The columns of their inverse, times the determinant: (·, A1, A2, A3), (0, B1, B2, B3), (0, 0, C2, C3), (0, 0, 0, D3).
  const minor = b0 * c1 - b1 * c0;
  const A1 = -b0 * c2 * d3;
  const A2 = minor * d3;
  const A3 = c2 * (b0 * d1 - b1 * d0) - minor * d2;
  const B1 = c2 * d3;
  const B2 = -c1 * d3;
  const B3 = c1 * d2 - c2 * d1;
  const C2 = b1 * d3;
  const C3 = -b1 * d2;
  const D3 = b1 * c2;
  inline.always(setPartials(a, b, c, d, C3 * D3, A1 * B1 + A2 * B2 + A3 * B3, determinant));
  inline.always(setPartials(a, c, b, d, B3 * D3, A2 * C2 + A3 * C3, determinant));
  inline.always(setPartials(a, d, b, c, B2 * C2 + B3 * C3, A3 * D3, determinant));

  v128.store(MEMBERS, i32x4(a, b, c, d));
  putItem(NORMALS, 0, 1);
  putItem(NORMALS, 4, b0);
  putItem(NORMALS, 5, b1);
  putItem(NORMALS, 8, c0);
  putItem(NORMALS, 9, c1);
  putItem(NORMALS, 10, c2);
  putItem(NORMALS, 12, d0);
  putItem(NORMALS, 13, d1);
  putItem(NORMALS, 14, d2);
  putItem(NORMALS, 15, d3);
  inline.always(copyEdge(0, a, b));
  inline.always(copyEdge(1, a, c));
  inline.always(copyEdge(2, b, c));
  inline.always(copyEdge(3, c, d));
  inline.always(copyEdge(4, b, d));
  inline.always(copyEdge(5, a, d));
  signs = signProduct(determinant);
}

/** Prepares `fourEven` for these fields. The tables of `findAnglesGiven` must be those of the first. */
export function setQuadruple(a: i32, b: i32, c: i32, d: i32): void {
  const further = select(c, b, at(SINE, a, c) > at(SINE, a, b));
  const pivot = select(d, further, at(SINE, a, d) > at(SINE, a, further));
  const r = select(c, b, pivot === b);
  const s = select(c, d, pivot === d);
  const isInOrder = at(SINE, a, r) * at(GIVEN_SINE, pivot, r) >= at(SINE, a, s) * at(GIVEN_SINE, pivot, s);
  setPivoted(a, pivot, select(r, s, isInOrder), select(s, r, isInOrder));
}

function edgeTerm(m: i32, n: i32): f64 {
  return at(PARTIAL, m, n) * at(SINE, m, n);
}

/** ⟨s_i s_k |z_a| |z_b|⟩ for the fields of the quadruple, in any order. */
export function fourEven(i: i32, k: i32, a: i32, b: i32): f64 {
  return (
    at(RHO, a, b) * signs +
    edgeTerm(a, b) +
    at(PARTIAL, i, k) * inline.always(turn(i, k, a, b)) +
    (edgeTerm(i, a) * at(RHO, i, b) + edgeTerm(i, b) * at(RHO, i, a)) +
    (edgeTerm(k, a) * at(RHO, k, b) + edgeTerm(k, b) * at(RHO, k, a))
  );
}

// The averages of fields with means h. With f the mean product of the signs of a set of fields, Stein's lemma gives
//
//   ⟨z_a z_b Π s⟩ = (ρ_ab + h_a h_b) f + Σ_m (h_a ρ_bm + h_b ρ_am − h_m ρ_am ρ_bm) ∂_m f + Σ_(m<n) turn_mnab sin θ_mn ∂_m ∂_n f
//
// where f = u_∅, ∂_m f = √(2/π) u_m and sin θ_mn ∂_m ∂_n f = (2/π) u_mn are faces of `faces.as.ts`.
import { GIVEN_RHO, GIVEN_SINE, RHO, SINE, turn } from "./angles.as";
import { EVEN, MEANS, ODD, WEIGHTS } from "./exchange.as";
import { FACES, findFaces, SHIFTS } from "./faces.as";
import { MEMBERS, signs } from "./quadruple.as";
import { NORMALS } from "./signs.as";
import { at, item, MOST_FIELDS, putItem } from "./tables.as";

/** The faces of every set of up to three fields, in rising order. */
const RECORD_BYTES: i32 = 8 * 8;
const RECORDS = memory.data(RECORD_BYTES * (((MOST_FIELDS + 3) * (MOST_FIELDS + 2) * (MOST_FIELDS + 1)) / 6), 16);

function member(place: i32): i32 {
  return load<i32>(MEMBERS + 4 * place);
}

/** Lists the fields of a set of up to three, which are its bits, in `MEMBERS`, and returns the address of its record. */
function recordOf(set: u64): usize {
  // The rank of the set among all, by the combinatorial number system. Missing fields count as a field before the first.
  let a = 0;
  let b = 0;
  let c = 0;
  for (let place = MEMBERS; set; set &= set - 1, place += 4) {
    a = b;
    b = c;
    c = i32(ctz(set)) + 1;
    store<i32>(place, c - 1);
  }
  return RECORDS + RECORD_BYTES * (((c + 2) * (c + 1) * c) / 6 + ((b + 1) * b) / 2 + a);
}

function findOwnFaces(size: i32): void {
  for (let m = 0; m < size; m++) putItem(SHIFTS, m, item(MEANS, member(m)));
  findFaces(size, signs);
}

export function bit(field: i32): u64 {
  return u64(1) << field;
}

/** Fills the record of a set. For three fields, the tables of `findAnglesGiven` must be those of the first. */
export function recordSet(set: u64): void {
  const record = recordOf(set);
  const size = i32(popcnt(set));
  const a = member(0);
  const b = member(1);
  const c = member(2);
  putItem(NORMALS, 0, 1);
  putItem(NORMALS, 4, at(RHO, a, b));
  putItem(NORMALS, 5, at(SINE, a, b));
  putItem(NORMALS, 8, at(RHO, a, c));
  putItem(NORMALS, 9, at(SINE, a, c) * at(GIVEN_RHO, b, c));
  putItem(NORMALS, 10, at(SINE, a, c) * at(GIVEN_SINE, b, c));
  findOwnFaces(size);
  memory.copy(record, FACES, RECORD_BYTES);
}

/** Follows `setQuadruple`, and prepares `shiftedFourEven`. */
export function shiftQuadruple(): void {
  findOwnFaces(4);
}

/** ⟨z_a z_b Π s⟩ over the first `size` of `MEMBERS`, which have these `faces`. */
function moment(faces: usize, size: i32, a: i32, b: i32): f64 {
  const ha = item(MEANS, a);
  const hb = item(MEANS, b);
  let singles = 0.0;
  let doubles = 0.0;
  for (let j = 0; j < size; j++) {
    const m = member(j);
    const pull = ha * at(RHO, b, m) + hb * at(RHO, a, m) - item(MEANS, m) * at(RHO, a, m) * at(RHO, b, m);
    singles += pull * item(faces, 1 << j);
    for (let l = 0; l < j; l++) doubles += inline.always(turn(m, member(l), a, b)) * item(faces, (1 << j) | (1 << l));
  }
  return (at(RHO, a, b) + ha * hb) * item(faces, 0) + Math.sqrt(2 / Math.PI) * singles + (2 / Math.PI) * doubles;
}

/** ⟨s_i s_k |z_a| |z_b|⟩, where i and k are the other two fields of the quadruple. */
export function shiftedFourEven(a: i32, b: i32): f64 {
  return moment(FACES, 4, a, b);
}

/** `factor` · ⟨z_a z_b Π s⟩ over a recorded set, and 0 for a quadruple. */
function recorded(factor: f64, set: u64, a: i32, b: i32): f64 {
  const size = i32(popcnt(set));
  return size === 4 ? 0 : factor * moment(recordOf(set), size, a, b);
}

/** Σ_ab W_ab ⟨g(z_a) g(z_b) Π s⟩ with the signs of a set of up to two fields, without the terms of quadruples. */
export function shiftedSum(n: i32, set: u64): f64 {
  let total = 0.0;
  for (let a = 0; a < n; a++) {
    for (let b = 0; b <= a; b++) {
      if (at(WEIGHTS, a, b) === 0) continue;
      const term =
        recorded(item(ODD, a) * item(ODD, b), set, a, b) +
        recorded(item(EVEN, a) * item(ODD, b), set ^ bit(a), a, b) +
        recorded(item(ODD, a) * item(EVEN, b), set ^ bit(b), a, b) +
        recorded(item(EVEN, a) * item(EVEN, b), set ^ bit(a) ^ bit(b), a, b);
      total += (b < a ? 2 : 1) * at(WEIGHTS, a, b) * term;
    }
  }
  return total;
}

// The η² term of g(z) = odd · z + even · |z| without biases. With s the sign of a field, g' = odd + even · s, and only
// products with an even number of s and |z| have an average. All but those of four distinct fields are elementary.
import { ARCSINE, findAngles, findAnglesGiven, RHO, SINE, turn } from "./angles.as";
import { fourEven, setQuadruple } from "./quadruple.as";
import { EVEN, ODD, SUMS, WANTED, WEIGHTS } from "./sums.as";
import { at, item, MOST_FIELDS, put, putItem } from "./tables.as";

/** For each student, the terms that have its sign and no other student's. */
const OWN = memory.data(8 * MOST_FIELDS, 8);

/** ⟨s_i z_a |z_b|⟩, for fields of unit variance. */
function mixed(i: i32, a: i32, b: i32): f64 {
  return (2 / Math.PI) * (at(RHO, a, b) * at(ARCSINE, i, b) + at(RHO, a, i) * at(SINE, i, b));
}

/** ⟨|z_a| |z_b|⟩ */
function moduli(a: i32, b: i32): f64 {
  return inline.always(mixed(a, a, b));
}

/** ⟨s_i s_k z_a z_b⟩ */
function signed(i: i32, k: i32, a: i32, b: i32): f64 {
  return (2 / Math.PI) * (at(RHO, a, b) * at(ARCSINE, i, k) + inline.always(turn(i, k, a, b)));
}

function evenWeight(a: i32, b: i32): f64 {
  return at(WEIGHTS, a, b) * item(EVEN, a) * item(EVEN, b);
}

function oddWeight(a: i32, b: i32): f64 {
  return at(WEIGHTS, a, b) * item(ODD, a) * item(ODD, b);
}

/** Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ */
function withNoSign(n: i32): f64 {
  let total = 0.0;
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++) total += oddWeight(a, b) * at(RHO, a, b) + evenWeight(a, b) * moduli(a, b);
  }
  return total;
}

/** Σ_ab W_ab ⟨s_i g(z_a) g(z_b)⟩ */
function withOneSign(n: i32, i: i32): f64 {
  let total = 0.0;
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++)
      total += at(WEIGHTS, a, b) * item(ODD, a) * item(EVEN, b) * inline.always(mixed(i, a, b));
  }
  return 2 * total;
}

/** Σ_ab W_ab ⟨s_i s_k g(z_a) g(z_b)⟩ for i ≠ k, without the terms `fourEven`. */
function withTwoSigns(n: i32, i: i32, k: i32): f64 {
  let total = 2 * evenWeight(i, k) * at(RHO, i, k);
  for (let a = 0; a < n; a++) {
    let row = 0.0;
    for (let b = 0; b < a; b++) row += oddWeight(a, b) * inline.always(signed(i, k, a, b));
    if (a !== i && a !== k) row += evenWeight(i, a) * mixed(k, i, a) + evenWeight(k, a) * mixed(i, k, a);
    total += 2 * row + (oddWeight(a, a) + evenWeight(a, a)) * signed(i, k, a, a);
  }
  return total;
}

function isNeeded(i: i32, k: i32, a: i32, b: i32): bool {
  return at(WANTED, i, k) !== 0 && inline.always(evenWeight(a, b)) !== 0;
}

function addFourEven(i: i32, k: i32, a: i32, b: i32): void {
  if (at(WANTED, i, k) === 0) return;
  put(SUMS, i, k, at(SUMS, i, k) + 2 * inline.always(evenWeight(a, b)) * inline.always(fourEven(i, k, a, b)));
}

function addQuadruple(a: i32, b: i32, c: i32, d: i32): void {
  const withFirst = isNeeded(a, b, c, d) || isNeeded(a, c, b, d) || isNeeded(a, d, b, c);
  if (!(withFirst || isNeeded(b, c, a, d) || isNeeded(b, d, a, c) || isNeeded(c, d, a, b))) return;
  setQuadruple(a, b, c, d);
  inline.always(addFourEven(a, b, c, d));
  inline.always(addFourEven(a, c, b, d));
  inline.always(addFourEven(a, d, b, c));
  inline.always(addFourEven(b, c, a, d));
  inline.always(addFourEven(b, d, a, c));
  inline.always(addFourEven(c, d, a, b));
}

/** Fills `SUMS` for n fields. All wanted pairs are among the first `gates`. */
export function centredSums(n: i32, gates: i32): void {
  findAngles(n);
  for (let a = 0; a + 1 < gates; a++) {
    findAnglesGiven(n, a);
    for (let b = a + 1; b < gates; b++) {
      for (let c = b + 1; c < n; c++) for (let d = c + 1; d < n; d++) addQuadruple(a, b, c, d);
    }
  }
  const odd = item(ODD, 0);
  const even = item(EVEN, 0);
  const plain = withNoSign(n);
  for (let k = 0; k < gates; k++) {
    putItem(OWN, k, withOneSign(n, k));
    for (let i = 0; i <= k; i++) {
      if (at(WANTED, i, k) === 0) continue;
      const both = i === k ? plain : withTwoSigns(n, i, k) + at(SUMS, i, k);
      put(SUMS, i, k, odd * odd * plain + odd * even * (item(OWN, i) + item(OWN, k)) + even * even * both);
    }
  }
}

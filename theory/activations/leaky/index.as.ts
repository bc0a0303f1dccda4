// The η² term of g(z) = odd · z + even · |z|. With s the sign of a field, g' = odd + even · s and |z| = s z, so I4_ikab
// is a sum of ⟨z_a z_b Π s⟩ over sets of fields. Only the sets of four are many, and each serves up to six pairs (i, k).
import { findAngles, findAnglesGiven } from "./angles.as";
import { withNoSign, withOneSign, withTwoSigns } from "./centred.as";
import { EVEN, evenWeight, ODD, SUMS, WANTED } from "./exchange.as";
import { fourEven, setQuadruple } from "./quadruple.as";
import { bit, recordSet, shiftedFourEven, shiftedSum, shiftQuadruple } from "./shifted.as";
import { at, item, MOST_FIELDS, put, putItem } from "./tables.as";

export { VECTORS } from "./angles.as";
export { EVEN, MEANS, ODD, SUMS, WANTED, WEIGHTS } from "./exchange.as";

/** For each student, the terms that have its slope's sign and no other's. */
const OWN = memory.data(8 * MOST_FIELDS, 8);

function isNeeded(i: i32, k: i32, a: i32, b: i32): bool {
  return at(WANTED, i, k) !== 0 && inline.always(evenWeight(a, b)) !== 0;
}

function addFourEven(i: i32, k: i32, a: i32, b: i32, areBiased: bool): void {
  if (at(WANTED, i, k) === 0) return;
  const mean = areBiased ? shiftedFourEven(a, b) : inline.always(fourEven(i, k, a, b));
  put(SUMS, i, k, at(SUMS, i, k) + 2 * inline.always(evenWeight(a, b)) * mean);
}

function addQuadruple(a: i32, b: i32, c: i32, d: i32, areBiased: bool): void {
  const withFirst = isNeeded(a, b, c, d) || isNeeded(a, c, b, d) || isNeeded(a, d, b, c);
  if (!(withFirst || isNeeded(b, c, a, d) || isNeeded(b, d, a, c) || isNeeded(c, d, a, b))) return;
  setQuadruple(a, b, c, d);
  if (areBiased) shiftQuadruple();
  inline.always(addFourEven(a, b, c, d, areBiased));
  inline.always(addFourEven(a, c, b, d, areBiased));
  inline.always(addFourEven(a, d, b, c, areBiased));
  inline.always(addFourEven(b, c, a, d, areBiased));
  inline.always(addFourEven(b, d, a, c, areBiased));
  inline.always(addFourEven(c, d, a, b, areBiased));
}

/** Records the sets of up to three fields. Those of three begin with one of the first `gates`. */
function recordSets(n: i32, gates: i32): void {
  recordSet(0);
  for (let a = 0; a < n; a++) {
    for (let b = a; b < n; b++) recordSet(bit(a) | bit(b));
    if (a >= gates) continue;
    findAnglesGiven(n, a);
    for (let b = a + 1; b < n; b++) for (let c = b + 1; c < n; c++) recordSet(bit(a) | bit(b) | bit(c));
  }
}

/** Fills `SUMS` for n fields. All wanted pairs are among the first `gates`. */
export function findSums(n: i32, gates: i32, areBiased: bool): void {
  findAngles(n);
  if (areBiased) recordSets(n, gates);
  for (let a = 0; a + 1 < gates; a++) {
    findAnglesGiven(n, a);
    for (let b = a + 1; b < gates; b++) {
      for (let c = b + 1; c < n; c++) for (let d = c + 1; d < n; d++) addQuadruple(a, b, c, d, areBiased);
    }
  }
  const odd = item(ODD, 0);
  const even = item(EVEN, 0);
  const plain = areBiased ? shiftedSum(n, 0) : withNoSign(n);
  for (let k = 0; k < gates; k++) {
    putItem(OWN, k, areBiased ? shiftedSum(n, bit(k)) : withOneSign(n, k));
    for (let i = 0; i <= k; i++) {
      if (at(WANTED, i, k) === 0) continue;
      let both = plain;
      if (i < k) both = at(SUMS, i, k) + (areBiased ? shiftedSum(n, bit(i) | bit(k)) : withTwoSigns(n, i, k));
      put(SUMS, i, k, odd * odd * plain + odd * even * (item(OWN, i) + item(OWN, k)) + even * even * both);
    }
  }
}

// Without biases only products with an even number of signs have a mean. All but those of four distinct fields are elementary.
import { ARCSINE, RHO, SINE, turn } from "./angles.as";
import { EVEN, evenWeight, ODD, WEIGHTS } from "./exchange.as";
import { at, item } from "./tables.as";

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

function oddWeight(a: i32, b: i32): f64 {
  return at(WEIGHTS, a, b) * item(ODD, a) * item(ODD, b);
}

/** Σ_ab W_ab ⟨g(z_a) g(z_b)⟩ */
export function withNoSign(n: i32): f64 {
  let total = 0.0;
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++) total += oddWeight(a, b) * at(RHO, a, b) + evenWeight(a, b) * moduli(a, b);
  }
  return total;
}

/** Σ_ab W_ab ⟨s_i g(z_a) g(z_b)⟩ */
export function withOneSign(n: i32, i: i32): f64 {
  let total = 0.0;
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++)
      total += at(WEIGHTS, a, b) * item(ODD, a) * item(EVEN, b) * inline.always(mixed(i, a, b));
  }
  return 2 * total;
}

/** Σ_ab W_ab ⟨s_i s_k g(z_a) g(z_b)⟩ for i ≠ k, without the terms `fourEven`. */
export function withTwoSigns(n: i32, i: i32, k: i32): f64 {
  let total = 2 * evenWeight(i, k) * at(RHO, i, k);
  for (let a = 0; a < n; a++) {
    let row = 0.0;
    for (let b = 0; b < a; b++) row += oddWeight(a, b) * inline.always(signed(i, k, a, b));
    if (a !== i && a !== k) row += evenWeight(i, a) * mixed(k, i, a) + evenWeight(k, a) * mixed(i, k, a);
    total += 2 * row + (oddWeight(a, a) + evenWeight(a, a)) * signed(i, k, a, a);
  }
  return total;
}

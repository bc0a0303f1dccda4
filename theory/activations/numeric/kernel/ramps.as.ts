// The average product of two ramps of X and Y, which have the correlation ρ. With m_jn the average of
// (X − h)^j (Y − k)^n/(j! n!) where X > h and Y > k, Stein's lemma gives (j + 1) m_j+1,n = m_j−1,n + ρ m_j,n−1 − h m_jn.
import { isNegative, minus, plus, scaled, times } from "../../../../lib/lanes.as";
import { density, owensT, upperTail } from "./normal.as";

export const RAMP_ORDER = 4;
/** Stands for zero in a quotient, which then takes its limit. */
const TINY = 1e-100;

const MOMENTS: usize = memory.data(16 * (RAMP_ORDER + 2) * (RAMP_ORDER + 2), 16);

/** The address of m_jn, for j and n from −1, where it is an integral along the edge X = h or Y = k. */
function place(j: i32, n: i32): usize {
  return MOMENTS + 16 * ((RAMP_ORDER + 2) * (j + 1) + n + 1);
}

function moment(j: i32, n: i32): v128 {
  return v128.load(place(j, n));
}

function nonzero(h: v128): v128 {
  return v128.bitselect(f64x2.splat(TINY), h, f64x2.eq(h, f64x2.splat(0)));
}

/** Writes the moments along X = h, `stride` bytes apart from `out` on, and returns that edge's term of Owen's formula. */
function edge(h: v128, k: v128, atH: v128, aboveH: v128, rho: f64, order: i32, out: usize, stride: i32): v128 {
  const sine = max(Math.sqrt((1 - rho) * (1 + rho)), TINY);
  const sign = rho > 0 ? 1.0 : -1.0;
  // k − ρh, with its digits near ρ = ±1.
  const gap = plus(minus(k, scaled(sign, h)), scaled(sign - rho, h));
  const given = scaled(1 / sine, gap);
  const atGiven = inline.always(density(given));
  const aboveGiven = inline.always(upperTail(given, atGiven));
  let before = scaled(sine, times(atH, atGiven));
  let value = times(atH, aboveGiven);
  for (let n = 0; n <= order; n++) {
    v128.store(out + n * stride, value);
    const next = scaled(1.0 / (n + 1), minus(before, times(gap, value)));
    before = scaled(sine * sine, value);
    value = next;
  }
  return minus(scaled(0.5, aboveH), owensT(h, given, aboveH, aboveGiven));
}

/** Σ a_j b_n m_jn over j and n from 1 to `order`. The a_j and then the b_n are 16 bytes apart from `factors` on. */
export function rampProduct(
  first: v128,
  atH: v128,
  aboveH: v128,
  second: v128,
  atK: v128,
  aboveK: v128,
  rho: f64,
  order: i32,
  factors: usize,
): v128 {
  const h = nonzero(first);
  const k = nonzero(second);
  const alongX = edge(h, k, atH, aboveH, rho, order, place(-1, 0), 16);
  const alongY = edge(k, h, atK, aboveK, rho, order, place(0, -1), 16 * (RAMP_ORDER + 2));
  const opposite = v128.and(f64x2.splat(0.5), v128.xor(isNegative(h), isNegative(k)));
  v128.store(place(0, 0), minus(plus(alongX, alongY), opposite));
  for (let n = 0; n < order; n++) {
    const stein = minus(plus(moment(0, n - 1), scaled(rho, moment(-1, n))), times(k, moment(0, n)));
    v128.store(place(0, n + 1), scaled(1.0 / (n + 1), stein));
  }
  let total = f64x2.splat(0);
  for (let j = 0; j < order; j++) {
    const inverse = 1.0 / (j + 1);
    let row = f64x2.splat(0);
    for (let n = 0; n <= order; n++) {
      const stein = minus(plus(moment(j - 1, n), scaled(rho, moment(j, n - 1))), times(h, moment(j, n)));
      v128.store(place(j + 1, n), scaled(inverse, stein));
      if (n) row = plus(row, scaled(load<f64>(factors + 16 * (order + n - 1)), stein));
    }
    total = plus(total, scaled(inverse * load<f64>(factors + 16 * j), row));
  }
  return total;
}

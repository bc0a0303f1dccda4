// Gaussian averages of ramps, for a block of nodes. A slot holds a number for each node.
//
// For one ramp these are T_j = ⟨max(Z − h, 0)^j⟩/j!, and j T_j = T_j−2 − h T_j−1. For two, of X and Y with the correlation ρ,
// m_jn is the average of (X − h)^j (Y − k)^n/(j! n!) where X > h and Y > k. Stein's lemma gives
// (j + 1) m_j+1,n = m_j−1,n + ρ m_j,n−1 − h m_jn.
import { horner, isWithin, minus, plus, scaled, times } from "../../../../lib/lanes.as";
import { SCALE, SLOT } from "./hermite.as";
import { boundedSize, density, FARTHEST, millsRatio, upperTail } from "./normal.as";

export const RAMP_ORDER = 4;
/** The bytes from a ramp's h to its T_0 = P(Z > h), and to the density at h. Its square needs twice its powers. */
const TAIL = SLOT * (2 * RAMP_ORDER + 2);
export const DENSITY = TAIL + SLOT;

/** Stands for zero in a quotient, which then takes its limit. */
const TINY = 1e-100;
/** The series of a wedge ends with a power below this. */
const NEGLIGIBLE = 1e-15;

const MOMENTS: usize = memory.data(SLOT * (RAMP_ORDER + 2) * (RAMP_ORDER + 2), 32);
/** k − ρh and h − ρk. */
const GAPS: usize = memory.data(2 * SLOT, 32);

/** The slot of m_jn, for j and n from −1, where it is an integral along the edge X = h or Y = k. */
function moment(j: i32, n: i32): usize {
  return MOMENTS + SLOT * ((RAMP_ORDER + 2) * (j + 1) + n + 1);
}

/** Writes (a + factor b − h c)/divisor. */
function recur(out: usize, a: usize, factor: f64, b: usize, h: usize, c: usize, divisor: f64): void {
  const inverse = 1 / divisor;
  for (let lane = 0; lane < SLOT; lane += 16) {
    const sum = plus(v128.load(a + lane), scaled(factor, v128.load(b + lane)));
    v128.store(out + lane, scaled(inverse, minus(sum, times(v128.load(h + lane), v128.load(c + lane)))));
  }
}

/** Writes (factor b − h c)/divisor. */
function recurAlone(out: usize, factor: f64, b: usize, h: usize, c: usize, divisor: f64): void {
  const inverse = 1 / divisor;
  for (let lane = 0; lane < SLOT; lane += 16) {
    const earlier = scaled(factor, v128.load(b + lane));
    v128.store(out + lane, scaled(inverse, minus(earlier, times(v128.load(h + lane), v128.load(c + lane)))));
  }
}

/** From a slot of h, writes h/16 after it, the density, and T_j up to j = `powers`. */
export function ramp(slot: usize, powers: i32): void {
  let isNear = f64x2.splat(0);
  for (let at = slot; at < slot + SLOT; at += 16) {
    isNear = v128.or(isNear, isWithin(v128.load(at), FARTHEST));
    v128.store(at, scaled(1 / SCALE, v128.load(at)), SLOT);
    v128.store(at, f64x2.splat(0), DENSITY);
    v128.store(at, v128.and(f64x2.splat(1), f64x2.lt(v128.load(at), f64x2.splat(0))), TAIL);
  }
  if (v128.any_true(isNear)) {
    for (let at = slot; at < slot + SLOT; at += 16) {
      const h = v128.load(at);
      const atH = inline.always(density(h));
      v128.store(at, atH, DENSITY);
      v128.store(at, inline.always(upperTail(h, atH, f64x2.splat(1))), TAIL);
    }
  }
  for (let j = 1, out = slot + TAIL - SLOT; j <= powers; j++, out -= SLOT)
    inline.always(recurAlone(out, 1, out + 2 * SLOT, slot, out + SLOT, j));
}

/**
 * The chance that the lesser of h and k is not passed although the greater is, over the density at the apex (a, b) of that wedge.
 * With b ≥ 0 along X − Y, and q the tangent of half its angle, it is 2 Σ q^n T_n(b) He_n−1(a)/density(b) over the odd n.
 */
function wedge(a: v128, b: v128, q: f64): v128 {
  // n! T_n(b)/density(b) and He_n−1(a), for an even and an odd n.
  let even = inline.always(millsRatio(b));
  let odd = minus(f64x2.splat(1), times(b, even));
  let evenHermite = f64x2.splat(0);
  let oddHermite = f64x2.splat(1);
  let sum = f64x2.splat(0);
  for (let n = 1.0, power = q, factor = 2 * q; power > NEGLIGIBLE; n += 2) {
    sum = plus(sum, scaled(factor, times(odd, oddHermite)));
    even = minus(scaled(n, even), times(b, odd));
    odd = minus(scaled(n + 1, odd), times(b, even));
    evenHermite = minus(times(a, oddHermite), scaled(n - 1, evenHermite));
    oddHermite = minus(times(a, evenHermite), scaled(n, oddHermite));
    power *= q * q;
    factor *= (q * q) / ((n + 1) * (n + 2));
  }
  return sum;
}

/** Writes m_jn for j and n up to 0, and the gaps. The ramps' slots are those of their h and k. */
function firstMoments(first: usize, second: usize, rho: f64, sine: f64): void {
  const sign = rho > 0 ? 1.0 : -1.0;
  const alongSum = 1 / Math.sqrt(2 + 2 * abs(rho));
  const alongDifference = 1 / (sine * 2 * alongSum);
  for (let lane = 0; lane < SLOT; lane += 16) {
    const h = v128.load(first + lane);
    const k = v128.load(second + lane);
    // These keep their digits near ρ = ±1.
    const gap = plus(minus(k, scaled(sign, h)), scaled(sign - rho, h));
    const otherGap = plus(minus(h, scaled(sign, k)), scaled(sign - rho, k));
    const given = scaled(1 / sine, gap);
    const otherGiven = scaled(1 / sine, otherGap);
    const atH = v128.load(first + lane, DENSITY);
    const atK = v128.load(second + lane, DENSITY);
    const atApex = times(atH, inline.always(density(given)));
    v128.store(GAPS + lane, gap);
    v128.store(GAPS + lane, otherGap, SLOT);
    v128.store(moment(-1, -1) + lane, atApex);
    v128.store(moment(-1, 0) + lane, inline.always(upperTail(given, atApex, atH)));
    v128.store(moment(0, -1) + lane, inline.always(upperTail(otherGiven, atApex, atK)));
  }
  for (let lane = 0; lane < SLOT; lane += 16) {
    const h = v128.load(first + lane);
    const k = scaled(sign, v128.load(second + lane));
    const a = f64x2.pmin(f64x2.pmax(scaled(alongSum, plus(h, k)), f64x2.splat(-FARTHEST)), f64x2.splat(FARTHEST));
    const b = boundedSize(scaled(alongDifference, minus(h, k)));
    const atApex = v128.load(moment(-1, -1) + lane);
    const between = v128.any_true(atApex) ? times(atApex, wedge(a, b, sine / (1 + abs(rho)))) : atApex;
    const aboveH = v128.load(first + lane, TAIL);
    const aboveK = v128.load(second + lane, TAIL);
    // At a negative ρ, the chance of X > h less that of X > h and −Y > −k.
    const both = minus(f64x2.pmin(aboveH, horner(aboveK, f64x2.splat(sign), (1 - sign) / 2)), between);
    v128.store(moment(0, 0) + lane, rho > 0 ? both : minus(aboveH, both));
  }
}

/** Σ a_j b_n m_jn over j and n from 1 to `order`, weighted and added over the nodes. The a_j and then the b_n are 16 bytes apart. */
export function rampProduct(first: usize, second: usize, rho: f64, order: i32, factors: usize, weights: usize): v128 {
  const sine = max(Math.sqrt((1 - rho) * (1 + rho)), TINY);
  firstMoments(first, second, rho, sine);
  for (let n = 0; n < order; n++) {
    const factor = n ? sine * sine : sine;
    recurAlone(moment(-1, n + 1), factor, moment(-1, n - 1), GAPS, moment(-1, n), n + 1);
    recurAlone(moment(n + 1, -1), factor, moment(n - 1, -1), GAPS + SLOT, moment(n, -1), n + 1);
    recur(moment(0, n + 1), moment(0, n - 1), rho, moment(-1, n), second, moment(0, n), n + 1);
  }
  let total = f64x2.splat(0);
  for (let j = 0; j < order; j++) {
    for (let n = 0; n <= order; n++)
      recur(moment(j + 1, n), moment(j - 1, n), rho, moment(j, n - 1), first, moment(j, n), j + 1);
    for (let lane = 0; lane < SLOT; lane += 16) {
      let row = f64x2.splat(0);
      for (let n = 1; n <= order; n++)
        row = plus(row, times(v128.load64_splat(factors + 16 * (order + n - 1)), v128.load(moment(j + 1, n) + lane)));
      total = plus(total, times(scaled(load<f64>(factors + 16 * j), v128.load(weights + lane)), row));
    }
  }
  return total;
}

import { minus, plus, times, twice } from "../../../lib/lanes.as";

// (asin(x)/x − 1)/z as polynomials in z = x². These Chebyshev fits give asin to 5e-16 for z ≤ 0.3, to 7e-17 for z ≤ 1/64,
// and to 1e-15 for z ≤ 0.009.
const WIDE = memory.data<f64>([
  0.1666666666666644, 0.07500000000216278, 0.044642856800857354, 0.030381965535755263, 0.02237149034067084,
  0.01736520146735379, 0.013819347166702857, 0.012660176211615507, 0.004221217337223846, 0.026180472464213896,
  -0.026982912260185253, 0.039387527536998854,
]);
export const NARROW = memory.data<f64>([
  0.16666666666669924, 0.07499999989577673, 0.04464291043466101, 0.03037242243282947, 0.023064096993718797,
]);
export const SMALL = memory.data<f64>([
  0.16666666666550375, 0.0750000041339212, 0.04464056322668534, 0.030788541994182725,
]);
/** The largest z of each fit. */
const WIDE_END = 0.3;
const NARROW_END = 0.015625;
export const SMALL_END = 0.009;
export const NUMBERS = memory.data<f64>([NARROW_END, WIDE_END, 0.5, Math.PI / 2]);

/** The four-term polynomial whose coefficients start at `terms`. */
function cubic(terms: usize, z: v128, z2: v128): v128 {
  const low = plus(twice(terms), times(z, twice(terms + 8)));
  return plus(low, times(z2, plus(twice(terms + 16), times(z, twice(terms + 24)))));
}

/** asin x for x² ≤ `SMALL_END`. */
export function smallArcsine(x: v128): v128 {
  const z = times(x, x);
  return plus(x, times(times(x, z), inline.always(cubic(SMALL, z, times(z, z)))));
}

function narrowArcsine(x: v128, z: v128): v128 {
  const high = plus(twice(NARROW + 16), times(z, plus(twice(NARROW + 24), times(z, twice(NARROW + 32)))));
  return plus(x, times(times(x, z), plus(twice(NARROW), times(z, plus(twice(NARROW + 8), times(z, high))))));
}

function wideArcsine(x: v128, z: v128): v128 {
  const z2 = times(z, z);
  const z4 = times(z2, z2);
  const high = plus(inline.always(cubic(WIDE + 32, z, z2)), times(z4, inline.always(cubic(WIDE + 64, z, z2))));
  return plus(x, times(times(x, z), plus(inline.always(cubic(WIDE, z, z2)), times(z4, high))));
}

/** asin x for any x, given z = x². */
export function anyArcsine(x: v128, z: v128): v128 {
  const far = f64x2.gt(z, twice(NUMBERS + 8));
  if (!v128.any_true(far)) return inline.always(wideArcsine(x, z));
  // asin |x| = π/2 − 2 asin √((1 − |x|)/2)
  const half = minus(twice(NUMBERS + 16), times(twice(NUMBERS + 16), f64x2.abs(x)));
  const angle = inline.always(wideArcsine(v128.bitselect(f64x2.sqrt(half), x, far), v128.bitselect(half, z, far)));
  const folded = minus(twice(NUMBERS + 24), plus(angle, angle));
  return v128.bitselect(v128.or(folded, v128.xor(x, f64x2.abs(x))), angle, far);
}

/** The same, where most x are small. */
export function arcsine(x: v128): v128 {
  const z = times(x, x);
  return v128.any_true(f64x2.gt(z, twice(NUMBERS)))
    ? inline.always(anyArcsine(x, z))
    : inline.always(narrowArcsine(x, z));
}

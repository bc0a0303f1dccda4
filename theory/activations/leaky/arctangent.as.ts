import { minus, plus, times } from "../../../lib/lanes.as";

/** (atan(t)/t − 1)/z as a polynomial in z = t²: a Chebyshev fit that gives atan to 6e-17 for |t| ≤ tan(π/8). */
const ARCTANGENT = memory.data<f64>([
  -0.3333333333333325, 0.19999999999898407, -0.1428571426609662, 0.11111109636534361, -0.09090852557176049,
  0.0769105515839315, -0.06649613695291669, 0.05736332165907643, -0.04483334622272886, 0.02275052699336167,
]);
const LIMITS = memory.data<f64>([Math.SQRT2 - 1, Math.PI / 4]);

/** Two terms of that polynomial, over the power of the first. */
function twoTerms(index: usize, z: v128): v128 {
  return plus(v128.load64_splat(ARCTANGENT + 8 * index), times(z, v128.load64_splat(ARCTANGENT + 8 * index, 8)));
}

/** atan(y/x) for x ≥ 0. The point is first turned to the nearest multiple of π/4. */
export function arctangent(y: v128, x: v128): v128 {
  const tangent = v128.load64_splat(LIMITS, 0);
  const eighthTurn = v128.load64_splat(LIMITS, 8);
  const height = f64x2.abs(y);
  const isPastFirst = f64x2.gt(height, times(tangent, x));
  const isPastSecond = f64x2.gt(times(tangent, height), x);
  const t = f64x2.div(
    minus(v128.andnot(height, isPastSecond), v128.and(x, isPastFirst)),
    plus(v128.andnot(x, isPastSecond), v128.and(height, isPastFirst)),
  );
  const z = times(t, t);
  const z2 = times(z, z);
  const z4 = times(z2, z2);
  const low = plus(inline.always(twoTerms(0, z)), times(z2, inline.always(twoTerms(2, z))));
  const middle = plus(inline.always(twoTerms(4, z)), times(z2, inline.always(twoTerms(6, z))));
  const series = plus(low, times(z4, plus(middle, times(z4, inline.always(twoTerms(8, z))))));
  const turned = plus(v128.and(eighthTurn, isPastFirst), v128.and(eighthTurn, isPastSecond));
  return v128.xor(plus(turned, plus(t, times(times(t, z), series))), v128.xor(y, height));
}

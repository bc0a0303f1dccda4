// The transcendental functions of balls. Each reduces its argument and sums a series.
import { cached, lazy } from "../../lib/cache.js";
import {
  abs,
  arithmetic,
  type Ball,
  exactly,
  fault,
  HALF,
  isExactZero,
  log10,
  magnitude,
  maybeZero,
  negate,
  ONE,
  parseBall,
  rescale,
  signOf,
  sizeOf,
  TWO,
  ten,
  toNumber,
  upperSize,
  within,
  ZERO,
} from "./ball.js";

/** The integer in `a`, if `a` is narrow and holds one. */
export function integerIn(a: Ball): bigint | undefined {
  if (isExactZero(a)) return 0n;
  if (upperSize(a) > 4000 || log10(a.radius) + Number(a.exponent) > -9) return undefined;
  if (a.exponent >= 0n) return a.mid * ten(Number(a.exponent));
  if (upperSize(a) < -1) return maybeZero(a) ? 0n : undefined;
  const unit = ten(Number(-a.exponent));
  const nearest = (a.mid + (a.mid < 0n ? -unit : unit) / 2n) / unit;
  return magnitude(a.mid - nearest * unit) <= a.radius ? nearest : undefined;
}

/** The tangent numbers T₁ … T_count, from which B₂ₖ = (−1)^(k−1) 2k Tₖ/(4ᵏ(4ᵏ − 1)). */
function tangentNumbers(count: number): bigint[] {
  const T = [0n, 1n];
  for (let k = 2; k <= count; k++) T[k] = BigInt(k - 1) * T[k - 1];
  for (let k = 2; k <= count; k++) {
    for (let j = k; j <= count; j++) T[j] = BigInt(j - k) * T[j - 1] + BigInt(j - k + 2) * T[j];
  }
  return T;
}

function createFunctions(digits: number) {
  const { add, subtract, multiply, divide, sqrt, max } = arithmetic(digits);
  const square = (a: Ball): Ball => multiply(a, a);
  /** The series are summed in integers, with guard digits for the rounding of their terms. */
  const places = digits + 8;
  const bits = BigInt(Math.ceil(places * Math.log2(10)));

  /** Σₙ yⁿ Π_{k≤n} above(k)/below(k), for a series whose slope in y is at most 4·max(1, sum). */
  const series = (y: Ball, above: (k: bigint) => bigint, below: (k: bigint) => bigint): Ball => {
    const fixed = rescale(y, BigInt(-places));
    const factor = (fixed.mid << bits) / ten(places);
    let total = 0n;
    for (let term = 1n << bits, k = 1n; term !== 0n; k++) {
      total += term;
      term = (((term * factor) >> bits) * above(k)) / below(k);
    }
    const radius = ((magnitude(total) >> bits) + 1n) * (4n * fixed.radius + ten(6));
    return { mid: (total * ten(places)) >> bits, radius, exponent: BigInt(-places) };
  };
  const unity = (): bigint => 1n;
  const odd = (k: bigint): bigint => 2n * k + 1n;
  const even = (k: bigint): bigint => 2n * k;

  // Euler: atan x = x/(1 + x²) Σ (2n)!!/(2n+1)!! (x²/(1 + x²))ⁿ.
  const atanNearZero = (a: Ball): Ball => {
    const front = divide(a, add(ONE, square(a)));
    return multiply(front, series(multiply(front, a), even, odd));
  };
  // ln x = 2t Σ t²ⁿ/(2n+1), with t = (x − 1)/(x + 1).
  const lnNearOne = (a: Ball): Ball => {
    const t = divide(subtract(a, ONE), add(a, ONE));
    return multiply(
      multiply(TWO, t),
      series(square(t), (k) => 2n * k - 1n, odd),
    );
  };
  const halfPi = lazy(() => multiply(TWO, atanNearZero(ONE)));
  const pi = lazy(() => multiply(TWO, halfPi()));
  const rootPi = lazy(() => sqrt(pi()));
  const lnTen = lazy(() => add(multiply(exactly(3), lnNearOne(TWO)), lnNearOne(parseBall("1.25"))));

  /** The whole multiples of `period` in `a`, and the rest, unless too few digits are left for it. */
  const reduce = (a: Ball, period: Ball): [count: bigint, rest: Ball] | undefined => {
    if (upperSize(a) > digits - 5) return undefined;
    const count = rescale(divide(a, period), 0n).mid;
    const rest = subtract(a, multiply(exactly(count), period));
    return log10(rest.radius) + Number(rest.exponent) < -2 ? [count, rest] : undefined;
  };
  const exp = (a: Ball): Ball => {
    if (isExactZero(a)) return ONE;
    const reduced = reduce(a, lnTen());
    if (reduced)
      return multiply(
        exactly(1, reduced[0]),
        series(reduced[1], unity, (k) => k),
      );
    if (signOf(a) >= 0 || sizeOf(a) < 1) fault("unresolved");
    return within(exactly(1, -3n * ten(Math.floor(Math.min(sizeOf(a), digits)) - 1)));
  };
  const ln = (a: Ball): Ball => {
    if (signOf(a) <= 0) fault(maybeZero(a) ? "unresolved" : "complex");
    if (Math.abs(sizeOf(a)) < 0.01) return lnNearOne(a);
    const tens = BigInt(Math.round(log10(a.mid)));
    const leading = { ...a, exponent: -tens };
    const guess = parseBall((sizeOf(leading) * Math.LN10).toFixed(15));
    const rest = add(guess, lnNearOne(multiply(leading, exp(negate(guess)))));
    return add(rest, multiply(exactly(a.exponent + tens), lnTen()));
  };
  const wholePower = (a: Ball, n: bigint): Ball => {
    if (n <= 1n) return n === 1n ? a : n === 0n ? ONE : divide(ONE, wholePower(a, -n));
    const half = square(wholePower(a, n / 2n));
    return n % 2n ? multiply(half, a) : half;
  };
  const power = (a: Ball, b: Ball): Ball => {
    const n = integerIn(b);
    if (n !== undefined && b.radius === 0n && magnitude(n) < 1e6) return wholePower(a, n);
    if (maybeZero(a)) {
      if (signOf(b) <= 0) fault("unresolved");
      return isExactZero(a) ? ZERO : within(power(exactly(within(a).radius, a.exponent), b));
    }
    if (a.mid < 0n && n === undefined)
      fault(log10(b.radius) + Number(b.exponent) < -9 && upperSize(b) < digits ? "complex" : "unresolved");
    const size = exp(multiply(b, ln(abs(a))));
    return a.mid < 0n && (n as bigint) % 2n ? negate(size) : size;
  };
  const withSignOf = (a: Ball, value: Ball): Ball => (a.mid < 0n ? negate(value) : value);
  const atan = (a: Ball): Ball =>
    upperSize(a) < 0.01 ? atanNearZero(a) : subtract(withSignOf(a, halfPi()), atanNearZero(divide(ONE, a)));
  const sin = (a: Ball): Ball => {
    const reduced = reduce(a, pi());
    if (!reduced) return within(ONE);
    const [turns, x] = reduced;
    const value = multiply(
      x,
      series(negate(square(x)), unity, (k) => even(k) * odd(k)),
    );
    return turns % 2n ? negate(value) : value;
  };
  const tanh = (a: Ball): Ball => {
    const decay = exp(negate(multiply(TWO, abs(a))));
    return withSignOf(a, divide(subtract(ONE, decay), add(ONE, decay)));
  };

  /** Whether the asymptotic series of erfc reaches every digit before it diverges: its least term is exp(−x²). */
  const isFar = (a: Ball): boolean => !maybeZero(a) && 2 * sizeOf(a) > Math.log10(2.4 * places);
  const bell = (a: Ball): Ball => divide(exp(negate(square(a))), rootPi());
  // erf x = 2x/√π exp(−x²) Σ (2x²)ⁿ/(2n+1)!!.
  const erf = (a: Ball): Ball => {
    if (isFar(a)) return withSignOf(a, subtract(ONE, erfc(abs(a))));
    if (maybeZero(a)) return within(multiply(TWO, a));
    return multiply(
      multiply(multiply(TWO, a), bell(a)),
      series(square(a), () => 2n, odd),
    );
  };
  // erfc x ~ exp(−x²)/(√π x) Σ (2n−1)!!/(−2x²)ⁿ. Nearer in, 1 − erf x is taken with the digits that it cancels.
  const erfc = (a: Ball): Ball => {
    if (signOf(a) <= 0 || sizeOf(a) < 0.3) return subtract(ONE, erf(a));
    if (isFar(a))
      return multiply(
        divide(bell(a), a),
        series(divide(negate(HALF), square(a)), (k) => 2n * k - 1n, unity),
      );
    // The middle is taken as exact. The slope of ln erfc, below 2x + 1, then gives the error.
    const middle = arithmetic(2 * places + 10).subtract(ONE, functions(2 * places + 10).erf({ ...a, radius: 0n }));
    return multiply(middle, add(ONE, multiply(multiply(exactly(4), a), { ...a, mid: 0n })));
  };

  /** B₂ₖ/(2k(2k − 1)). With x above `digits`, the term after the last is below 10^−digits. */
  const stirling = lazy(() =>
    tangentNumbers(Math.ceil(digits / 2))
      .map((T, i) => [T, BigInt(i)])
      .slice(1)
      .map(([T, k]) => divide(exactly(k % 2n ? T : -T), exactly(4n ** k * (4n ** k - 1n) * (2n * k - 1n)))),
  );
  /** 1/Γ(x), which unlike Γ has a value everywhere. */
  const inverseGamma = (a: Ball): Ball => {
    const n = a.radius === 0n ? integerIn(a) : undefined;
    if (n !== undefined && n <= 0n) return ZERO;
    if (signOf(a) < 0) return divide(sin(multiply(pi(), a)), multiply(pi(), inverseGamma(subtract(ONE, a))));
    let [x, rising] = [a, ONE];
    for (let k = toNumber(a); k < digits; k++) [x, rising] = [add(x, ONE), multiply(rising, x)];
    const step = divide(ONE, square(x));
    const tail = stirling().reduceRight((total, c) => add(c, multiply(total, step)));
    const leading = subtract(multiply(subtract(x, HALF), ln(x)), x);
    const logarithm = add(add(leading, divide(tail, x)), within(exactly(1, BigInt(-digits))));
    return divide(multiply(rising, exp(negate(logarithm))), sqrt(multiply(TWO, pi())));
  };
  const gamma = (a: Ball): Ball => {
    const n = a.radius === 0n ? integerIn(a) : undefined;
    if (n === undefined || n < 1n || n > 500n) return divide(ONE, inverseGamma(a));
    let product = 1n;
    for (let k = 2n; k < n; k++) product *= k;
    return multiply(exactly(product), ONE);
  };

  const sign = (a: Ball): Ball => (maybeZero(a) && !isExactZero(a) ? within(ONE) : exactly(signOf(a)));
  return {
    ...{ "+": add, "-": subtract, "*": multiply, "/": divide, "^": power, negate, abs, max, sign, within },
    ...{ pi, sqrt, exp, ln, sin, atan, tanh, erf, erfc, gamma, inverseGamma },
    kron: (a: Ball, b: Ball): Ball => (maybeZero(subtract(a, b)) ? ONE : ZERO),
    // The slope of |x| and the slope of a step, neither of which has a value at zero.
    side: (a: Ball): Ball => (maybeZero(a) ? fault("unresolved") : sign(a)),
    dirac: (a: Ball): Ball => (maybeZero(a) ? fault("unresolved") : ZERO),
    // The value `a`, given that `pivot` of a covariance matrix is not negative.
    given: (pivot: Ball, a: Ball): Ball => (signOf(pivot) < 0 ? fault("outside") : a),
  };
}

/** The primitive operations on balls of `digits` significant digits, by name. They throw a `Fault`. */
export const functions: (digits: number) => Record<string, (...args: Ball[]) => Ball> = cached(
  Number.POSITIVE_INFINITY,
  createFunctions,
);

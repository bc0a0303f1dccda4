// The sums of arcsines in the erf η² term, for two pairs (i, k) at a time. Arrays are passed as byte addresses.

// (asin(x)/x − 1)/z as a polynomial in z = x²: Chebyshev fits that give asin to 5e-16 for z ≤ 0.3 and to 1e-18 for z ≤ 1/64.
const WIDE = memory.data<f64>([
  0.1666666666666644, 0.07500000000216278, 0.044642856800857354, 0.030381965535755263, 0.02237149034067084,
  0.01736520146735379, 0.013819347166702857, 0.012660176211615507, 0.004221217337223846, 0.026180472464213896,
  -0.026982912260185253, 0.039387527536998854,
]);
const NARROW = memory.data<f64>([
  0.16666666666666657, 0.07500000000047533, 0.04464285678827665, 0.03038204108246504, 0.02236027496708682,
  0.01802355275371771,
]);

/** The six-term polynomial whose coefficients start at `terms`. */
function quintic(terms: usize, z: v128, z2: v128): v128 {
  const low = f64x2.add(v128.load64_splat(terms, 0), f64x2.mul(z, v128.load64_splat(terms, 8)));
  const middle = f64x2.add(v128.load64_splat(terms, 16), f64x2.mul(z, v128.load64_splat(terms, 24)));
  const high = f64x2.add(v128.load64_splat(terms, 32), f64x2.mul(z, v128.load64_splat(terms, 40)));
  return f64x2.add(low, f64x2.mul(z2, f64x2.add(middle, f64x2.mul(z2, high))));
}

function wideArcsine(x: v128, z: v128): v128 {
  const z2 = f64x2.mul(z, z);
  const tail = f64x2.mul(f64x2.mul(z2, f64x2.mul(z2, z2)), inline.always(quintic(WIDE + 48, z, z2)));
  return f64x2.add(x, f64x2.mul(f64x2.mul(x, z), f64x2.add(inline.always(quintic(WIDE, z, z2)), tail)));
}

function arcsine(x: v128, narrow: v128, wide: v128): v128 {
  const z = f64x2.mul(x, x);
  if (!v128.any_true(f64x2.gt(z, narrow))) {
    return f64x2.add(x, f64x2.mul(f64x2.mul(x, z), inline.always(quintic(NARROW, z, f64x2.mul(z, z)))));
  }
  const far = f64x2.gt(z, wide);
  const direct = inline.always(wideArcsine(x, z));
  if (!v128.any_true(far)) return direct;
  // asin |x| = π/2 − 2 asin √((1 − |x|)/2)
  const half = f64x2.mul(f64x2.splat(0.5), f64x2.sub(f64x2.splat(1), f64x2.abs(x)));
  const angle = inline.always(wideArcsine(f64x2.sqrt(half), half));
  const folded = f64x2.sub(f64x2.splat(Math.PI / 2), f64x2.add(angle, angle));
  return v128.bitselect(v128.or(folded, v128.xor(x, f64x2.abs(x))), direct, far);
}

function both(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/**
 * For each pair, writes Σ_ab W_ab asin ρ'_ab and 1/√det(1 + Σ_pp), in blocks of two pairs. `pairs` holds an even
 * number of (i, k) as 32-bit integers, and `work` has room for 48 bytes a field. Σ' = Σ − u uᵀ − w wᵀ.
 */
export function sums(n: i32, sigma: usize, weights: usize, pairs: usize, count: i32, work: usize, out: usize): void {
  const one = f64x2.splat(1);
  const narrow = f64x2.splat(1.0 / 64.0);
  const wide = f64x2.splat(0.3);
  const row: usize = 8 * n;
  for (let pair = 0; pair < count; pair += 2, pairs += 16, out += 32) {
    const i0: usize = load<u32>(pairs, 0);
    const k0: usize = load<u32>(pairs, 4);
    const i1: usize = load<u32>(pairs, 8);
    const k1: usize = load<u32>(pairs, 12);
    const ii = both(sigma + i0 * (row + 8), sigma + i1 * (row + 8));
    const kk = both(sigma + k0 * (row + 8), sigma + k1 * (row + 8));
    const first = f64x2.div(one, f64x2.sqrt(f64x2.add(one, ii)));
    const lean = f64x2.mul(first, both(sigma + i0 * row + 8 * k0, sigma + i1 * row + 8 * k1));
    const second = f64x2.div(one, f64x2.sqrt(f64x2.add(one, f64x2.sub(kk, f64x2.mul(lean, lean)))));
    let diagonal = f64x2.splat(0);
    for (let a: usize = 0, at = work; a < row; a += 8, at += 48) {
      const u = f64x2.mul(first, both(sigma + i0 * row + a, sigma + i1 * row + a));
      const w = f64x2.mul(second, f64x2.sub(both(sigma + k0 * row + a, sigma + k1 * row + a), f64x2.mul(lean, u)));
      const variance = f64x2.sub(v128.load64_splat(sigma + a * (n + 1)), f64x2.add(f64x2.mul(u, u), f64x2.mul(w, w)));
      const square = f64x2.div(one, f64x2.add(one, variance));
      v128.store(at, u, 0);
      v128.store(at, w, 16);
      v128.store(at, f64x2.sqrt(square), 32);
      const angle = inline.always(arcsine(f64x2.mul(variance, square), narrow, wide));
      diagonal = f64x2.add(diagonal, f64x2.mul(angle, v128.load64_splat(weights + a * (n + 1))));
    }
    let lower = f64x2.splat(0);
    for (let top = row, own = work + 48; top < row * n; top += row, own += 48) {
      const u = v128.load(own, 0);
      const w = v128.load(own, 16);
      const s = v128.load(own, 32);
      for (let entry = top, at = work; at < own; entry += 8, at += 48) {
        const explained = f64x2.add(f64x2.mul(u, v128.load(at, 0)), f64x2.mul(w, v128.load(at, 16)));
        const rho = f64x2.mul(f64x2.sub(v128.load64_splat(sigma + entry), explained), f64x2.mul(s, v128.load(at, 32)));
        const angle = inline.always(arcsine(rho, narrow, wide));
        lower = f64x2.add(lower, f64x2.mul(angle, v128.load64_splat(weights + entry)));
      }
    }
    v128.store(out, f64x2.add(diagonal, f64x2.add(lower, lower)), 0);
    v128.store(out, f64x2.mul(first, second), 16);
  }
}

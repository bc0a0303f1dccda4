// Complex arrays over (k, s), at byte addresses. The row of one k holds `size` real parts and then as many imaginary ones.

export { multiply } from "../../../lib/matrix-product.as";

/** A row of exp(i m φ), m = 0, 1, …, for each of `count` angles φ. */
export function waves(angles: usize, count: i32, size: i32, out: usize): void {
  const half: usize = 8 * size;
  for (let j = 0; j < count; j++, out += 2 * half) {
    NativeMath.sincos(load<f64>(angles + 8 * j));
    const cos = NativeMath.sincos_cos;
    const sin = NativeMath.sincos_sin;
    const turnRe = f64x2.splat(cos * cos - sin * sin);
    const turnIm = f64x2.splat(2 * cos * sin);
    let re = f64x2(1, cos);
    let im = f64x2(0, sin);
    for (let at = out; at < out + half; at += 16) {
      v128.store(at, re);
      v128.store(at + half, im);
      const next = inline.always(realPart(re, im, turnRe, turnIm));
      im = inline.always(imaginaryPart(re, im, turnRe, turnIm));
      re = next;
    }
  }
}

function realPart(aRe: v128, aIm: v128, bRe: v128, bIm: v128): v128 {
  return f64x2.sub(f64x2.mul(aRe, bRe), f64x2.mul(aIm, bIm));
}

function imaginaryPart(aRe: v128, aIm: v128, bRe: v128, bIm: v128): v128 {
  return f64x2.add(f64x2.mul(aRe, bIm), f64x2.mul(aIm, bRe));
}

/** A real matrix with a column for each z. Its rows k = −n … n hold w sin(|k| step z) if k < 0, and else w cos(k step z). */
export function harmonics(z: usize, w: usize, count: i32, n: i32, step: f64, out: usize): void {
  const line: usize = 8 * count;
  for (let j: usize = 0; j < line; j += 8) {
    NativeMath.sincos(step * load<f64>(z + j));
    const cos = NativeMath.sincos_cos;
    const sin = NativeMath.sincos_sin;
    let re = load<f64>(w + j);
    let im = 0.0;
    for (let k = 0; k <= n; k++) {
      store<f64>(out + usize(n - k) * line + j, im);
      store<f64>(out + usize(n + k) * line + j, re);
      const next = re * cos - im * sin;
      im = re * sin + im * cos;
      re = next;
    }
  }
}

/** A real matrix with a column for each z. Its rows k = −n … n hold w exp(λz − λ²/2), with λ = k step. */
export function exponentials(z: usize, w: usize, count: i32, n: i32, step: f64, out: usize): void {
  const line: usize = 8 * count;
  const fading = Math.exp(-step * step);
  for (let j: usize = 0; j < line; j += 8) {
    let rise = Math.exp(step * (load<f64>(z + j) - step / 2));
    let fall = fading / rise;
    let up = load<f64>(w + j);
    let down = up;
    for (let k = 0; k <= n; k++) {
      store<f64>(out + usize(n - k) * line + j, down);
      store<f64>(out + usize(n + k) * line + j, up);
      up *= rise;
      down *= fall;
      rise *= fading;
      fall *= fading;
    }
  }
}

/** Each of `rows` real rows times z. */
export function timesNodes(source: usize, z: usize, count: i32, rows: i32, out: usize): void {
  const line: usize = 8 * count;
  for (let row = 0; row < rows; row++, source += line, out += line) {
    for (let j: usize = 0; j < line; j += 8) store<f64>(out + j, load<f64>(source + j) * load<f64>(z + j));
  }
}

/** Turns the sums over the rows of `harmonics` into those over exp(i k step z). */
export function joinHarmonics(array: usize, n: i32, size: i32): void {
  const half: usize = 8 * size;
  for (let k = 1; k <= n; k++) {
    const up = array + usize(n + k) * 2 * half;
    const down = array + usize(n - k) * 2 * half;
    for (let j: usize = 0; j < half; j += 16) {
      const cosRe = v128.load(up + j);
      const cosIm = v128.load(up + half + j);
      const sinRe = v128.load(down + j);
      const sinIm = v128.load(down + half + j);
      v128.store(up + j, f64x2.sub(cosRe, sinIm));
      v128.store(up + half + j, f64x2.add(cosIm, sinRe));
      v128.store(down + j, f64x2.add(cosRe, sinIm));
      v128.store(down + half + j, f64x2.sub(cosIm, sinRe));
    }
  }
}

/** out = keep·out + sign·a b, entry by entry. With `fold`, all rows of the product are added to one row of `out`. */
function combine(a: usize, b: usize, rows: i32, size: i32, out: usize, keep: bool, sign: f64, fold: bool): void {
  const half: usize = 8 * size;
  const factor = f64x2.splat(sign);
  for (let row = 0; row < rows; row++, a += 2 * half, b += 2 * half, out += fold ? 0 : 2 * half) {
    for (let j: usize = 0; j < half; j += 16) {
      const aRe = v128.load(a + j);
      const aIm = v128.load(a + half + j);
      const bRe = v128.load(b + j);
      const bIm = v128.load(b + half + j);
      let re = inline.always(realPart(aRe, aIm, bRe, bIm));
      let im = inline.always(imaginaryPart(aRe, aIm, bRe, bIm));
      if (keep) {
        re = f64x2.add(v128.load(out + j), f64x2.mul(factor, re));
        im = f64x2.add(v128.load(out + half + j), f64x2.mul(factor, im));
      }
      v128.store(out + j, re);
      v128.store(out + half + j, im);
    }
  }
}

/** out = a b. */
export function times(a: usize, b: usize, rows: i32, size: i32, out: usize): void {
  inline.always(combine(a, b, rows, size, out, false, 1, false));
}

/** out −= a b. */
export function subtractProduct(a: usize, b: usize, rows: i32, size: i32, out: usize): void {
  inline.always(combine(a, b, rows, size, out, true, -1, false));
}

/** The one row Σ_k a b. */
export function contract(a: usize, b: usize, rows: i32, size: i32, out: usize): void {
  memory.fill(out, 0, 16 * size);
  inline.always(combine(a, b, rows, size, out, true, 1, true));
}

// A small matrix serves for dozens of solutions, and a product with its inverse is far faster than two substitutions.
import { plus } from "./pairs.as";

function swap(first: usize, second: usize, step: usize, count: usize): void {
  for (let k: usize = 0; k < count; k++, first += step, second += step) {
    const held = load<f64>(first);
    store<f64>(first, load<f64>(second));
    store<f64>(second, held);
  }
}

/**
 * Writes the n columns of (1 − cJ)⁻¹, a vector each, by Gauss–Jordan elimination. J is n × n by rows, and `pivots` has
 * room for n integers. False if the matrix is singular.
 */
export function invert(line: usize, n: usize, c: f64, J: usize, out: usize, pivots: usize): bool {
  const end = out + n * line;
  memory.fill(out, 0, n * line);
  for (let j: usize = 0; j < n; j++) {
    for (let i: usize = 0; i < n; i++)
      store<f64>(out + j * line + 8 * i, f64(i === j) - c * load<f64>(J + 8 * (i * n + j)));
  }
  for (let j: usize = 0, own = out; j < n; j++, own += line) {
    let best = own;
    for (let other = own + line; other < end; other += line) {
      if (abs(load<f64>(other + 8 * j)) > abs(load<f64>(best + 8 * j))) best = other;
    }
    store<u32>(pivots + 4 * j, u32((best - out) / line));
    if (best !== own) swap(own, best, 8, n);
    const pivot = load<f64>(own + 8 * j);
    if (!(abs(pivot) > 0)) return false;
    store<f64>(own + 8 * j, 1);
    for (let i: usize = 0; i < line; i += 16) v128.store(own + i, f64x2.div(v128.load(own + i), f64x2.splat(pivot)));
    for (let other = out; other < end; other += line) {
      if (other === own) continue;
      const factor = -load<f64>(other + 8 * j);
      const both = f64x2.splat(factor);
      for (let x = other, y = own; x < other + line; x += 32, y += 32) {
        v128.store(x, plus(v128.load(x), both, v128.load(y)));
        v128.store(x, plus(v128.load(x, 16), both, v128.load(y, 16)), 16);
      }
      store<f64>(other + 8 * j, factor * load<f64>(own + 8 * j));
    }
  }
  for (let j = n; j-- > 0; ) {
    const other: usize = load<u32>(pivots + 4 * j);
    if (other !== j) swap(out + 8 * j, out + 8 * other, line, n);
  }
  return true;
}

/** out = Σ_j x_j columns_j. */
export function multiply(line: usize, n: usize, columns: usize, x: usize, out: usize): void {
  for (let i: usize = 0; i < line; i += 64) {
    let first = f64x2.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let j: usize = 0, at = columns + i; j < n; j++, at += line) {
      const factor = v128.load64_splat(x + 8 * j);
      first = plus(first, factor, v128.load(at, 0));
      second = plus(second, factor, v128.load(at, 16));
      third = plus(third, factor, v128.load(at, 32));
      fourth = plus(fourth, factor, v128.load(at, 48));
    }
    v128.store(out + i, first, 0);
    v128.store(out + i, second, 16);
    v128.store(out + i, third, 32);
    v128.store(out + i, fourth, 48);
  }
}

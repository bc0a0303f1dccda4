// A small matrix serves for dozens of solutions, and a product with its inverse is far faster than two substitutions.
import { plus } from "./pairs.as";

function swap(first: usize, second: usize, step: usize, count: usize): void {
  for (let k: usize = 0; k < count; k++, first += step, second += step) {
    const held = load<f64>(first);
    store<f64>(first, load<f64>(second));
    store<f64>(second, held);
  }
}

/** Adds factors_j times `own` to each of the n vectors from `out` on. */
function addMultiples(line: usize, n: usize, own: usize, factors: usize, out: usize): void {
  for (let i: usize = 0; i < line; i += 64) {
    const first = v128.load(own + i, 0);
    const second = v128.load(own + i, 16);
    const third = v128.load(own + i, 32);
    const fourth = v128.load(own + i, 48);
    for (let from = factors, at = out + i; from < factors + 8 * n; from += 8, at += line) {
      const factor = v128.load64_splat(from);
      v128.store(at, plus(v128.load(at, 0), factor, first), 0);
      v128.store(at, plus(v128.load(at, 16), factor, second), 16);
      v128.store(at, plus(v128.load(at, 32), factor, third), 32);
      v128.store(at, plus(v128.load(at, 48), factor, fourth), 48);
    }
  }
}

/**
 * Writes the n columns of (1 − cJ)⁻¹, a vector each, by Gauss–Jordan elimination. J is n × n by rows, and `pivots` and
 * `spare` have room for n numbers. False if the matrix is singular.
 */
export function invert(line: usize, n: usize, c: f64, J: usize, out: usize, pivots: usize, spare: usize): bool {
  const end = out + n * line;
  memory.fill(out, 0, n * line);
  for (let j: usize = 0; j < n; j++) {
    for (let i: usize = 0; i < n; i++)
      store<f64>(out + j * line + 8 * i, f64(i === j) - c * load<f64>(J + 8 * (i * n + j)));
  }
  for (let j: usize = 0, own = out; j < n; j++, own += line) {
    let best = own;
    let largest = abs(load<f64>(own + 8 * j));
    for (let other = own + line; other < end; other += line) {
      const size = abs(load<f64>(other + 8 * j));
      if (size > largest) {
        best = other;
        largest = size;
      }
    }
    store<u32>(pivots + 4 * j, u32((best - out) / line));
    if (best !== own) swap(own, best, 8, n);
    const pivot = load<f64>(own + 8 * j);
    if (!(abs(pivot) > 0)) return false;
    for (let at = out + 8 * j, to = spare; at < end; at += line, to += 8) {
      store<f64>(to, -load<f64>(at));
      store<f64>(at, 0);
    }
    store<f64>(spare + 8 * j, 0);
    store<f64>(own + 8 * j, 1);
    const reciprocal = f64x2.splat(1 / pivot);
    for (let at = own; at < own + line; at += 16) v128.store(at, f64x2.mul(v128.load(at), reciprocal));
    addMultiples(line, n, own, spare, out);
  }
  for (let j = n; j-- > 0; ) {
    const other: usize = load<u32>(pivots + 4 * j);
    if (other !== j) swap(out + 8 * j, out + 8 * other, line, n);
  }
  return true;
}

/** out = Σ_j x_j columns_j. It may be one of those. */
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

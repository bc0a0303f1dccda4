// The η² term by an arcsine for each (i, k, a, b).
import { both, minus, plus, times, twice } from "../../../lib/lanes.as";
import { anyArcsine, NARROW, NUMBERS } from "./arcsine.as";
import { deferred, n, out, pairs, row, sigma, weights, work } from "./layout.as";

/** Σ W asin ρ' over the `deferred` entries, each of which is two ρ' and their W in 32 bytes. */
function deferredSum(end: usize): v128 {
  let sum = f64x2.splat(0);
  for (let at = deferred; at < end; at += 32) {
    const rho = v128.load(at);
    sum = plus(sum, times(inline.always(anyArcsine(rho, times(rho, rho))), twice(at + 16)));
  }
  return sum;
}

/**
 * The sum over b < a, and over the entries deferred up to `end`. Large entries join those, so that this loop has
 * registers for all that it needs.
 */
function lowerSum(end: usize): v128 {
  const limit = twice(NUMBERS);
  const c3 = twice(NARROW);
  const c5 = twice(NARROW + 8);
  const c7 = twice(NARROW + 16);
  const c9 = twice(NARROW + 24);
  const c11 = twice(NARROW + 32);
  const start = work;
  const stop = start + 48 * n;
  const step = row;
  const toWeight = weights - sigma;
  let sum = f64x2.splat(0);
  for (let top = sigma + step, own = start + 48; own < stop; top += step, own += 48) {
    const u = v128.load(own, 0);
    const w = v128.load(own, 16);
    const s = v128.load(own, 32);
    for (let entry = top, at = start; at < own; entry += 8, at += 48) {
      const explained = plus(times(u, v128.load(at, 0)), times(w, v128.load(at, 16)));
      const rho = times(minus(twice(entry), explained), times(s, v128.load(at, 32)));
      const z = times(rho, rho);
      if (i64x2.bitmask(f64x2.gt(z, limit))) {
        v128.store(end, rho);
        store<u64>(end, load<u64>(entry + toWeight), 16);
        end += 32;
      } else {
        const series = plus(c3, times(z, plus(c5, times(z, plus(c7, times(z, plus(c9, times(z, c11))))))));
        sum = plus(sum, times(plus(rho, times(times(rho, z), series)), twice(entry + toWeight)));
      }
    }
  }
  v128.store(end, sum);
  return plus(deferredSum(end), v128.load(end));
}

/** Writes Σ_ab W_ab asin ρ'_ab for two pairs at once, given by their places in the list. Σ' = Σ − u uᵀ − w wᵀ. */
export function directSums(place0: usize, place1: usize): void {
  const one = f64x2.splat(1);
  const i0 = sigma + row * load<u32>(pairs + place0);
  const k0 = sigma + row * load<u32>(pairs + place0, 4);
  const i1 = sigma + row * load<u32>(pairs + place1);
  const k1 = sigma + row * load<u32>(pairs + place1, 4);
  const ii = both(i0 + 8 * load<u32>(pairs + place0), i1 + 8 * load<u32>(pairs + place1));
  const ik = both(i0 + 8 * load<u32>(pairs + place0, 4), i1 + 8 * load<u32>(pairs + place1, 4));
  const kk = both(k0 + 8 * load<u32>(pairs + place0, 4), k1 + 8 * load<u32>(pairs + place1, 4));
  const first = f64x2.div(one, f64x2.sqrt(plus(one, ii)));
  const lean = times(first, ik);
  const second = f64x2.div(one, f64x2.sqrt(plus(one, minus(kk, times(lean, lean)))));
  const start = work;
  const stop = start + 48 * n;
  const toWeight = weights - sigma;

  let end = deferred;
  for (let a: usize = 0, at = start, entry = sigma, step = row + 8; at < stop; a += 8, at += 48, entry += step) {
    const u = times(first, both(i0 + a, i1 + a));
    const w = times(second, minus(both(k0 + a, k1 + a), times(lean, u)));
    const variance = minus(twice(entry), plus(times(u, u), times(w, w)));
    const square = f64x2.div(one, plus(one, variance));
    v128.store(at, u, 0);
    v128.store(at, w, 16);
    v128.store(at, f64x2.sqrt(square), 32);
    v128.store(end, times(variance, square));
    store<f64>(end, load<f64>(entry + toWeight) / 2, 16);
    end += 32;
  }
  const sums = lowerSum(end);
  v128.store64_lane(out + place0, plus(sums, sums), 0);
  v128.store64_lane(out + place1, plus(sums, sums), 1);
}

// Standard normals from Sobol's points, by the tables that normals.ts lays out. Addresses and widths are in bytes.
import { accumulate, splat } from "../../../lib/lanes.as";

/** A float's exponent and first six bits name a cell of the quantiles, and these others the place in it. */
const PLACE_BITS = 17;

/** One axis of the points from `index` on, whose bits are flipped by `shift`. */
export function fillSobol<T>(
  out: usize,
  width: usize,
  directions: usize,
  quantiles: usize,
  shift: u32,
  index: u32,
): void {
  let point = shift;
  for (let gray = index ^ (index >> 1); gray; gray &= gray - 1) point ^= load<u32>(directions + 4 * ctz(gray));
  for (const end = out + width; out < end; out += sizeof<T>()) {
    const distance = point ^ ((point as i32) >> 31);
    const bits = reinterpret<u32>((distance | 1) as i32 as f32) - reinterpret<u32>(1.0 as f32);
    const cell = quantiles + 4 * (bits >> PLACE_BITS);
    const place = ((bits & ((1 << PLACE_BITS) - 1)) as i32 as f32) * (1 / ((1 << PLACE_BITS) as f32));
    const size = load<f32>(cell) + place * (load<f32>(cell, 4) - load<f32>(cell));
    store<T>(out, reinterpret<f32>(reinterpret<u32>(size) ^ (point & 0x80000000)) as T);
    point ^= load<u32>(directions + 4 * ctz(++index));
  }
}

/**
 * Of `length` standard normals, the `left` last ones add up to √length · `sums`. Turns the free normals at `out` into the
 * next of them, and takes that from the sum.
 */
export function takeShare<T>(out: usize, sums: usize, length: f64, left: f64, width: usize): void {
  const spread = inline.always(splat<T>(Math.sqrt(1 - 1 / left)));
  const share = inline.always(splat<T>(Math.sqrt(length) / left));
  const taken = inline.always(splat<T>(-1 / Math.sqrt(length)));
  for (let at: usize = 0; at < width; at += 16) {
    const sum = v128.load(sums + at);
    const normal = inline.always(accumulate<T>(v128.mul<T>(share, sum), spread, v128.load(out + at)));
    v128.store(out + at, normal);
    v128.store(sums + at, inline.always(accumulate<T>(sum, taken, normal)));
  }
}

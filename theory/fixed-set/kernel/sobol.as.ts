// Standard normals from Sobol's points, by the tables that normals.ts lays out. Addresses and widths are in bytes.
import { accumulate, both, splat } from "../../../lib/lanes.as";

/** A float's exponent and first six bits name a cell of the quantiles, and these others the place in it. */
const PLACE_BITS = 17;

/** One axis of the points from `index` on, whose bits are flipped by `shift`. They come in fours, from a multiple of 4. */
export function fillSobol<T>(
  out: usize,
  width: usize,
  directions: usize,
  quantiles: usize,
  shift: u32,
  index: u32,
): void {
  let first = shift;
  for (let gray = index ^ (index >> 1); gray; gray &= gray - 1) first ^= load<u32>(directions + 4 * ctz(gray));
  const one = load<u32>(directions);
  const two = load<u32>(directions, 4);
  const offsets = i32x4(0, one, one ^ two, two);
  for (const end = out + width; out < end; out += 4 * sizeof<T>()) {
    const points = v128.xor(i32x4.splat(first), offsets);
    const distances = v128.or(v128.xor(points, i32x4.shr_s(points, 31)), i32x4.splat(1));
    const bits = i32x4.sub(f32x4.convert_i32x4_s(distances), f32x4.splat(1));
    const cells = i32x4.add(i32x4.splat(quantiles as i32), i32x4.shl(i32x4.shr_u(bits, PLACE_BITS), 2));
    const ab = inline.always(both(i32x4.extract_lane(cells, 0), i32x4.extract_lane(cells, 1)));
    const cd = inline.always(both(i32x4.extract_lane(cells, 2), i32x4.extract_lane(cells, 3)));
    const from = v128.shuffle<f32>(ab, cd, 0, 2, 4, 6);
    const rise = f32x4.sub(v128.shuffle<f32>(ab, cd, 1, 3, 5, 7), from);
    const places = f32x4.convert_i32x4_s(v128.and(bits, i32x4.splat((1 << PLACE_BITS) - 1)));
    const sizes = inline.always(
      accumulate<f32>(from, f32x4.mul(places, f32x4.splat(1 / ((1 << PLACE_BITS) as f32))), rise),
    );
    const normals = v128.xor(sizes, v128.and(points, i32x4.splat(1 << 31)));
    if (sizeof<T>() === 4) v128.store(out, normals);
    else {
      v128.store(out, f64x2.promote_low_f32x4(normals));
      v128.store(out, f64x2.promote_low_f32x4(v128.shuffle<f64>(normals, normals, 1, 1)), 16);
    }
    index += 4;
    first ^= two ^ load<u32>(directions + 4 * ctz(index));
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

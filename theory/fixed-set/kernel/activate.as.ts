// g and g' at each x. Those that read a table return false if they left NaN for some. Addresses and widths are in bytes.
import { accumulate, splat } from "../../../lib/lanes.as";

/** From the cells that activation-table.ts lays out. */
export function activateDoubles(table: usize, x: usize, values: usize, slopes: usize, width: usize): bool {
  let check = f64x2.splat(0);
  for (let at: usize = 0; at < width; at += 8) {
    const place = 8 * load<f64>(x + at) + 128;
    const whole = Math.floor(place);
    const cell = table + (min<u32>(whole as i32, 256) << 7);
    const t = f64x2.splat(place - whole);
    const square = f64x2.mul(t, t);
    let even = inline.always(accumulate<f64>(v128.load(cell, 64), square, v128.load(cell, 96)));
    let odd = inline.always(accumulate<f64>(v128.load(cell, 80), square, v128.load(cell, 112)));
    even = inline.always(accumulate<f64>(v128.load(cell, 32), square, even));
    odd = inline.always(accumulate<f64>(v128.load(cell, 48), square, odd));
    even = inline.always(accumulate<f64>(v128.load(cell, 0), square, even));
    odd = inline.always(accumulate<f64>(v128.load(cell, 16), square, odd));
    const both = inline.always(accumulate<f64>(even, t, odd));
    v128.store64_lane(values + at, both, 0);
    v128.store64_lane(slopes + at, both, 1);
    check = f64x2.add(check, both);
  }
  return i64x2.all_true(f64x2.eq(check, check));
}

/** From the cubics of float-table.ts, four at a time. */
export function activateFloats(table: usize, x: usize, values: usize, slopes: usize, width: usize): bool {
  const cellsInUnit = f32x4.splat(64);
  let check = f32x4.splat(0);
  for (let at: usize = 0; at < width; at += 16) {
    const place = f32x4.mul(cellsInUnit, v128.load(x + at));
    // Counted from the end of the cell that is nearer to 0, t keeps the digits of a small x.
    const origin = f32x4.trunc(place);
    const t = f32x4.sub(place, origin);
    // Floats from 2²³ on have the spacing 1, so their bits count whole numbers. A true comparison is −1.
    const whole = i32x4.sub(f32x4.add(origin, f32x4.splat(2 ** 23 + 1024)), f32x4.splat(2 ** 23));
    const index = i32x4.add(whole, f32x4.lt(place, f32x4.splat(0)));
    const cells = i32x4.add(i32x4.splat(table as i32), i32x4.shl(i32x4.min_u(index, i32x4.splat(2048)), 4));
    const a = v128.load(i32x4.extract_lane(cells, 0));
    const b = v128.load(i32x4.extract_lane(cells, 1));
    const c = v128.load(i32x4.extract_lane(cells, 2));
    const d = v128.load(i32x4.extract_lane(cells, 3));
    const lowAB = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const lowCD = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const highAB = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const highCD = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
    // Horner's rule, for the cubic and for its derivative.
    const cubic = v128.shuffle<f64>(highAB, highCD, 1, 3);
    const second = inline.always(accumulate<f32>(v128.shuffle<f64>(highAB, highCD, 0, 2), t, cubic));
    const first = inline.always(accumulate<f32>(v128.shuffle<f64>(lowAB, lowCD, 1, 3), t, second));
    const value = inline.always(accumulate<f32>(v128.shuffle<f64>(lowAB, lowCD, 0, 2), t, first));
    const slope = inline.always(accumulate<f32>(first, t, inline.always(accumulate<f32>(second, t, cubic))));
    v128.store(values + at, value);
    v128.store(slopes + at, f32x4.mul(cellsInUnit, slope));
    check = f32x4.add(check, value);
  }
  return i32x4.all_true(f32x4.eq(check, check));
}

/** For a g that is one straight line on each side of 0. */
export function activateLines<T>(left: f64, right: f64, x: usize, values: usize, slopes: usize, width: usize): void {
  const below = inline.always(splat<T>(left));
  const above = inline.always(splat<T>(right));
  for (let at: usize = 0; at < width; at += 16) {
    const field = v128.load(x + at);
    const slope = v128.bitselect(below, above, v128.lt<T>(field, f64x2.splat(0)));
    v128.store(values + at, v128.mul<T>(slope, field));
    v128.store(slopes + at, slope);
  }
}

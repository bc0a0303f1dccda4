// Cholesky factors, in doubles. Addresses count words.
import { accumulate, sumOfLanes } from "../../../lib/lanes.as";

// A triangle L is packed by rows, with 1/L_jj on its diagonal, or 0 for a row that depends on the earlier ones.

/** x ← L⁻¹ x. Returns |x|². */
export function solveLower(L: usize, x: usize, size: usize): f64 {
  const first = x * 8;
  let row = L * 8;
  let square: f64 = 0;
  for (let to = first, last = first + size * 8; to < last; to += 8, row += 8) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let at = first;
    for (; at + 32 < to; at += 32, row += 32) {
      s0 = inline.always(accumulate<f64>(s0, v128.load(at, 0), v128.load(row, 0)));
      s1 = inline.always(accumulate<f64>(s1, v128.load(at, 16), v128.load(row, 16)));
    }
    let value = load<f64>(to) - inline.always(sumOfLanes<f64>(f64x2.add(s0, s1)));
    for (; at < to; at += 8, row += 8) value -= load<f64>(at) * load<f64>(row);
    value *= load<f64>(row);
    store<f64>(to, value);
    square += value * value;
  }
  return square;
}

/** x ← L⁻ᵀ x. */
export function solveUpper(L: usize, x: usize, size: usize): void {
  const first = x * 8;
  for (let j = size; j-- > 0; ) {
    let row = L * 8 + j * (j + 1) * 4;
    const to = first + j * 8;
    const value = load<f64>(to) * load<f64>(row + j * 8);
    store<f64>(to, value);
    const factor = f64x2.splat(-value);
    let at = first;
    for (; at + 32 <= to; at += 32, row += 32) {
      v128.store(at, inline.always(accumulate<f64>(v128.load(at, 0), factor, v128.load(row, 0))), 0);
      v128.store(at, inline.always(accumulate<f64>(v128.load(at, 16), factor, v128.load(row, 16))), 16);
    }
    for (; at < to; at += 8, row += 8) store<f64>(at, load<f64>(at) - value * load<f64>(row));
  }
}

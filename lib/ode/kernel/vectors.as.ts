import { plus } from "./pairs.as";

/** out = a x + b y. */
export function combine(line: usize, a: f64, x: usize, b: f64, y: usize, out: usize): void {
  for (let i: usize = 0; i < line; i += 16) {
    v128.store(out + i, plus(f64x2.mul(f64x2.splat(a), v128.load(x + i)), f64x2.splat(b), v128.load(y + i)));
  }
}

/** x · y, in two running sums. */
export function inner(line: usize, x: usize, y: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  for (let i: usize = 0; i < line; i += 32) {
    even = plus(even, v128.load(x + i), v128.load(y + i));
    odd = plus(odd, v128.load(x + i, 16), v128.load(y + i, 16));
  }
  const total = f64x2.add(even, odd);
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

export function fill(from: usize, to: usize, value: f64): void {
  for (let at = from; at < to; at += 8) store<f64>(at, value);
}

import { accumulate } from "./lanes.as";

/**
 * out = A B, for A of `rows` × n and B of n × `columns`, at byte addresses. It works in blocks of 2 × 8 and runs past the
 * ends: the rows of `out` are `stride` numbers long, a multiple of 8, and it needs room for an even number of them.
 */
export function multiply(A: usize, rows: i32, B: usize, n: i32, columns: i32, out: usize, stride: i32): void {
  const line: usize = 8 * n;
  const width: usize = 8 * columns;
  const outLine: usize = 8 * stride;
  // The 8 columns of B stay in the cache while the rows of A pass by.
  for (let column: usize = 0; column < width; column += 64) {
    for (let i = 0, from = A, to = out + column; i < rows; i += 2, from += 2 * line, to += 2 * outLine) {
      let p0 = f64x2.splat(0);
      let p1 = p0;
      let p2 = p0;
      let p3 = p0;
      let q0 = p0;
      let q1 = p0;
      let q2 = p0;
      let q3 = p0;
      for (let a = from, b = B + column; a < from + line; a += 8, b += width) {
        const upper = v128.load64_splat(a);
        const lower = v128.load64_splat(a + line);
        p0 = accumulate<f64>(p0, upper, v128.load(b, 0));
        q0 = accumulate<f64>(q0, lower, v128.load(b, 0));
        p1 = accumulate<f64>(p1, upper, v128.load(b, 16));
        q1 = accumulate<f64>(q1, lower, v128.load(b, 16));
        p2 = accumulate<f64>(p2, upper, v128.load(b, 32));
        q2 = accumulate<f64>(q2, lower, v128.load(b, 32));
        p3 = accumulate<f64>(p3, upper, v128.load(b, 48));
        q3 = accumulate<f64>(q3, lower, v128.load(b, 48));
      }
      storeEight(to, p0, p1, p2, p3);
      storeEight(to + outLine, q0, q1, q2, q3);
    }
  }
}

function storeEight(at: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  v128.store(at, first, 0);
  v128.store(at, second, 16);
  v128.store(at, third, 32);
  v128.store(at, fourth, 48);
}

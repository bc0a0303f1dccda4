// The weight g'(x_i) g'(x_k) of each node, with the two slopes in the two lanes.
import { both, first, minus, plus, second, times } from "../../../../lib/lanes.as";
import { create, List } from "./memory.as";

/** g' as rows of so many bytes. Each has where its piece ends, its middle and scale, and an even number of falling powers. */
@unmanaged
export class Slope {
  rows: usize;
  stride: usize;
  last: usize;
}

export function slopeOf(rows: usize, length: i32, count: i32): Slope {
  const slope = create<Slope>();
  slope.rows = rows;
  slope.stride = 8 * length;
  slope.last = rows + slope.stride * (count - 1);
  return slope;
}

/** The row of the piece that holds x, sought from a `row` nearby. The outer pieces go on for ever. */
function rowAt(x: f64, row: usize, firstRow: usize, last: usize, stride: usize): usize {
  while (row < last && x >= load<f64>(row)) row += stride;
  while (row > firstRow && x < load<f64>(row - stride)) row -= stride;
  return row;
}

/** Multiplies the `weights` by `factor` g'(x_i) g'(x_k). `gates` has α_i, α_k, β_i, β_k and the two means. */
export function gate(
  slope: Slope,
  gates: List<f64>,
  u: List<f64>,
  v: List<f64>,
  weights: List<f64>,
  count: i32,
  factor: f64,
): void {
  const rows = slope.rows;
  const stride = slope.stride;
  const last = slope.last;
  let ofI = rows;
  let ofK = rows;
  for (let j = 0; j < count; j++) {
    const inPlane = plus(times(gates.lanes(0), f64x2.splat(u[j])), times(gates.lanes(2), f64x2.splat(v[j])));
    const x = plus(inPlane, gates.lanes(4));
    ofI = inline.always(rowAt(first(x), ofI, rows, last, stride));
    ofK = inline.always(rowAt(second(x), ofK, rows, last, stride));
    const t = times(minus(x, both(ofI + 8, ofK + 8)), both(ofI + 16, ofK + 16));
    const square = times(t, t);
    let odd = both(ofI + 24, ofK + 24);
    let even = both(ofI + 32, ofK + 32);
    for (let at: usize = 40; at < stride; at += 16) {
      odd = plus(times(odd, square), both(ofI + at, ofK + at));
      even = plus(times(even, square), both(ofI + at + 8, ofK + at + 8));
    }
    const slopes = plus(even, times(t, odd));
    weights[j] *= factor * first(slopes) * second(slopes);
  }
}

// Vectors of floats, eight at a time. Sizes are in bytes, and are multiples of 32. Sums come out as doubles.

const SINK: usize = memory.data(4, 4);

/** WebAssembly has no prefetch. Reading a word of each cache line in a tight loop lets the misses overlap. */
export function fetch(start: usize, size: usize): void {
  let read = 0;
  for (let at = start, end = start + size; at < end; at += 64) read ^= load<i32>(at);
  store<i32>(SINK, read);
}

/** The sum of a's four floats and that of b's. */
function laneSums(a: v128, b: v128): v128 {
  const pairs = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  return f64x2.promote_low_f32x4(f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 2, 3)));
}

export function squaredLength(vector: usize, size: usize): f64 {
  let low = f32x4.splat(0);
  let high = low;
  for (let x = vector, end = x + size; x < end; x += 32) {
    low = f32x4.add(low, f32x4.mul(v128.load(x), v128.load(x)));
    high = f32x4.add(high, f32x4.mul(v128.load(x, 16), v128.load(x, 16)));
  }
  const sums = laneSums(low, high);
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** Writes the dot products of `vector` with four rows. */
export function fourDots(vector: usize, rows: usize, stride: usize, size: usize, out: usize): void {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let w = vector, end = w + size, x = rows; w < end; w += 32, x += 32) {
    const low = v128.load(w);
    const high = v128.load(w, 16);
    let at = x;
    a = f32x4.add(a, f32x4.add(f32x4.mul(low, v128.load(at)), f32x4.mul(high, v128.load(at, 16))));
    at += stride;
    b = f32x4.add(b, f32x4.add(f32x4.mul(low, v128.load(at)), f32x4.mul(high, v128.load(at, 16))));
    at += stride;
    c = f32x4.add(c, f32x4.add(f32x4.mul(low, v128.load(at)), f32x4.mul(high, v128.load(at, 16))));
    at += stride;
    d = f32x4.add(d, f32x4.add(f32x4.mul(low, v128.load(at)), f32x4.mul(high, v128.load(at, 16))));
  }
  v128.store(out, laneSums(a, b));
  v128.store(out, laneSums(c, d), 16);
}

/** Adds four rows to `vector`, times the four floats at `factors`. */
export function addFour(vector: usize, rows: usize, stride: usize, size: usize, factors: usize): void {
  const a = v128.load32_splat(factors);
  const b = v128.load32_splat(factors, 4);
  const c = v128.load32_splat(factors, 8);
  const d = v128.load32_splat(factors, 12);
  for (let f = vector, end = f + size, x = rows; f < end; f += 32, x += 32) {
    let at = x;
    let low = f32x4.add(v128.load(f), f32x4.mul(a, v128.load(at)));
    let high = f32x4.add(v128.load(f, 16), f32x4.mul(a, v128.load(at, 16)));
    at += stride;
    low = f32x4.add(low, f32x4.mul(b, v128.load(at)));
    high = f32x4.add(high, f32x4.mul(b, v128.load(at, 16)));
    at += stride;
    low = f32x4.add(low, f32x4.mul(c, v128.load(at)));
    high = f32x4.add(high, f32x4.mul(c, v128.load(at, 16)));
    at += stride;
    v128.store(f, f32x4.add(low, f32x4.mul(d, v128.load(at))));
    v128.store(f, f32x4.add(high, f32x4.mul(d, v128.load(at, 16))), 16);
  }
}

/**
 * A split vector is the sum of two, stored as eight floats of the first, then eight of the second, and so on.
 * One pass adds step·`current` to the second part, and finds the dot product with `next`.
 */
export function stepAndDot(split: usize, step: f32, current: usize, next: usize, size: usize): f64 {
  const steps = f32x4.splat(step);
  let a = f32x4.splat(0);
  for (let w = split, end = w + size * 2, x = current, y = next; w < end; w += 64, x += 32, y += 32) {
    let low = f32x4.add(v128.load(w, 32), f32x4.mul(steps, v128.load(x)));
    const high = f32x4.add(v128.load(w, 48), f32x4.mul(steps, v128.load(x, 16)));
    v128.store(w, low, 32);
    v128.store(w, high, 48);
    low = f32x4.mul(f32x4.add(low, v128.load(w)), v128.load(y));
    a = f32x4.add(a, f32x4.add(low, f32x4.mul(f32x4.add(high, v128.load(w, 16)), v128.load(y, 16))));
  }
  return f64x2.extract_lane(laneSums(a, a), 0);
}

/** The same, with the same rounding, for two split vectors in a row. The two doubles at `pair` go from steps to dots. */
export function stepAndDotTwo(split: usize, pair: usize, current: usize, next: usize, size: usize): void {
  const first = f32x4.splat(load<f64>(pair) as f32);
  const second = f32x4.splat(load<f64>(pair, 8) as f32);
  const gap = size * 2;
  let a = f32x4.splat(0);
  let b = a;
  for (let w = split, end = w + gap, x = current, y = next; w < end; w += 64, x += 32, y += 32) {
    const other = w + gap;
    const xLow = v128.load(x);
    const xHigh = v128.load(x, 16);
    const yLow = v128.load(y);
    const yHigh = v128.load(y, 16);
    let low = f32x4.add(v128.load(w, 32), f32x4.mul(first, xLow));
    let high = f32x4.add(v128.load(w, 48), f32x4.mul(first, xHigh));
    v128.store(w, low, 32);
    v128.store(w, high, 48);
    low = f32x4.mul(f32x4.add(low, v128.load(w)), yLow);
    a = f32x4.add(a, f32x4.add(low, f32x4.mul(f32x4.add(high, v128.load(w, 16)), yHigh)));
    low = f32x4.add(v128.load(other, 32), f32x4.mul(second, xLow));
    high = f32x4.add(v128.load(other, 48), f32x4.mul(second, xHigh));
    v128.store(other, low, 32);
    v128.store(other, high, 48);
    low = f32x4.mul(f32x4.add(low, v128.load(other)), yLow);
    b = f32x4.add(b, f32x4.add(low, f32x4.mul(f32x4.add(high, v128.load(other, 16)), yHigh)));
  }
  v128.store(pair, laneSums(a, b));
}

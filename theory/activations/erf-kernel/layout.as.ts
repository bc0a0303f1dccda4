// The kernel's memory. All are byte addresses, and matrices are by rows.

/** The number of fields, and the bytes in a row of Σ. */
export let n: usize = 0;
export let row: usize = 0;
/** The bytes in a list over the fields, which is padded with zeros to a multiple of 16 numbers. */
export let line: usize = 0;

/** The input: Σ, the weights W, and the weights c of the single fields. */
export let sigma: usize = 0;
export let weights: usize = 0;
export let c: usize = 0;
/** The pairs (i, k) as 32-bit integers. */
export let pairs: usize = 0;
/** A number for each pair, or a row for each student. */
export let out: usize = 0;
/** The diagonal of Σ, a list that each method uses for 1/√(1 + variance), and room for the direct sum. */
export let variances: usize = 0;
export let scales: usize = 0;
export let work: usize = 0;
export let deferred: usize = 0;

let next: usize = 0;

/** The address of `bytes` more, on a cache line of their own. Reading a vector past their end does no harm. */
export function take(bytes: usize): usize {
  const start = next;
  next += (bytes + 127) & ~63;
  return start;
}

export function layOutInput(size: i32): void {
  n = size;
  row = 8 * n;
  line = (row + 127) & ~127;
  next = (__heap_base + 63) & ~63;
  sigma = take(n * row);
  weights = take(n * row);
  pairs = take(n * row);
  out = take(n * row);
  c = take(line);
  variances = take(line);
  scales = take(line);
  work = take(6 * line);
  deferred = take(2 * (n + 1) * row);
}

/** Copies the diagonal of Σ. */
export function readVariances(): void {
  for (let a: usize = 0; a < row; a += 8) store<f64>(variances + a, load<f64>(sigma + a * (n + 1)));
}

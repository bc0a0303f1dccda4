// A Taylor polynomial about the nearest multiple of 1/32. Beyond 6, erf rounds to 1.
const NODES_PER_UNIT = 32;
const END = 6;
const TERMS = 10;

const derivative = (x: number): number => (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x);

/** 1 − erf(x) for x ≥ 1, by Laplace's continued fraction. */
function complement(x: number): number {
  let tail = 0;
  for (let n = 10 + Math.ceil(200 / (x * x)); n > 0; n--) tail = n / 2 / (x + tail);
  return derivative(x) / (2 * (x + tail));
}

/** erf(x) for x ≥ 0, slowly. Below 1 it is the power series. */
function atNode(x: number): number {
  if (x >= 1) return 1 - complement(x);
  let tail = 0;
  for (let n = 20; n > 0; n--) tail = ((-x * x) / n) * (1 / (2 * n + 1) + tail);
  return derivative(0) * (x + x * tail);
}

const TAYLOR = new Float64Array(TERMS * (END * NODES_PER_UNIT + 1));
for (let at = 0; at < TAYLOR.length; at += TERMS) {
  const x = at / TERMS / NODES_PER_UNIT;
  TAYLOR[at] = atNode(x);
  TAYLOR[at + 1] = derivative(x);
  // From erf″ = −2x erf′.
  for (let n = 2; n < TERMS; n++) {
    TAYLOR[at + n] = (-2 * (x * (n - 1) * TAYLOR[at + n - 1] + (n - 2) * TAYLOR[at + n - 2])) / (n * (n - 1));
  }
}

/** The error function, to about one unit in the last place. */
export function erf(x: number): number {
  const size = Math.abs(x);
  if (!(size < END)) return Math.sign(x);
  const node = (size * NODES_PER_UNIT + 0.5) | 0;
  const t = size - node / NODES_PER_UNIT;
  const at = TERMS * node;
  const square = t * t;
  const odd = TAYLOR[at + 3] + square * (TAYLOR[at + 5] + square * (TAYLOR[at + 7] + square * TAYLOR[at + 9]));
  const even = TAYLOR[at + 2] + square * (TAYLOR[at + 4] + square * (TAYLOR[at + 6] + square * TAYLOR[at + 8]));
  return Math.sign(x) * (TAYLOR[at] + t * (TAYLOR[at + 1] + t * (even + t * odd)));
}

/** 1 − erf(x), also beyond x = 2, where that difference cancels. */
export function erfc(x: number): number {
  return x < 2 ? 1 - erf(x) : complement(x);
}

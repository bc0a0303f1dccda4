// Sobol's sequence. Its point n is the exclusive or of a shift and of the direction numbers at the bits of n's Gray code.
import { tabulate } from "./arrays.js";

/**
 * For each axis after the first, a primitive polynomial's bits and the initial numbers of S. Joe and F. Y. Kuo,
 * SIAM J. Sci. Comput. 30, 2635 (2008).
 */
// biome-ignore format: a table
const RECURRENCES = [
  [3, 1], [7, 1, 3], [11, 1, 3, 1], [13, 1, 1, 1], [19, 1, 1, 3, 3], [25, 1, 3, 5, 13],
  [37, 1, 1, 5, 5, 17], [41, 1, 1, 5, 5, 5], [47, 1, 1, 7, 11, 19], [55, 1, 1, 5, 1, 1], [59, 1, 1, 1, 3, 11],
  [61, 1, 3, 5, 5, 31], [67, 1, 3, 3, 9, 7, 49], [91, 1, 1, 1, 15, 21, 21], [97, 1, 3, 1, 13, 27, 49],
  [103, 1, 1, 1, 15, 7, 5], [109, 1, 3, 1, 15, 13, 25], [115, 1, 1, 5, 5, 19, 61], [131, 1, 3, 7, 11, 23, 15, 103],
  [137, 1, 3, 7, 13, 13, 15, 69], [143, 1, 1, 3, 13, 7, 35, 63], [145, 1, 3, 5, 9, 1, 25, 53],
  [157, 1, 3, 1, 13, 9, 35, 107], [167, 1, 3, 1, 5, 27, 61, 31], [171, 1, 1, 5, 11, 19, 41, 61],
  [185, 1, 3, 5, 3, 3, 13, 69], [191, 1, 1, 7, 13, 1, 19, 1], [193, 1, 3, 7, 5, 13, 19, 59],
  [203, 1, 1, 3, 9, 25, 29, 41], [211, 1, 3, 5, 13, 23, 1, 55], [213, 1, 3, 7, 3, 13, 59, 17],
];

export const SOBOL = { axes: RECURRENCES.length + 1, bits: 32 };

/** The direction numbers, as fractions of 2³², axis by axis. */
function plainDirections(): Uint32Array {
  const { axes, bits } = SOBOL;
  const directions = new Uint32Array(axes * bits);
  for (let bit = 0; bit < bits; bit++) directions[bit] = 1 << (bits - 1 - bit);
  for (const [index, [polynomial, ...initial]] of RECURRENCES.entries()) {
    const axis = directions.subarray((index + 1) * bits);
    const degree = initial.length;
    for (let bit = 0; bit < bits; bit++) {
      axis[bit] = bit < degree ? initial[bit] << (bits - 1 - bit) : axis[bit - degree] >>> degree;
      if (bit < degree) continue;
      for (let back = 1; back <= degree; back++) if ((polynomial >> (degree - back)) & 1) axis[bit] ^= axis[bit - back];
    }
  }
  return directions;
}

/**
 * A random sequence, in which each point is uniform and all are as evenly spread as Sobol's own. Each digit also flips a
 * random choice of the later ones, which breaks up the patterns that a shift alone would keep.
 */
export function scrambledSobol(uniform: () => number): { directions: Uint32Array; shifts: number[] } {
  const { axes, bits } = SOBOL;
  const directions = plainDirections();
  for (let first = 0; first < axes * bits; first += bits) {
    const images = tabulate(bits, (bit) => Math.floor(2 ** bit * (1 + uniform())) | 0);
    for (let at = first; at < first + bits; at++) {
      let image = 0;
      for (let bit = 0; bit < bits; bit++) image ^= images[bit] & -((directions[at] >>> bit) & 1);
      directions[at] = image;
    }
  }
  return { directions, shifts: tabulate(axes, () => Math.floor(2 ** bits * uniform())) };
}

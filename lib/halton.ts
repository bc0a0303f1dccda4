import { tabulate } from "./arrays.js";
import { upperTail } from "./normal-tails.js";
import { normalDensity } from "./quadrature.js";
import type { Random } from "./random.js";

/** The z below which a `share` of a standard normal variable lies, by Newton's method on the logarithm of its tail. */
export function normalQuantile(share: number): number {
  const tail = Math.min(share, 1 - share);
  let z = Math.sqrt(Math.max(0, (-Math.PI / 2) * Math.log(4 * tail * (1 - tail))));
  for (let step = 0; step < 3; step++) {
    const reached = upperTail(z);
    z += (Math.log(reached / tail) * reached) / normalDensity(z);
  }
  return share < 0.5 ? -z : z;
}

function primes(count: number): number[] {
  const found: number[] = [];
  for (let n = 2; found.length < count; n++) if (found.every((prime) => n % prime)) found.push(n);
  return found;
}

function shuffled(count: number, random: Random): number[] {
  const keys = tabulate(count, random.uniform);
  return tabulate(count, Number).sort((a, b) => keys[a] - keys[b]);
}

/** No sequence here is longer, and no point is nearer to 0 or 1 than half its inverse. */
const LONGEST = 2 ** 20;

/**
 * Standard normal points from Halton's sequence with shuffled digits. Any run of successive points is spread more
 * evenly than random ones, most so in the first coordinates.
 */
export function haltonNormals(dimension: number, random: Random): (index: number) => Float64Array {
  const axes = primes(dimension).map((base) =>
    tabulate(Math.ceil(Math.log(LONGEST) / Math.log(base)), () => shuffled(base, random)),
  );
  return (index) => {
    const point = new Float64Array(dimension);
    for (let axis = 0; axis < dimension; axis++) {
      let [share, unit, rest] = [0, 1, index];
      for (const digits of axes[axis]) {
        unit /= digits.length;
        share += unit * digits[rest % digits.length];
        rest = Math.floor(rest / digits.length);
      }
      point[axis] = normalQuantile(share + unit / 2);
    }
    return point;
  };
}

import { pivotedCholesky } from "../../../lib/cholesky.js";
import { loadKernel } from "../../../lib/kernel.js";
import type { Averages, Fields } from "../activation.js";
import bytes from "./index.wasm.js";

/** g(x) = odd · x + even · |x|: two straight lines that meet at the origin. */
export interface Leaky {
  odd: number;
  even: number;
}

/** The size of the kernel's tables, as in `tables.as.ts`. */
export const MOST_FIELDS = 40;
/** Stands for a variance of 0 or less, by which a bias would be divided. */
export const LEAST_VARIANCE = 1e-60;

type Address = "VECTORS" | "ODD" | "EVEN" | "MEANS" | "WEIGHTS" | "WANTED" | "SUMS";
type Exports = Record<Address, WebAssembly.Global> & { findSums(n: number, gates: number, areBiased: boolean): void };

function load() {
  const { functions, reserve } = loadKernel<Exports>(bytes);
  const view = (name: Address, rows: number): Float64Array =>
    new Float64Array(reserve(0), functions[name].value, rows * MOST_FIELDS);
  return {
    functions,
    odd: view("ODD", 1),
    even: view("EVEN", 1),
    means: view("MEANS", 1),
    vectors: view("VECTORS", MOST_FIELDS),
    weights: view("WEIGHTS", MOST_FIELDS),
    wanted: view("WANTED", MOST_FIELDS),
    sums: view("SUMS", MOST_FIELDS),
  };
}

let kernel: ReturnType<typeof load> | undefined;
const deviations = new Float64Array(MOST_FIELDS);
const correlations = new Float64Array(MOST_FIELDS * MOST_FIELDS);
const rows = new Float64Array(MOST_FIELDS * MOST_FIELDS);

/** Writes unit vectors with the fields' correlations. The factorization absorbs a slightly indefinite Σ. */
function setDirections({ size: n, sigma }: Fields, vectors: Float64Array): void {
  for (let a = 0; a < n; a++) {
    correlations[a * n + a] = 1;
    for (let b = 0; b < a; b++) {
      const rho = sigma[a * n + b] / Math.sqrt(sigma[a * n + a] * sigma[b * n + b]) || 0;
      correlations[a * n + b] = correlations[b * n + a] = rho;
    }
  }
  pivotedCholesky(correlations, n, rows);
  for (let a = 0; a < n; a++) {
    let square = 0;
    for (let j = 0; j < n; j++) square += rows[a * n + j] * rows[a * n + j];
    const length = Math.sqrt(square);
    for (let j = 0; j < n; j++) vectors[a * MOST_FIELDS + j] = rows[a * n + j] / length;
  }
}

const placeOf = (pair: Fields["pairs"][number]): number =>
  Math.min(pair[0], pair[1]) * MOST_FIELDS + Math.max(pair[0], pair[1]);

/** The exact η² term of such functions, ReLU among them. */
export function leakyFourPoint(student: Leaky, teacher: Leaky, areBiased = false): Averages["fourPoint"] {
  return (fields, out) => {
    const { size: n, students, sigma, pairs } = fields;
    if (n > MOST_FIELDS) throw new RangeError(`The η² term takes at most ${MOST_FIELDS} fields, not ${n}.`);
    kernel ??= load();
    const { functions, odd, even, means, vectors, weights, wanted, sums } = kernel;
    setDirections(fields, vectors);
    for (let a = 0; a < n; a++) {
      odd[a] = (a < students ? student : teacher).odd;
      even[a] = (a < students ? student : teacher).even;
      deviations[a] = Math.sqrt(Math.max(LEAST_VARIANCE, sigma[a * n + a]));
      means[a] = areBiased ? fields.means[a] / deviations[a] : 0;
      for (let b = 0; b <= a; b++) {
        const weight = fields.weights[a * n + b] * deviations[a] * deviations[b];
        weights[a * MOST_FIELDS + b] = weights[b * MOST_FIELDS + a] = weight;
      }
    }
    let gates = 0;
    for (const pair of pairs) {
      wanted[placeOf(pair)] = 1;
      sums[placeOf(pair)] = 0;
      gates = Math.max(gates, pair[0] + 1, pair[1] + 1);
    }
    functions.findSums(n, gates, areBiased);
    for (let at = 0; at < pairs.length; at++) {
      out[at] = sums[placeOf(pairs[at])];
      wanted[placeOf(pairs[at])] = 0;
    }
  };
}

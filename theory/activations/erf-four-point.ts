import { type Kernel, loadKernel } from "../../lib/kernel.js";
import type { Fields } from "./activation.js";
import bytes from "./erf-sums.wasm.js";

interface Sums {
  sums(n: number, sigma: number, weights: number, pairs: number, count: number, work: number, out: number): void;
}

/** The kernel's memory, laid out for one size and one list of pairs. */
interface Layout {
  size: number;
  pairs: Fields["pairs"];
  sigma: Float64Array;
  weights: Float64Array;
  results: Float64Array;
  run(): void;
}

/** The kernel's own constants lie below this address. */
const BASE = 4096;
let kernel: Kernel<Sums> | undefined;
let layout: Layout | undefined;

function layOut({ size, pairs }: Fields): Layout {
  kernel ??= loadKernel<Sums>(bytes);
  const count = pairs.length + (pairs.length % 2);
  const weights = BASE + 8 * size * size;
  const list = weights + 8 * size * size;
  const work = list + 8 * count;
  const results = work + 48 * size;
  const memory = kernel.reserve(results + 16 * count);
  new Int32Array(memory, list, 2 * count).fill(0).set(pairs.flat());
  const { sums } = kernel.functions;
  return {
    size,
    pairs,
    sigma: new Float64Array(memory, BASE, size * size),
    weights: new Float64Array(memory, weights, size * size),
    results: new Float64Array(memory, results, 2 * count),
    run: () => sums(size, BASE, weights, list, count, work, results),
  };
}

/** I4_ikab = J_ik (I_ab(Σ') + shift²), where Σ' is the covariance under the weight g'(x_i) g'(x_k). */
export function erfFourPoint(fields: Fields, shift: number, out: Float64Array): void {
  if (layout?.size !== fields.size || layout.pairs !== fields.pairs) layout = layOut(fields);
  layout.sigma.set(fields.sigma);
  layout.weights.set(fields.weights);
  layout.run();
  const { results } = layout;
  const offset = shift && shift * shift * fields.weights.reduce((total, weight) => total + weight, 0);
  for (let pair = 0; pair < fields.pairs.length; pair++) {
    const at = 2 * pair - (pair % 2);
    out[pair] = (2 / Math.PI) * results[at + 2] * ((2 / Math.PI) * results[at] + offset);
  }
}

// The sums over all fields for g(x) = shift + erf(x/√2) without biases, by the kernel in this folder.
import { type Kernel, loadKernel } from "../../../lib/kernel.js";
import type { FieldSums, Fields } from "../activation.js";
import bytes from "./index.wasm.js";

type Addresses = Record<"sigma" | "weights" | "c" | "pairs" | "out", WebAssembly.Global>;

interface Functions extends Addresses {
  layOut(size: number): number;
  meanStep(students: number, eta: number): void;
  studentVariance(students: number): number;
  timesSlopes(count: number, factor: number, offset: number): void;
  fourPoint(count: number, offset: number, tolerance: number): void;
}

/** The kernel's memory, laid out for one number of fields. */
interface Layout {
  size: number;
  functions: Functions;
  sigma: Float64Array;
  weights: Float64Array;
  c: Float64Array;
  out: Float64Array;
  pairs: Int32Array;
  /** The list that `pairs` holds, and its part of `out`. */
  listed?: Fields["pairs"];
  ofPairs: Float64Array;
  /** The students' rows of `out`. */
  ofStudents: Float64Array;
}

/** The kernel takes eleven matrices, and lists that come to less than one more. */
const roomFor = (size: number): number => 12 * 8 * size * size;

let kernel: Kernel<Functions> | undefined;
let layout: Layout | undefined;

function layOut(size: number): Layout {
  if (!kernel || kernel.room < roomFor(size)) kernel = loadKernel<Functions>(bytes, roomFor(Math.max(2 * size, 64)));
  const { functions } = kernel;
  const end = functions.layOut(size);
  const memory = kernel.reserve(end);
  new Uint8Array(memory).fill(0, functions.sigma.value, end);
  const view = (name: keyof Addresses, length = size * size): Float64Array =>
    new Float64Array(memory, functions[name].value, length);
  const [sigma, weights, c, out] = [view("sigma"), view("weights"), view("c", size), view("out")];
  const pairs = new Int32Array(memory, functions.pairs.value, 2 * size * size);
  return { size, functions, sigma, weights, c, out, pairs, listed: undefined, ofPairs: out, ofStudents: out };
}

function withCovariance({ size, sigma }: Fields): Layout {
  if (layout?.size !== size) layout = layOut(size);
  layout.sigma.set(sigma);
  return layout;
}

function withWeights(fields: Fields): Layout {
  const loaded = withCovariance(fields);
  loaded.weights.set(fields.weights);
  return loaded;
}

function withPairs(fields: Fields): Layout {
  const loaded = withWeights(fields);
  const { pairs } = fields;
  if (loaded.listed !== pairs) {
    for (let at = 0; at < pairs.length; at++) {
      loaded.pairs[2 * at] = pairs[at][0];
      loaded.pairs[2 * at + 1] = pairs[at][1];
    }
    loaded.listed = pairs;
    loaded.ofPairs = loaded.out.subarray(0, pairs.length);
  }
  return loaded;
}

/** I4_ikab = J_ik (I_ab(Σ') + shift²), where Σ' is the covariance under the weight g'(x_i) g'(x_k). */
export function erfFourPoint(fields: Fields, shift: number, out: Float64Array): void {
  const { functions, ofPairs } = withPairs(fields);
  const offset = shift && shift * shift * fields.weights.reduce((total, weight) => total + weight, 0);
  functions.fourPoint(fields.pairs.length, offset, fields.tolerance ?? 0);
  out.set(ofPairs);
}

export const erfSums: FieldSums = {
  meanStep(fields, c, eta, A) {
    const loaded = withCovariance(fields);
    loaded.c.set(c);
    loaded.functions.meanStep(fields.students, eta);
    if (loaded.ofStudents.length !== A.length) loaded.ofStudents = loaded.out.subarray(0, A.length);
    A.set(loaded.ofStudents);
  },
  studentVariance: (fields) => withWeights(fields).functions.studentVariance(fields.students),
  factorized(fields, rest, out) {
    const { functions, ofPairs } = withPairs(fields);
    functions.timesSlopes(fields.pairs.length, 0, rest + functions.studentVariance(fields.students));
    out.set(ofPairs);
  },
};

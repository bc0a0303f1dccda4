import { type Kernel, loadKernel } from "./kernel.js";
import bytes from "./matrix-product.wasm.js";

interface Functions {
  multiply(A: number, rows: number, B: number, n: number, columns: number, out: number, stride: number): void;
}

/** A product whose entry (i, j) is `values[i * stride + j]`. The next product overwrites it. */
export interface Product {
  values: Float64Array;
  stride: number;
}

let kernel: Kernel<Functions> | undefined;
let layout: (Product & { rows: number; n: number; memory: Float64Array }) | undefined;

/** A B, for A of `rows` × n and B of n × n, both by rows. */
export function matrixProduct(A: Float64Array, rows: number, B: Float64Array, n: number): Product {
  kernel ??= loadKernel<Functions>(bytes);
  const end = (rows + n) * n;
  if (layout?.rows !== rows || layout.n !== n) {
    const stride = 8 * Math.ceil(n / 8);
    const memory = new Float64Array(kernel.reserve(8 * (end + 8 + (rows + 1) * stride)));
    layout = { rows, n, stride, memory, values: memory.subarray(end + 8) };
  }
  layout.memory.set(A);
  layout.memory.set(B, rows * n);
  kernel.functions.multiply(0, rows, 8 * rows * n, n, n, 8 * (end + 8), layout.stride);
  return layout;
}

import { inKernel } from "./kernel.js";

// h_n = He_n/√n! are the orthonormal Hermite polynomials.

export const MAX_TERMS = 512;
export const ROOTS = Float64Array.from({ length: 2 * MAX_TERMS }, (_, n) => Math.sqrt(n));
export const INVERSE_ROOTS = ROOTS.map((root) => 1 / root);

const SLAB = 4096;
let slab = new Float64Array(0);
let used = 0;

/** A new series of zeros. Many share a buffer, since to allocate one takes longer than to fill it. */
export function newSeries(terms: number): Float64Array {
  if (used + terms > slab.length) [slab, used] = [new Float64Array(Math.max(SLAB, terms)), 0];
  used += terms;
  return slab.subarray(used - terms, used);
}

/** Σ_j values[j] h_n(nodes[j]) for n below `terms`. */
export function project(nodes: ArrayLike<number>, values: ArrayLike<number>, terms: number): Float64Array {
  return inKernel(({ functions, put, numbers }) => {
    const first = functions.project(put(nodes), put(values), nodes.length, terms) / 8;
    return numbers().slice(first, first + terms);
  });
}

import { dot, tabulate } from "./arrays.js";
import type { Product } from "./gmres.js";

const normalized = (x: Float64Array): Float64Array => {
  const length = Math.sqrt(dot(x, x));
  return x.map((value) => value / length);
};

/** Arnoldi's process. Each call takes one more product, and gives the next column of the Hessenberg matrix. */
export function createArnoldi(size: number, A: Product): () => number[] {
  const basis: Float64Array[] = [];
  // The first vector is irregular, so that it holds some of every mode.
  let next = new Float64Array(size).map((_, i) => Math.sin((i + 1) ** 2));
  return () => {
    const count = basis.push(normalized(next));
    next = new Float64Array(size);
    A(basis[count - 1], next);
    const column = tabulate(count, () => 0);
    // One pass of Gram–Schmidt leaves too much behind once `next` nearly lies in the span.
    for (let pass = 0; pass < 2; pass++) subtractSpan(next, basis, column);
    return [...column, Math.sqrt(dot(next, next))];
  };
}

function subtractSpan(x: Float64Array, basis: Float64Array[], overlaps: number[]): void {
  for (let j = 0; j < basis.length; j++) {
    const earlier = basis[j];
    const overlap = dot(x, earlier);
    for (let i = 0; i < x.length; i++) x[i] -= overlap * earlier[i];
    overlaps[j] += overlap;
  }
}

import { inner, tabulate } from "./arrays.js";
import { cached } from "./cache.js";
import type { Product } from "./gmres.js";

/** An irregular vector, so that it holds some of every mode. */
const firstVector = cached(4, (size: number) => new Float64Array(size).map((_, i) => Math.sin((i + 1) ** 2)));

/** Arnoldi's process. Each call takes one more product, and gives the next column of the Hessenberg matrix. */
export function createArnoldi(size: number, A: Product): () => number[] {
  const basis: Float64Array[] = [];
  let next = firstVector(size).slice();
  return () => {
    const last = next;
    const length = Math.sqrt(inner(last, last));
    for (let i = 0; i < size; i++) last[i] /= length;
    const count = basis.push(last);
    next = new Float64Array(size);
    A(last, next);
    const column = tabulate(count, () => 0);
    // One pass of Gram–Schmidt leaves too much behind once `next` nearly lies in the span.
    for (let pass = 0; pass < 2; pass++) subtractSpan(next, basis, column);
    column.push(Math.sqrt(inner(next, next)));
    return column;
  };
}

function subtractSpan(x: Float64Array, basis: Float64Array[], overlaps: number[]): void {
  for (let j = 0; j < basis.length; j++) {
    const earlier = basis[j];
    const overlap = inner(x, earlier);
    for (let i = 0; i < x.length; i++) x[i] -= overlap * earlier[i];
    overlaps[j] += overlap;
  }
}

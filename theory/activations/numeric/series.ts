import { lazy } from "../../../lib/cache.js";
import { loadKernel } from "../../../lib/kernel.js";
import { gaussLegendre } from "../../../lib/quadrature.js";
import bytes from "./kernel/index.wasm.js";

// h_n = He_n/√n! are the orthonormal Hermite polynomials.

export const MAX_TERMS = 512;
export const ROOTS = Float64Array.from({ length: 2 * MAX_TERMS }, (_, n) => Math.sqrt(n));
export const INVERSE_ROOTS = ROOTS.map((root) => 1 / root);

/** The kernel takes this many nodes at a time. */
export const BLOCK = 16;
/** The first number of the kernel's memory that is not its own. */
export const FREE = 8192;
/** As in the kernel. */
const OWEN_NODES = 10;
const SLAB = 4096;
/** Bytes for the longest program and its nodes. */
const ROOM = 2 ** 27;

interface Functions {
  OWEN_RULE: WebAssembly.Global;
  project(nodes: number, values: number, blocks: number, terms: number, work: number, out: number): void;
  sumOverNodes(nodes: number, blocks: number, plane: number, program: number, cells: number): number;
}

export const kernel = lazy(() => {
  const { functions, reserve } = loadKernel<Functions>(bytes, ROOM);
  let memory = new Float64Array(reserve(0));
  const { nodes, weights } = gaussLegendre(OWEN_NODES);
  memory.set([...nodes, ...weights], functions.OWEN_RULE.value / 8);
  /** The kernel's memory, with at least `length` numbers. */
  const numbers = (length: number): Float64Array => {
    if (memory.length < length) memory = new Float64Array(reserve(8 * length));
    return memory;
  };
  return { functions, numbers };
});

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
  const { functions, numbers } = kernel();
  const blocks = Math.ceil(nodes.length / BLOCK);
  const valuesAt = FREE + BLOCK * blocks;
  const sumsAt = valuesAt + BLOCK * blocks;
  const workAt = sumsAt + 2 * terms;
  const memory = numbers(workAt + BLOCK * terms).fill(0, FREE, sumsAt);
  memory.set(nodes, FREE);
  memory.set(values, valuesAt);
  functions.project(8 * FREE, 8 * valuesAt, blocks, terms, 8 * workAt, 8 * sumsAt);
  const sums = new Float64Array(terms);
  for (let n = 0; n < terms; n++) sums[n] = memory[sumsAt + 2 * n] + memory[sumsAt + 2 * n + 1];
  return sums;
}

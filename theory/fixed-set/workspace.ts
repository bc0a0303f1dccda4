import type { Matrix } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { loadKernel } from "../../lib/kernel.js";
import bytes from "./kernel/index.wasm.js";

/** The functions of `kernel/index.as.ts`. */
interface Products {
  seed(value: number, stream: number): void;
  uniform(): number;
  useFloats(wanted: boolean): void;
  drawNormals(out: number, count: number): void;
  drawSobol(out: number, width: number, directions: number, quantiles: number, shift: number, index: number): void;
  drawShare(out: number, sums: number, length: number, left: number, width: number): void;
  clear(out: number, count: number): void;
  combine(out: number, weights: number, rows: number, count: number, width: number): void;
  project(out: number, vector: number, rows: number, count: number, width: number): void;
  addScaled(out: number, factor: number, a: number, width: number): void;
  setSum(out: number, base: number, factor: number, a: number, width: number): void;
  transform(out: number, A: number, height: number, rows: number, count: number, width: number): void;
  stretch(weights: number, z: number, a: number, b: number, count: number, width: number): void;
  weigh(total: number, mean: number, z: number, delta: number, pull: number, count: number, width: number): void;
  normalize(total: number, mean: number, count: number, width: number): void;
  moveInto(out: number, from: number, width: number): void;
  multiply(out: number, factor: number, a: number, b: number, width: number): void;
  activate(table: number, x: number, values: number, slopes: number, width: number): boolean;
  bend(left: number, right: number, x: number, values: number, slopes: number, width: number): void;
  fetch(from: number, count: number): void;
  dot(a: number, b: number, width: number): number;
  solveLower(L: number, x: number, size: number): number;
  solveUpper(L: number, x: number, size: number): void;
}

/** The memory as numbers of one kind, and how many of them a word holds. */
export interface Entries {
  entries: Float32Array | Float64Array;
  inWord: number;
}

/** The kernel and its memory. An array is known by its address in `heap`. */
export interface Workspace extends Products {
  heap: Float64Array;
  /** The same memory as floats or as doubles. */
  entriesOf(floats: boolean): Entries;
  /** The address of `count` words that hold anything. */
  reserve(count: number): number;
  /** The address of `count` new zeros. */
  allocate(count: number): number;
  /** The address of a copy of the values, by rows. */
  place(values: Matrix | Float64Array): number;
  /** Frees every array. */
  reset(): void;
}

/** The kernel takes rows whose width is a multiple of this. */
export const LANES = 8;
/** The kernel's own data lies below this address. */
const FIRST = 2 ** 17;

export const padded = (count: number): number => LANES * Math.ceil(count / LANES);

/** A workspace of `room` bytes. Only the part in use takes memory. */
export function createWorkspace(room: number): Workspace {
  const kernel = loadKernel<Products>(bytes, room);
  const heap = new Float64Array(kernel.reserve(8 * FIRST + room));
  let next = FIRST;
  const reserve = (count: number): number => {
    const address = next;
    next += padded(count);
    if (next > heap.length) {
      throw new ComputationError(
        `The fixed-set theory has outgrown its ${Math.round(room / 1e6)} MB, since learning has become much faster than at the start. Ask for a shorter time.`,
      );
    }
    return address;
  };
  const allocate = (count: number): number => {
    const address = reserve(count);
    kernel.functions.clear(address, next - address);
    return address;
  };
  return {
    ...kernel.functions,
    ...{ heap, reserve, allocate },
    entriesOf: (floats) => ({ entries: floats ? new Float32Array(heap.buffer) : heap, inWord: floats ? 2 : 1 }),
    place(values) {
      const entries = Array.isArray(values) ? values.flat() : values;
      const address = allocate(entries.length);
      heap.set(entries, address);
      return address;
    },
    reset() {
      next = FIRST;
      kernel.functions.useFloats(false);
    },
  };
}

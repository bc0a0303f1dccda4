import { type Kernel, loadKernel } from "../../../lib/kernel.js";
import { normalLattice, type Rule } from "../../../lib/quadrature.js";
import bytes from "./series.wasm.js";

// h_n = He_n/√n! are the orthonormal Hermite polynomials.

export const MAX_TERMS = 512;
export const ROOTS = Float64Array.from({ length: MAX_TERMS + 8 }, (_, n) => Math.sqrt(n));
export const INVERSE_ROOTS = ROOTS.map((root) => 1 / root);

interface SeriesKernel {
  project(values: number, half: number, table: number, terms: number, folded: number, out: number): void;
  interpolate(table: number, rowBytes: number, position: number, terms: number, out: number): void;
  contract(records: number, count: number, terms: number): number;
}

let kernel: Kernel<SeriesKernel> | undefined;

/** A trapezoid rule, with the table of h_n at its nodes that `series.as.ts` reads. */
export interface Lattice extends Rule {
  table: Float64Array;
}

export function hermiteLattice(span: number, step: number, terms: number): Lattice {
  const rule = normalLattice(span, step);
  const half = rule.nodes.slice(rule.nodes.length >> 1);
  const table = new Float64Array(4 * Math.ceil(terms / 4) * half.length);
  half.forEach((z, j) => {
    for (let n = 0, before = 0, value = 1; n < terms; n++) {
      table[4 * ((n >> 2) * half.length + j) + (n & 3)] = value;
      [before, value] = [value, (z * value - ROOTS[n] * before) * INVERSE_ROOTS[n + 1]];
    }
  });
  return { ...rule, table };
}

/** The kernel with a lattice loaded. It and its arrays last until the next workspace is opened. */
export interface Workspace extends Omit<SeriesKernel, "project"> {
  /** An array of zeros in the kernel's memory. */
  allocate(length: number): Float64Array;
  /** One number for each node of the lattice. */
  values: Float64Array;
  /** Writes Σ_j values[j] h_n(z_j) for n below `terms`, and up to three more, to a byte address. */
  project(terms: number, out: number): void;
}

/** Opens a workspace with room for `room` more numbers. */
export function openWorkspace({ nodes, table }: Lattice, room: number): Workspace {
  const size = 8 * (room + table.length + 2 * nodes.length + 8);
  // Room to spare keeps workspaces of growing size from loading a kernel each.
  if (!kernel || kernel.room < size) kernel = loadKernel<SeriesKernel>(bytes, 8 * size);
  const { functions, reserve } = kernel;
  const buffer = reserve(size);
  let used = 0;
  const allocate = (length: number): Float64Array => {
    const array = new Float64Array(buffer, 8 * used, length).fill(0);
    used += length + (length & 1);
    return array;
  };
  const [values, folded, loaded] = [nodes.length, nodes.length + 1, table.length].map(allocate);
  loaded.set(table);
  const [from, rows, scratch, half] = [values.byteOffset, loaded.byteOffset, folded.byteOffset, nodes.length >> 1];
  const { interpolate, contract, project } = functions;
  return {
    interpolate,
    contract,
    allocate,
    values,
    project: (terms, out) => project(from, half, rows, terms, scratch, out),
  };
}

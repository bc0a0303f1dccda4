import { cached } from "./cache.js";
import { MemoryError } from "./errors.js";

/** An instance of an AssemblyScript kernel, with memory of its own. */
export interface Kernel<Functions> {
  functions: Functions;
  /** Grows the memory to at least `bytes` and returns it. Views of an earlier buffer become empty. */
  reserve(bytes: number): ArrayBuffer;
}

const PAGE_BYTES = 65536;
const compiled = cached(Number.POSITIVE_INFINITY, (bytes: Uint8Array<ArrayBuffer>) => new WebAssembly.Module(bytes));

function allocating<Value>(allocate: () => Value): Value {
  try {
    return allocate();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new MemoryError(
      "Out of memory. Under a cap on the address space (ulimit -v), Node needs --disable-wasm-trap-handler, or it reserves 10 GB at a time.",
    );
  }
}

/** Instantiates the bytes exported by a generated `*.wasm.ts` module, compiling them once. */
export function loadKernel<Functions>(bytes: Uint8Array<ArrayBuffer>): Kernel<Functions> {
  const module = compiled(bytes);
  const { exports } = allocating(() => new WebAssembly.Instance(module));
  const memory = exports.memory as WebAssembly.Memory;
  return {
    functions: exports as Functions,
    reserve(size: number): ArrayBuffer {
      const missing = size - memory.buffer.byteLength;
      if (missing > 0) allocating(() => memory.grow(Math.ceil(missing / PAGE_BYTES)));
      return memory.buffer;
    },
  };
}

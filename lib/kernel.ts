import { cached } from "./cache.js";
import { InputError, MemoryError } from "./errors.js";

/** An instance of an AssemblyScript kernel, with memory of its own. */
export interface Kernel<Functions> {
  functions: Functions;
  /** The bytes that it was loaded with room for. */
  room: number;
  /** Grows the memory to at least `bytes` and returns it. Views of an earlier buffer become empty. */
  reserve(bytes: number): ArrayBuffer;
}

const PAGE_BYTES = 65536;
/** Every kernel starts with 1 MB for its static data, and has 4 MB for that and for arrays of the size of the overlaps. */
const [FIRST_PAGES, SPARE_PAGES] = [16, 64];
/** WebAssembly's limit of 4 GiB. */
const MOST_PAGES = 65536;
const compiled = cached(Number.POSITIVE_INFINITY, (bytes: Uint8Array<ArrayBuffer>) => new WebAssembly.Module(bytes));

/** A job needs more than its kernel's room. No machine would help, so the input is at fault. */
export class RoomError extends InputError {}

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

/**
 * Instantiates the bytes exported by a generated `*.wasm.ts` module, compiling them once. Large arrays need `room`.
 * A memory with no such maximum would take nearly all the addresses that a cap (ulimit -v) leaves.
 */
export function loadKernel<Functions>(bytes: Uint8Array<ArrayBuffer>, room = 0): Kernel<Functions> {
  const module = compiled(bytes);
  const limits = { initial: FIRST_PAGES, maximum: Math.min(MOST_PAGES, SPARE_PAGES + Math.ceil(room / PAGE_BYTES)) };
  const { exports } = allocating(
    () => new WebAssembly.Instance(module, { env: { memory: new WebAssembly.Memory(limits) } }),
  );
  const memory = exports.memory as WebAssembly.Memory;
  return {
    functions: exports as Functions,
    room,
    reserve(size: number): ArrayBuffer {
      if (size > limits.maximum * PAGE_BYTES) {
        const [needed, most] = [size, limits.maximum * PAGE_BYTES].map((count) => Math.ceil(count / 2 ** 20));
        throw new RoomError(
          `This needs at least ${needed} MB of working memory in one piece, and the limit is ${most} MB.`,
        );
      }
      const missing = size - memory.buffer.byteLength;
      if (missing > 0) allocating(() => memory.grow(Math.ceil(missing / PAGE_BYTES)));
      return memory.buffer;
    },
  };
}

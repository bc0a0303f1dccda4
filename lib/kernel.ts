/** An instance of an AssemblyScript kernel, with memory of its own. */
export interface Kernel<Functions> {
  functions: Functions;
  /** Grows the memory to at least `bytes` and returns it. Views of an earlier buffer become empty. */
  reserve(bytes: number): ArrayBuffer;
}

const PAGE_BYTES = 65536;
const modules = new WeakMap<Uint8Array, WebAssembly.Module>();

/** Instantiates the bytes exported by a generated `*.wasm.ts` module, compiling them once. */
export function loadKernel<Functions>(bytes: Uint8Array<ArrayBuffer>): Kernel<Functions> {
  const module = modules.get(bytes) ?? new WebAssembly.Module(bytes);
  modules.set(bytes, module);
  const { exports } = new WebAssembly.Instance(module);
  const memory = exports.memory as WebAssembly.Memory;
  return {
    functions: exports as Functions,
    reserve(size: number): ArrayBuffer {
      const missing = size - memory.buffer.byteLength;
      if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
      return memory.buffer;
    },
  };
}

// The way into the kernel. Its lists and objects are known by their addresses.
import { lazy } from "../../../lib/cache.js";
import { loadKernel } from "../../../lib/kernel.js";
import bytes from "./kernel/index.wasm.js";

/** The highest power in a ramp, as in the kernel. */
export const RAMP_ORDER = 4;
/** Bytes for the longest program and its nodes. */
export const ROOM = 2 ** 27;

type Name =
  | "allocate"
  | "release"
  | "project"
  | "seriesOf"
  | "fieldsOf"
  | "termsOf"
  | "unitOf"
  | "slopeOf"
  | "gate"
  | "blocksOf"
  | "sumOverNodes";
type Functions = Record<Name, (...values: number[]) => number> & { lacking: WebAssembly.Global };

export interface Kernel {
  functions: Functions;
  /** Copies numbers into the kernel's memory. There is room for one more, which a second lane may take. */
  put(values: ArrayLike<number>): number;
  /** A view of all that memory, which lasts until the next call. */
  numbers(): Float64Array;
}

const instance = lazy(() => {
  const { functions, reserve } = loadKernel<Functions>(bytes, ROOM);
  let view = new Float64Array(0);
  const numbers = (): Float64Array => {
    if (!view.length) view = new Float64Array(reserve(0));
    return view;
  };
  const put = (values: ArrayLike<number>): number => {
    const address = functions.allocate(8 * (values.length + 1));
    numbers().set(values, address / 8);
    return address;
  };
  return { functions, put, numbers, reserve };
});

/** Does a job in the kernel, whose memory starts empty. One job must not call another. */
export function inKernel<Result>(job: (kernel: Kernel) => Result): Result {
  const kernel = instance();
  kernel.functions.release(0);
  try {
    return job(kernel);
  } catch (error) {
    // This throws the usual error if the kernel stopped for lack of memory.
    const lacking = kernel.functions.lacking.value >>> 0;
    if (lacking) kernel.reserve(lacking + 1);
    throw error;
  }
}

import { type Kernel, loadKernel } from "../kernel.js";
import bytes from "./kernel/index.wasm.js";

/** A vector's place in the kernel's memory: its `byteOffset`. */
type At = number;

/** See the files of kernel/. */
interface Functions {
  predict(line: number, rows: At, order: number, weights: At, value: At, slope: At): void;
  advance(line: number, rows: At, order: number, weights: At, change: At, adams: At): void;
  largest(line: number, x: At, weight: At): number;
  largestRatio(line: number, x: At, scale: At): number;
  weigh(line: number, slack: number, scale: At, gain: number, rounding: At, weight: At): void;
  residual(line: number, h: number, rate: At, slope: At, units: At, weight: At): number;
  correct(
    line: number,
    polynomial: At,
    alpha: number,
    beta: number,
    blend: number,
    once: At,
    twice: At,
    units: At,
    scale: At,
  ): number;
  invert(line: number, n: number, c: number, J: At, out: At, pivots: At): number;
  multiply(line: number, n: number, columns: At, x: At, out: At): void;
}

/** The kernel takes this many numbers at a time. */
const BLOCK = 8;
/** One kernel serves all systems up to this many bytes, and one that is loaded for more serves twice as many. */
const LEAST_ROOM = 2 ** 24;

/** Kernels that no integration is using. One may run within another's observer. */
const idle: Kernel<Functions>[] = [];

/** Room for `count` vectors of one `size` in a kernel's memory. They follow one another, and are valid until `release`. */
export class Workspace {
  readonly functions: Functions;
  /** The bytes from one vector to the next. */
  readonly line: number;
  private readonly kernel: Kernel<Functions>;
  private readonly memory: ArrayBuffer;
  private used = 0;

  constructor(
    readonly size: number,
    count: number,
  ) {
    this.line = 8 * BLOCK * Math.ceil(size / BLOCK);
    const room = count * this.line;
    const known = idle.pop();
    this.kernel = known && known.room >= room ? known : loadKernel<Functions>(bytes, Math.max(2 * room, LEAST_ROOM));
    this.functions = this.kernel.functions;
    this.memory = this.kernel.reserve(room);
  }

  /** A vector filled with `value`, as its padding stays. It takes the room of several if it is longer than `size`. */
  vector(value = 0, length = this.size): Float64Array {
    const whole = new Float64Array(this.memory, this.used, (this.line / 8) * Math.ceil((8 * length) / this.line));
    this.used += whole.byteLength;
    return whole.fill(value).subarray(0, length);
  }

  release(): void {
    idle.push(this.kernel);
  }
}

import { type Kernel, loadKernel } from "../kernel.js";
import bytes from "./kernel/index.wasm.js";

/** An address in the kernel's memory. */
type At = number;

/** A view's own `byteOffset` takes as long to read as a short vector takes to add. */
export interface Vector {
  values: Float64Array;
  at: At;
}

/** See the files of kernel/. */
interface Functions {
  fill(from: At, to: At, value: number): void;
  combine(line: number, a: number, x: At, b: number, y: At, out: At): void;
  inner(line: number, x: At, y: At): number;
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
  invert(line: number, n: number, c: number, J: At, out: At, pivots: At, spare: At): number;
  multiply(line: number, n: number, columns: At, x: At, out: At): void;
}

/** The kernel takes this many numbers at a time. */
const BLOCK = 8;
/** Kernels of this many bytes are kept for later. A larger one serves once. */
const COMMON_ROOM = 2 ** 24;

/** The bytes that a vector takes with its padding. */
export const lineOf = (size: number): number => 8 * BLOCK * Math.ceil(size / BLOCK);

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
    this.line = lineOf(size);
    const room = count * this.line;
    this.kernel = room > COMMON_ROOM ? loadKernel(bytes, room) : (idle.pop() ?? loadKernel(bytes, COMMON_ROOM));
    this.functions = this.kernel.functions;
    this.memory = this.kernel.reserve(room);
  }

  /** A vector filled with `value`, as its padding stays. It takes the room of several if it is longer than `size`. */
  vector(value = 0, length = this.size): Vector {
    const at = this.used;
    this.used += this.line * Math.ceil((8 * length) / this.line);
    this.functions.fill(at, this.used, value);
    return { values: new Float64Array(this.memory, at, length), at };
  }

  /** out = a x + b y. */
  combine(a: number, x: Vector, b: number, y: Vector, out: Vector): void {
    this.functions.combine(this.line, a, x.at, b, y.at, out.at);
  }

  inner(x: Vector, y: Vector): number {
    return this.functions.inner(this.line, x.at, y.at);
  }

  /** Sets the entries from `first` on to 0, and the padding. */
  clear(x: Vector, first = 0): void {
    this.functions.fill(x.at + 8 * first, x.at + this.line, 0);
  }

  release(): void {
    if (this.kernel.room === COMMON_ROOM) idle.push(this.kernel);
  }
}

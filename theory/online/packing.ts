import { tabulate } from "../../lib/arrays.js";
import { BLOCK_NAMES, BLOCKS, type BlockName, type Entry, entriesOf, valueAt } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { movingBlocks } from "../rule/rule.js";
import type { Blocks } from "../rule/term.js";

const LISTS = BLOCK_NAMES.filter((name) => !("with" in BLOCKS[name]));

/** Named blocks, which are views of the `values`. */
export interface Packed {
  values: Float64Array;
  blocks: Blocks;
}

/** The way between named blocks and the solvers' variables y: the upper triangle of Q, then R, then the lists that move. */
export class Packing {
  /** The number of variables, and of the overlaps among them. */
  readonly size: number;
  readonly overlaps: number;
  /** A state's values are its lists, and from here on Σ by rows. */
  readonly sigmaStart: number;
  private readonly K: number;
  private readonly M: number;
  /** Those that move come first, and have a size against which their errors count. */
  private readonly lists: BlockName[];
  /** Where those of a state begin in y, or beyond it. */
  private readonly starts: { v: number; bias: number };
  private readonly typicalSizes: number[] = [];

  constructor(model: Model) {
    const { K, M } = model;
    const moving = movingBlocks(model).filter((name) => LISTS.includes(name));
    this.K = K;
    this.M = M;
    this.lists = moving.concat(LISTS.filter((name) => !moving.includes(name)));
    for (const name of moving) {
      const block = BLOCKS[name];
      if ("typicalSize" in block) this.typicalSizes.push(block.typicalSize(model));
    }
    this.overlaps = (K * (K + 1)) / 2 + K * M;
    const startOf = (name: BlockName): number => this.overlaps + K * this.lists.indexOf(name);
    this.starts = { v: startOf("v"), bias: startOf("bias") };
    this.size = this.overlaps + K * moving.length;
    this.sigmaStart = K * LISTS.length;
  }

  /** What each variable is. */
  entries(): Entry[] {
    const names: BlockName[] = ["Q", "R", ...this.lists.slice(0, this.typicalSizes.length)];
    return ([] as Entry[]).concat(...names.map((name) => entriesOf(name, this.K, this.M)));
  }

  /** A new state of zeros. */
  newState(): Packed {
    const { K, M, sigmaStart } = this;
    const row = (i: number): number => sigmaStart + i * (K + M);
    return this.allocate(row(K + M), row, (i) => row(i) + K, 0);
  }

  /** New rates of zero, whose `values` are those of y. Only i ≤ k may be used in Q, since its rows overlap before that. */
  newRates(): Packed {
    const { K, M, overlaps } = this;
    const rowOfQ = (i: number): number => i * K - (i * (i + 1)) / 2;
    const all = this.allocate(overlaps + K * LISTS.length, rowOfQ, (i) => overlaps - (K - i) * M, overlaps);
    return { values: all.values.subarray(0, this.size), blocks: all.blocks };
  }

  /** `length` values, in which the rows and the lists begin at these places. */
  private allocate(length: number, ofQ: (i: number) => number, ofR: (i: number) => number, ofLists: number): Packed {
    const { K, M, lists } = this;
    const buffer = new ArrayBuffer(8 * length);
    const view = (start: number, count: number): Float64Array => new Float64Array(buffer, 8 * start, count);
    const blocks: Partial<Record<BlockName, unknown>> = {
      Q: tabulate(K, (i) => view(ofQ(i), K)),
      R: tabulate(K, (i) => view(ofR(i), M)),
    };
    for (const name of LISTS) blocks[name] = view(ofLists + K * lists.indexOf(name), K);
    return { values: view(0, length), blocks: blocks as Blocks };
  }

  variablesOf(state: Overlaps): Float64Array {
    const { K, M, lists } = this;
    const y = new Float64Array(this.size);
    let j = 0;
    for (let i = 0; i < K; i++) for (let k = i; k < K; k++) y[j++] = state.Q[i][k];
    for (let i = 0; i < K; i++) for (let n = 0; n < M; n++) y[j++] = state.R[i][n];
    for (let at = 0; j < y.length; at++) y[j++] = valueAt(state, { block: lists[Math.floor(at / K)], row: at % K });
    return y;
  }

  /** The state with the variables `y`, and with the lists of `held` unless they move. Every step of a curve may need one. */
  stateOf(y: Float64Array, held: Pick<Overlaps, "v" | "bias">): Overlaps {
    const { K, M, overlaps } = this;
    const Q = new Array<number[]>(K);
    const R = new Array<number[]>(K);
    for (let i = 0, inQ = 0, inR = overlaps - K * M; i < K; i++) {
      const ofQ = new Array<number>(K);
      const ofR = new Array<number>(M);
      for (let k = 0; k < i; k++) ofQ[k] = Q[k][i];
      for (let k = i; k < K; k++) ofQ[k] = y[inQ++];
      for (let n = 0; n < M; n++) ofR[n] = y[inR++];
      Q[i] = ofQ;
      R[i] = ofR;
    }
    const state: Overlaps = { Q, R, v: this.listOf(this.starts.v, y, held.v) };
    if (held.bias) state.bias = this.listOf(this.starts.bias, y, held.bias);
    return state;
  }

  private listOf(start: number, y: Float64Array, held: number[]): number[] {
    const list = new Array<number>(this.K);
    for (let i = 0; i < list.length; i++) list[i] = start < this.size ? y[start + i] : held[i];
    return list;
  }

  /** Writes `y` into the `values` of a state. */
  unpack(y: Float64Array, values: Float64Array): void {
    const { K, M, size, overlaps, sigmaStart } = this;
    const n = K + M;
    for (let i = 0, inQ = 0, inR = overlaps - K * M; i < K; i++) {
      let at = sigmaStart + i * (n + 1);
      let mirror = at;
      for (let k = i; k < K; k++, mirror += n) values[at++] = values[mirror] = y[inQ++];
      for (let m = 0; m < M; m++, mirror += n) values[at++] = values[mirror] = y[inR++];
    }
    for (let j = overlaps; j < size; j++) values[j - overlaps] = y[j];
  }

  /** An overlap counts against the `lengths` of its two vectors, and any other number against itself or its typical size. */
  scale(y: Float64Array, lengths: Float64Array, out: Float64Array): void {
    const { K, M } = this;
    let j = 0;
    for (let i = 0; i < K; i++) for (let k = i; k < K; k++) out[j++] = lengths[i] * lengths[k];
    for (let i = 0; i < K; i++) for (let n = 0; n < M; n++) out[j++] = lengths[i] * lengths[K + n];
    for (const typical of this.typicalSizes)
      for (let i = 0; i < K; i++, j++) out[j] = Math.max(Math.abs(y[j]), typical);
  }
}

import { tabulate } from "../../lib/arrays.js";
import { BLOCK_NAMES, BLOCKS, type BlockName, type Entry, entriesOf } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import { movingBlocks } from "../rule/rule.js";
import type { Blocks } from "../rule/term.js";

const LISTS = BLOCK_NAMES.filter((name) => !("with" in BLOCKS[name]));

/** The way between the solvers' variables y and named blocks. The blocks are views of one array: Σ by rows, then the lists. */
export class Packing {
  /** What each variable is: the entries of the blocks that move. */
  readonly entries: Entry[];
  /** Each variable's place in that array, and the place of its mirror image in Σ. */
  private readonly places: Int32Array;
  private readonly mirrors: Int32Array;

  constructor(private readonly model: Model) {
    const { K, M } = model;
    const n = K + M;
    this.entries = ([] as Entry[]).concat(...movingBlocks(model).map((name) => entriesOf(name, K, M)));
    this.places = new Int32Array(this.entries.length);
    this.mirrors = new Int32Array(this.entries.length);
    this.entries.forEach(({ block, row, column }, j) => {
      const start = this.startOf(block);
      this.places[j] = column === undefined ? start + row : row * n + start + column;
      this.mirrors[j] = column === undefined ? start + row : (start + column) * n + row;
    });
  }

  private startOf(name: BlockName): number {
    const { K, M } = this.model;
    const block = BLOCKS[name];
    if ("with" in block) return block.with === "students" ? 0 : K;
    return (K + M) ** 2 + K * LISTS.indexOf(name);
  }

  /** A new array of zeros, and its blocks. */
  allocate(): { values: Float64Array; blocks: Blocks } {
    const { K, M } = this.model;
    const values = new Float64Array((K + M) ** 2 + K * LISTS.length);
    const viewOf = (name: BlockName): Float64Array | Float64Array[] => {
      const [block, start] = [BLOCKS[name], this.startOf(name)];
      if (!("with" in block)) return values.subarray(start, start + K);
      const end = start + (block.with === "students" ? K : M);
      return tabulate(K, (i) => values.subarray(i * (K + M) + start, i * (K + M) + end));
    };
    return { values, blocks: Object.fromEntries(BLOCK_NAMES.map((name) => [name, viewOf(name)])) as Blocks };
  }

  unpack(y: Float64Array, values: Float64Array): void {
    const { places, mirrors } = this;
    for (let j = 0; j < places.length; j++) values[places[j]] = values[mirrors[j]] = y[j];
  }

  pack(values: Float64Array, out: Float64Array): void {
    const { places } = this;
    for (let j = 0; j < places.length; j++) out[j] = values[places[j]];
  }

  /** An overlap counts against the `lengths` of its two vectors, and any other number against itself or its typical size. */
  scale(y: Float64Array, lengths: Float64Array, out: Float64Array): void {
    const { K, M } = this.model;
    for (let j = 0; j < out.length; ) {
      const block = BLOCKS[this.entries[j].block];
      if (!("with" in block)) {
        const typical = block.typicalSize(this.model);
        for (let i = 0; i < K; i++, j++) out[j] = Math.max(Math.abs(y[j]), typical);
      } else if (block.with === "students") {
        for (let i = 0; i < K; i++) for (let k = i; k < K; k++, j++) out[j] = lengths[i] * lengths[k];
      } else {
        for (let i = 0; i < K; i++) for (let n = 0; n < M; n++, j++) out[j] = lengths[i] * lengths[K + n];
      }
    }
  }
}

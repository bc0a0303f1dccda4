import { tabulate } from "../../lib/arrays.js";
import { cached } from "../../lib/cache.js";
import { BLOCK_NAMES, BLOCKS, type Block, type BlockName, type Entry, entriesOf, valueAt } from "../model/blocks.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { movingBlocks } from "../rule/rule.js";
import { type Blocks, toOverlaps } from "../rule/term.js";

const LISTS = BLOCK_NAMES.filter((name) => !("with" in BLOCKS[name]));

/** The column of Σ at which a block of overlaps begins. */
const firstField = (block: Block, K: number): number => ("with" in block && block.with === "teachers" ? K : 0);

/** The variables for a key "K M block block …", and their places. A curve and its plateaus make many flows of a few shapes. */
const layoutOf = cached(4, (key: string) => {
  const [students, teachers, ...blocks] = key.split(" ");
  const [K, M] = [Number(students), Number(teachers)];
  const entries = (blocks as BlockName[]).flatMap((name) => entriesOf(name, K, M));
  const sigmaStart = K * LISTS.length;
  const [places, mirrors] = [new Int32Array(entries.length), new Int32Array(entries.length)];
  entries.forEach(({ block, row, column }, j) => {
    if (column === undefined) places[j] = mirrors[j] = K * LISTS.indexOf(block) + row;
    else {
      const field = firstField(BLOCKS[block], K) + column;
      places[j] = sigmaStart + row * (K + M) + field;
      mirrors[j] = sigmaStart + field * (K + M) + row;
    }
  });
  return { entries, sigmaStart, places, mirrors };
});

/** The way between the solvers' variables y and named blocks. The blocks are views of one array: the lists, then Σ by rows. */
export class Packing {
  /** What each variable is: the entries of the blocks that move. */
  readonly entries: readonly Entry[];
  /** How many of them are overlaps, which come first. */
  readonly overlaps: number;
  readonly sigmaStart: number;
  /** Each variable's place in that array, and the place of its mirror image in Σ. */
  private readonly places: Int32Array;
  private readonly mirrors: Int32Array;

  constructor(private readonly model: Model) {
    const { K, M } = model;
    const layout = layoutOf(`${K} ${M} ${movingBlocks(model).join(" ")}`);
    this.entries = layout.entries;
    this.overlaps = (K * (K + 1)) / 2 + K * M;
    this.sigmaStart = layout.sigmaStart;
    this.places = layout.places;
    this.mirrors = layout.mirrors;
  }

  /** A new array of zeros with the first `rows` rows of Σ, and its blocks. */
  allocate(rows: number): { values: Float64Array; blocks: Blocks } {
    const { K, M } = this.model;
    const values = new Float64Array(this.sigmaStart + rows * (K + M));
    const { buffer } = values;
    const view = (start: number, length: number): Float64Array => new Float64Array(buffer, 8 * start, length);
    const viewOf = (name: BlockName): Float64Array | Float64Array[] => {
      const block = BLOCKS[name];
      if (!("with" in block)) return view(K * LISTS.indexOf(name), K);
      const start = this.sigmaStart + firstField(block, K);
      return tabulate(K, (i) => view(start + i * (K + M), block.with === "students" ? K : M));
    };
    const blocks: Partial<Record<BlockName, unknown>> = {};
    for (const name of BLOCK_NAMES) blocks[name] = viewOf(name);
    return { values, blocks: blocks as Blocks };
  }

  variablesOf(state: Overlaps): Float64Array {
    const y = new Float64Array(this.entries.length);
    for (let j = 0; j < y.length; j++) y[j] = valueAt(state, this.entries[j]);
    return y;
  }

  /** The state with the variables `y`, and with the lists of `held` unless they move. */
  stateOf(y: Float64Array, held: Pick<Overlaps, "v" | "bias">): Overlaps {
    const { values, blocks } = this.allocate(this.model.K + this.model.M);
    blocks.v.set(held.v);
    blocks.bias.set(held.bias ?? []);
    this.unpack(y, values);
    return toOverlaps(blocks, Boolean(held.bias));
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

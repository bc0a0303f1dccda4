// A whole function of two times, for one sector. Its products take a time in proportion to the bytes that they read.
import { lastOf } from "../../lib/arrays.js";
import { Strip } from "./strip.js";
import { padded, type Workspace } from "./workspace.js";

/** The rows in a panel that has a transposed copy. A column's part in it is then long enough to be read quickly. */
export const TALL = 128;
/** The rows in one that has none. What the first product with it has read is still in the cache for the second. */
const LOW = 32;
/** Floats below this are stored as 0, since products that underflow are slow. */
export const LEAST_FLOAT = 1e-24;

/** `height` rows from `first` on, each of `width` words, and the address of the same by columns, if that is kept. */
interface Panel {
  first: number;
  height: number;
  width: number;
  rows: number;
  columns?: number;
}

/**
 * A function A of all pairs of steps t ≥ s, which grows by a strip in each step. It is multiplied by Γ and D, which are 0
 * at the steps that the present cohorts missed: most steps, in a long curve. A product with A skips those rows. One with
 * Aᵀ can skip those columns only in a transposed copy, which doubles the memory.
 */
export class Triangle {
  private readonly panels: Panel[] = [];
  /** The memory as numbers of the triangle's kind, and how many of them a word holds. */
  private readonly entries: Float32Array | Float64Array;
  private readonly inWord: number;
  /** Room for the product with the transposed copy, and the address of a panel's inner products. */
  private readonly fromCopy: Strip;
  private readonly products: number;
  private length = 0;

  /** It keeps a transposed copy of its first `copied` rows. The `scratch` strips hold numbers of its kind during a product. */
  constructor(
    private readonly space: Workspace,
    private readonly scratch: Record<"product" | "factor", Strip>,
    private readonly copied: number,
    private readonly floats: boolean,
  ) {
    ({ entries: this.entries, inWord: this.inWord } = space.entriesOf(floats));
    this.fromCopy = new Strip(space, scratch.product.size, TALL * Math.ceil(copied / TALL));
    this.products = space.allocate(LOW);
  }

  private newPanel(): Panel {
    const { space, inWord, length: first } = this;
    const isCopied = first < this.copied;
    const height = isCopied ? TALL : LOW;
    const width = padded((first + height + this.fromCopy.size - 1) / inWord);
    const allocate = (): number => space.allocate(height * width);
    return { first, height, width, rows: allocate(), columns: isCopied ? allocate() : undefined };
  }

  append(strip: Strip): void {
    const { panels, entries, inWord } = this;
    const { heap } = this.space;
    const count = this.length + strip.size;
    const least = this.floats ? LEAST_FLOAT : 0;
    for (let i = 0; i < strip.size; i++, this.length++) {
      if (!panels.length || this.length === lastOf(panels).first + lastOf(panels).height) panels.push(this.newPanel());
      const { first, height, width, rows, columns } = lastOf(panels);
      const [from, place] = [strip.row(i), this.length - first];
      const row = inWord * (rows + place * width);
      for (let r = 0; r < count; r++) if (!(Math.abs(heap[from + r]) < least)) entries[row + r] = heap[from + r];
      if (columns) for (let r = 0; r < count; r++) entries[inWord * columns + r * height + place] = entries[row + r];
    }
  }

  /** `direct` += x · A and `transposed` += y · Aᵀ. */
  multiply(x: Strip, direct: Strip, y: Strip, transposed: Strip): void {
    const { space, entries, inWord, length, fromCopy, products } = this;
    const { product, factor } = this.scratch;
    const { size } = product;
    const { heap } = space;
    if (length > fromCopy.stride)
      for (let i = 0; i < size; i++) entries.set(heap.subarray(y.row(i), y.row(i) + length), inWord * factor.row(i));

    space.useFloats(this.floats);
    for (const { first, height, width, rows, columns } of this.panels) {
      const filled = Math.min(height, length - first);
      for (let i = 0; i < size; i++) space.combine(product.row(i), x.row(i) + first, rows, filled, width);
      for (let i = 0; i < size; i++) {
        if (columns) {
          const out = fromCopy.row(i) + first / inWord;
          space.combine(out, y.row(i), columns, Math.min(inWord * width, length), height / inWord);
        } else {
          space.project(products, factor.row(i), rows, filled, width);
          for (let r = 0, out = transposed.row(i) + first; r < filled; r++) heap[out + r] += heap[products + r];
        }
      }
    }
    for (let i = 0; i < size; i++) {
      space.moveInto(direct.row(i), product.row(i), padded(length));
      space.moveInto(transposed.row(i), fromCopy.row(i), Math.min(padded(length), fromCopy.stride));
    }
    space.useFloats(false);
  }
}

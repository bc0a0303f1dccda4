// Functions of two times, for one sector. Column s · size + j stands for direction j in the step s.
import { lastOf, type Matrix, matrix } from "../../lib/arrays.js";
import { LANES, padded, type Workspace } from "./workspace.js";

/** A function of the present step and every earlier one: `size` rows of up to `stride` columns. */
export class Strip {
  private readonly address: number;

  constructor(
    private readonly space: Workspace,
    readonly size: number,
    private readonly stride: number,
  ) {
    this.address = space.allocate(size * stride);
  }

  row(i: number): number {
    return this.address + i * this.stride;
  }

  clear(columns: number): void {
    for (let i = 0; i < this.size; i++) this.space.clear(this.row(i), padded(columns));
  }

  block(step: number): Matrix {
    return matrix(this.size, this.size, (i, j) => this.space.heap[this.row(i) + step * this.size + j]);
  }

  addToBlock(step: number, A: Matrix, factor = 1): void {
    const { size, space } = this;
    for (let i = 0; i < size; i++)
      for (let j = 0; j < size; j++) space.heap[this.row(i) + step * size + j] += factor * A[i][j];
  }

  add(other: Strip, columns: number, factor = 1): void {
    for (let i = 0; i < this.size; i++) this.space.addScaled(this.row(i), factor, other.row(i), padded(columns));
  }

  /** Adds A · `other`. */
  addProduct(A: Matrix, other: Strip, columns: number): void {
    for (let i = 0; i < this.size; i++)
      for (let j = 0; j < this.size; j++)
        if (A[i][j]) this.space.addScaled(this.row(i), A[i][j], other.row(j), padded(columns));
  }

  /** Row i times row j of `other`. */
  dot(i: number, other: Strip, j: number, columns: number): number {
    return this.space.dot(this.row(i), other.row(j), padded(columns));
  }
}

/** The rows in a panel that has a transposed copy. A column's part in it is then long enough to be read quickly. */
export const TALL = 128;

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
  private readonly scratch: number;
  private length = 0;

  /** It keeps a transposed copy of its first `copied` rows. */
  constructor(
    private readonly space: Workspace,
    private readonly size: number,
    private readonly copied: number,
  ) {
    this.scratch = space.allocate(LANES);
  }

  private newPanel(): Panel {
    const { space, length: first } = this;
    const isCopied = first < this.copied;
    const height = isCopied ? TALL : LANES;
    const width = padded(first + height + this.size - 1);
    const allocate = (): number => space.allocate(height * width);
    return { first, height, width, rows: allocate(), columns: isCopied ? allocate() : undefined };
  }

  append(strip: Strip): void {
    const { panels, size } = this;
    const { heap } = this.space;
    const count = this.length + size;
    for (let i = 0; i < size; i++, this.length++) {
      if (!panels.length || this.length === lastOf(panels).first + lastOf(panels).height) panels.push(this.newPanel());
      const { first, height, width, rows, columns } = lastOf(panels);
      const [row, place] = [strip.row(i), this.length - first];
      heap.copyWithin(rows + place * width, row, row + count);
      if (columns) for (let r = 0; r < count; r++) heap[columns + r * height + place] = heap[row + r];
    }
  }

  /** `direct` += x · A and `transposed` += y · Aᵀ. */
  multiply(x: Strip, direct: Strip, y: Strip, transposed: Strip): void {
    const { space, size, length, scratch } = this;
    for (const { first, height, width, rows, columns } of this.panels) {
      const filled = Math.min(height, length - first);
      for (let i = 0; i < size; i++) space.combine(direct.row(i), x.row(i) + first, rows, filled, width);
      for (let i = 0; i < size; i++) {
        const out = transposed.row(i) + first;
        if (columns) space.combine(out, y.row(i), columns, Math.min(width, length), height);
        else {
          space.project(scratch, y.row(i), rows, height, width);
          space.addScaled(out, 1, scratch, height);
        }
      }
    }
  }
}

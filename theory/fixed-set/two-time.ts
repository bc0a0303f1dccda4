// Functions of two times, for one sector. Column s · size + j stands for direction j in the step s.
import { type Matrix, matrix } from "../../lib/arrays.js";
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

/** A triangle that outgrows its lines makes them longer by this factor. */
const GROWTH = 1.5;

/**
 * A function A of all pairs of steps t ≥ s, which grows by a strip in each step. It is multiplied by Γ and D, which are 0
 * at the steps that the present cohorts missed: most steps, in a long curve. So that a product reads only what it needs,
 * and in one piece, line r holds the row A(r, ·), a gap of zeros, and then the column A(·, r).
 */
export class Triangle {
  private lines: number[] = [];
  private readonly gap: number;

  /** It starts with room for `capacity` rows. */
  constructor(
    private readonly space: Workspace,
    private readonly size: number,
    private capacity: number,
  ) {
    this.gap = LANES + size;
  }

  private newLine(): number {
    return this.space.allocate(this.capacity + this.gap + LANES);
  }

  append(strip: Strip): void {
    const { size, gap } = this;
    const { heap } = this.space;
    const past = this.lines.length;
    if (past + size > this.capacity) {
      this.capacity = Math.ceil(GROWTH * past) + size;
      this.lines = this.lines.map((line) => {
        const longer = this.newLine();
        heap.copyWithin(longer, line, line + gap + past);
        return longer;
      });
    }
    const { lines } = this;
    for (let i = 0; i < size; i++) lines.push(this.newLine());
    for (let i = 0; i < size; i++) {
      const row = strip.row(i);
      heap.copyWithin(lines[past + i], row, row + past + size);
      for (let r = 0; r < lines.length; r++) heap[lines[r] + gap + past + i] = heap[row + r];
    }
  }

  /** `direct` += x · A and `transposed` += y · Aᵀ. */
  multiply(x: Strip, direct: Strip, y: Strip, transposed: Strip): void {
    const { space, size, gap, lines } = this;
    const { heap } = space;
    for (let first = 0; first < lines.length; first += size) {
      for (let r = first; r < first + size; r++) {
        for (let i = 0; i < size; i++) {
          const ofRow = heap[x.row(i) + r];
          const ofColumn = heap[y.row(i) + r];
          if (ofRow !== 0) space.addScaled(direct.row(i), ofRow, lines[r], padded(first + size));
          if (ofColumn !== 0)
            space.addScaled(transposed.row(i) + first, ofColumn, lines[r] + gap + first, padded(lines.length - first));
        }
      }
    }
  }
}

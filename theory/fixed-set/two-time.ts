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

/** A function of all pairs of steps t ≥ s, which grows by a strip in each step. It is stored in panels of `LANES` rows. */
export class Triangle {
  private readonly panels: { address: number; width: number }[] = [];
  private rows = 0;

  constructor(private readonly space: Workspace) {}

  append(strip: Strip): void {
    const columns = this.rows + strip.size;
    for (let i = 0; i < strip.size; i++, this.rows++) {
      if (this.rows % LANES === 0) {
        const width = padded(this.rows + LANES + strip.size - 1);
        this.panels.push({ address: this.space.allocate(LANES * width), width });
      }
      const { address, width } = this.panels[this.panels.length - 1];
      this.space.heap.copyWithin(address + (this.rows % LANES) * width, strip.row(i), strip.row(i) + columns);
    }
  }

  /** `direct` += x · this and `transposed` += y · thisᵀ, in one pass through memory. */
  multiply(x: Strip, direct: Strip, y: Strip, transposed: Strip): void {
    for (const [index, { address, width }] of this.panels.entries()) {
      for (let i = 0; i < x.size; i++) {
        this.space.project(transposed.row(i) + LANES * index, y.row(i), address, LANES, width);
        this.space.combine(direct.row(i), x.row(i) + LANES * index, address, LANES, width);
      }
    }
  }
}

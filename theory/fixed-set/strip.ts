// One row of a function of two times, for one sector. Column s · size + j stands for direction j in the step s.
import { type Matrix, matrix } from "../../lib/arrays.js";
import { padded, type Workspace } from "./workspace.js";

/** A function of the present step and every earlier one: `size` rows of up to `stride` columns. */
export class Strip {
  private readonly address: number;

  constructor(
    private readonly space: Workspace,
    readonly size: number,
    readonly stride: number,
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

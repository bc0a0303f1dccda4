// The fields of a cohort of examples in one sector, at the steps in which the cohort is visited. An example's field is
//
//   x_t = ω_t + Σ_{visits s < t} G(t, s) F_s,    ω_t = ⟨φ_t z⟩ z + (L ζ)_t
//
// where F is the force of a visit, ζ are standard normal, and L is the Cholesky factor of C at the cohort's visits.
import type { Draw } from "./normals.js";
import type { Weights } from "./weights.js";
import type { Workspace } from "./workspace.js";

/** A field with less than this share of its variance left is a sum of the earlier ones. */
const DEPENDENT = 1e-13;
const GROWTH = 1.5;

/** Sampling errors have run away, or have left C with a negative direction. */
export class Unstable extends Error {}

const triangle = (rows: number): number => (rows * (rows + 1)) / 2;

export class Path {
  /** The column in the two-time functions of each row of L, ζ and F. */
  readonly columns: number[] = [];
  private capacity = 0;
  private factor = 0;
  private normals = 0;
  private forces = 0;

  /** A row holds the sector's copies for all the examples, `width` words in all. */
  constructor(
    private readonly space: Workspace,
    private readonly weights: Weights,
    private readonly width: number,
    private readonly drawNormals: Draw,
    expectedVisits: number,
  ) {
    this.reserve(expectedVisits * weights.sector.size);
  }

  private reserve(capacity: number): void {
    const { space, width, columns } = this;
    const moved = (from: number, used: number, length: number): number => {
      const to = space.reserve(length);
      if (used) space.heap.copyWithin(to, from, from + used);
      return to;
    };
    this.factor = moved(this.factor, triangle(columns.length), triangle(capacity));
    this.normals = moved(this.normals, columns.length * width, capacity * width);
    this.forces = moved(this.forces, columns.length * width, capacity * width);
    this.capacity = capacity;
  }

  /** The addresses of a row of L, whose last entry is 1/L_rr, and of ζ. */
  factorRow(row: number): number {
    return this.factor + triangle(row);
  }

  normalRow(row: number): number {
    return this.normals + row * this.width;
  }

  /** Adds a visit: L ζ to the rows at `omega`, and G F to those at `memory`. `least` has a floor for each L_rr². */
  draw(omega: number, memory: number, least: number[], mayFail: boolean, scratch: number): void {
    const { space, weights, width, columns } = this;
    const { heap } = space;
    const { size } = weights.sector;
    const past = columns.length;
    if (past + size > this.capacity) this.reserve(Math.ceil(GROWTH * past) + size);
    space.fetch(this.factor, triangle(past));
    this.drawNormals(this.normalRow(past));

    for (let i = 0; i < size; i++) {
      const row = this.factorRow(past + i);
      const covariance = weights.seen.covariance.row(i);
      const response = weights.response.row(i);
      for (let r = 0; r < past; r++) {
        heap[row + r] = heap[covariance + columns[r]];
        heap[scratch + r] = heap[response + columns[r]];
      }
      for (let j = 0; j <= i; j++) heap[row + past + j] = weights.seen.variance[i][j];
      const variance = heap[row + past + i];
      const rounding = DEPENDENT * Math.abs(variance);
      const left = variance - space.solveLower(this.factor, row, past + i);
      if (mayFail && left < -rounding - least[i]) throw new Unstable();
      const pivot = Math.max(left, least[i]) > rounding ? Math.sqrt(Math.max(left, least[i])) : 0;
      heap[row + past + i] = pivot;
      space.combine(omega + i * width, row, this.normals, past + i + 1, width);
      heap[row + past + i] = pivot && 1 / pivot;
      space.combine(memory + i * width, scratch, this.forces, past, width);
      columns.push(weights.step * size + i);
    }
  }

  /** Keeps the force F of the last visit. */
  store(force: number): void {
    const length = this.weights.sector.size * this.width;
    this.space.heap.copyWithin(this.forces + this.columns.length * this.width - length, force, force + length);
  }

  /** Writes the products of a row of `force` with each ζ. */
  project(out: number, force: number): void {
    this.space.project(out, force, this.normals, this.columns.length, this.width);
  }

  /** Adds `share` of ⟨∂F/∂ω⟩ = L⁻ᵀ ⟨F ζ⟩ to row i of Γ, given those `products`. This is Stein's lemma, which holds at kinks too. */
  addKernel(i: number, products: number, share: number): void {
    this.space.solveUpper(this.factor, products, this.columns.length);
    this.scatter(this.weights.kernel.row(i), products, share);
  }

  /** Adds `share` of the products of a row of `force` with each F to row i of D. */
  addNoise(i: number, force: number, share: number, scratch: number): void {
    this.space.project(scratch, force, this.forces, this.columns.length, this.width);
    this.scatter(this.weights.noise.row(i), scratch, share);
  }

  private scatter(row: number, values: number, share: number): void {
    const { columns } = this;
    const { heap } = this.space;
    for (let r = 0; r < columns.length; r++) heap[row + columns[r]] += share * heap[values + r];
  }
}

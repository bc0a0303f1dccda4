import { tabulate, vector } from "../../../lib/arrays.js";
import type { Random } from "../../../lib/random.js";
import type { Part } from "../parts.js";
import { pad, triangulate, type Vector } from "./vectors.js";

/** Rotating costs as much as about K + M steps, so it waits until the axes in use are this many times too many. */
const SLACK = 3;

/**
 * One part of the input's dimensions, with the networks' vectors in it. Only the axes that they have reached are in use.
 * A new normal vector has a standard normal along each of them, and a remainder of length √χ²(size − axes) whose
 * direction becomes one more. This is exact at any N, at a cost that does not depend on it.
 */
export class Space {
  /** The teachers, and then the students. */
  readonly vectors: Vector[];
  readonly teachers: Vector[];
  readonly students: Vector[];
  private readonly deviations: number[];

  /** If `isFull`, all axes are in use and never turn, as stored examples and the unequal variances of a pool need. */
  constructor(
    readonly part: Part,
    { K, M }: { K: number; M: number },
    private readonly random: Random,
    private readonly isFull: boolean,
  ) {
    this.vectors = tabulate(K + M, () => pad([], isFull ? part.size : K + M));
    [this.teachers, this.students] = [this.vectors.slice(0, M), this.vectors.slice(M)];
    this.deviations = [part.variance].flat().map(Math.sqrt);
  }

  get axes(): number {
    return this.vectors[0].length;
  }

  /** The input's standard deviation along an axis. */
  deviation(axis: number): number {
    return this.deviations[this.deviations.length > 1 ? axis : 0];
  }

  /** A new input along the axes in use, which is all that the fields depend on. */
  input(): Vector {
    return vector(this.axes, (axis) => this.deviation(axis) * this.random.normal());
  }

  /** A new standard normal vector, with nothing along the axes before `first`. */
  normalVector(first = 0): Vector {
    const { axes, part, random } = this;
    const drawn = vector(axes, (axis) => (axis < first ? 0 : random.normal()));
    if (axes === part.size) return drawn;
    drawn.push(Math.sqrt(random.chiSquared(part.size - axes)));
    for (const each of this.vectors) each.push(0);
    return drawn;
  }

  /** Several of those, of one length. */
  normalVectors(count: number): Vector[] {
    return tabulate(count, () => this.normalVector()).map((drawn) => pad(drawn, this.axes));
  }

  /** Adds Σ_k factors[i][k] ξ_k to student i, for new inputs ξ_k without their parts along the axes in use. */
  addRemainders(factors: readonly Vector[]): void {
    const { axes: first, students } = this;
    if (first === this.part.size) return;
    for (let k = 0; k < factors[0].length; k++) {
      const remainder = this.normalVector(first);
      for (let i = 0; i < students.length; i++) {
        const factor = factors[i][k] * this.deviation(0);
        for (let axis = first; axis < remainder.length; axis++) students[i][axis] += factor * remainder[axis];
      }
    }
  }

  /** Called between steps. It may turn the axes, after which only the networks' vectors have a meaning. */
  compact(): void {
    if (!this.isFull && this.axes > SLACK * this.vectors.length) triangulate(this.vectors);
  }
}

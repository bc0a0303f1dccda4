import { dot, tabulate } from "../../../lib/arrays.js";
import type { Random } from "../../../lib/random.js";

/** Coordinates along the axes in use. Those beyond its length are zero. */
export type Vector = number[];

export function scale(target: Vector, factor: number): void {
  for (let j = 0; j < target.length; j++) target[j] *= factor;
}

export function addTo(target: Vector, factor: number, source: ArrayLike<number>): void {
  for (let j = 0; j < source.length; j++) target[j] += factor * source[j];
}

/** The N dimensions in which the networks' vectors move. */
export interface Space {
  /** A new standard normal vector. */
  normalVector(): Vector;
  /** Called between steps. It may turn the axes, after which only the networks' vectors have a meaning. */
  compact(): void;
}

/** A part of a vector whose square is below this share of the whole is rounding, and gets no axis. */
const NEGLIGIBLE = 1e-29;
/** Rotating costs as much as about K + M steps, so it waits until the axes in use are this many times too many. */
const SLACK = 3;

/** Gives the vectors their coordinates in a basis of their own span, by modified Gram–Schmidt. Equal vectors stay equal. */
function triangulate(vectors: Vector[]): void {
  const remainders = vectors.map((vector) => vector.splice(0));
  const squares = remainders.map((vector) => dot(vector, vector));
  remainders.forEach((pivot, axis) => {
    const squared = dot(pivot, pivot);
    const isNew = squared > NEGLIGIBLE * squares[axis];
    remainders.forEach((remainder, row) => {
      const overlap = isNew && row >= axis ? dot(remainder, pivot) : 0;
      vectors[row].push(overlap && overlap / Math.sqrt(squared));
      if (overlap && row > axis) addTo(remainder, -overlap / squared, pivot);
    });
  });
}

/** All N axes, which stored examples need. */
export function fullSpace(vectors: Vector[], N: number, random: Random): Space {
  for (const vector of vectors) while (vector.length < N) vector.push(0);
  return { normalVector: () => tabulate(N, random.normal), compact() {} };
}

/**
 * Only the axes that the vectors have reached. A new normal vector has a standard normal along each of them, and a
 * remainder of length √χ²(N − axes) whose direction becomes one more. This is exact at any N, at a cost that does not
 * depend on it.
 */
export function spannedSpace(vectors: Vector[], N: number, random: Random): Space {
  return {
    normalVector() {
      const axes = vectors[0].length;
      const drawn = tabulate(axes, random.normal);
      if (axes === N) return drawn;
      drawn.push(Math.sqrt(random.chiSquared(N - axes)));
      for (const vector of vectors) vector.push(0);
      return drawn;
    },
    compact() {
      if (vectors[0].length > SLACK * vectors.length) triangulate(vectors);
    },
  };
}

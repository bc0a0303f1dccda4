import { dot } from "../../../lib/arrays.js";

/** Coordinates along the axes in use. Those beyond its length are zero. */
export type Vector = number[];

export function scale(target: Vector, factor: number): void {
  for (let j = 0; j < target.length; j++) target[j] *= factor;
}

export function addTo(target: Vector, factor: number, source: ArrayLike<number>): void {
  for (let j = 0; j < source.length; j++) target[j] += factor * source[j];
}

export function pad(vector: Vector, length: number): Vector {
  while (vector.length < length) vector.push(0);
  return vector;
}

/** A part of a vector whose square is below this share of the whole is rounding, and gets no axis. */
const NEGLIGIBLE = 1e-29;

/** Gives the vectors their coordinates in a basis of their own span, by modified Gram–Schmidt. Equal vectors stay equal. */
export function triangulate(vectors: Vector[]): void {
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

/** Makes independent vectors orthonormal in place, and orthogonal to an orthonormal `basis`. */
export function orthonormalize(vectors: Vector[], basis: readonly Vector[] = []): Vector[] {
  vectors.forEach((vector, row) => {
    for (const other of basis) addTo(vector, -dot(other, vector), other);
    for (let earlier = 0; earlier < row; earlier++) addTo(vector, -dot(vectors[earlier], vector), vectors[earlier]);
    scale(vector, 1 / Math.sqrt(dot(vector, vector)));
  });
  return vectors;
}

import { dot, type Matrix, matrix, vector } from "../../../lib/arrays.js";
import type { Model } from "../../../theory/model/model.js";
import type { RunState } from "../learner.js";

/** The K + M vectors, teachers first, within one part of the input. */
export interface Piece {
  vectors: readonly ArrayLike<number>[];
  deviation(axis: number): number;
}

/** The overlaps of vectors that are given piece by piece. */
function gram(pieces: readonly Piece["vectors"][]): Matrix {
  const { length } = pieces[0];
  return matrix(length, length, (a, b) => pieces.reduce((total, vectors) => total + dot(vectors[a], vectors[b]), 0));
}

/** Q and R, and under a spectrum the covariance of the fields. */
export function overlapsIn({ M, spectrum }: Model, pieces: readonly Piece[]): Omit<RunState, "v"> {
  const blocks = (all: Matrix): { Q: Matrix; R: Matrix } => ({
    Q: all.slice(M).map((row) => row.slice(M)),
    R: all.slice(M).map((row) => row.slice(0, M)),
  });
  const plain = blocks(gram(pieces.map(({ vectors }) => vectors)));
  if (!spectrum) return plain;
  const fields = gram(
    pieces.map((piece) => {
      const deviations = vector(piece.vectors[0].length, (axis) => piece.deviation(axis));
      return piece.vectors.map((u) => deviations.map((deviation, axis) => deviation * u[axis]));
    }),
  );
  return { ...plain, weighted: blocks(fields), teacherFields: fields.slice(0, M).map((row) => row.slice(0, M)) };
}

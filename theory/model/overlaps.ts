import { type Matrix, matrix, vector } from "../../lib/arrays.js";
import { type Model, teacherOverlaps } from "./model.js";

export type MatrixPart = { Q: Matrix; R: Matrix };
export type SymmetricPart = { R: number; S: number; Q: number; C: number };

/** What a state may add if the input has several eigenvalues λ_j. Without either, it is spread evenly over all directions. */
export interface Spread<Part> {
  /** Σ_j λ_j times the overlaps of part j: the fields' covariance, on which ε_g depends. */
  weighted?: Part;
  /** The overlaps within the directions of each eigenvalue. They add up to the whole. */
  parts?: Part[];
}

/** The student's state: Q = w·w/N, R = (w·w*)/N and the output weights. */
export interface Overlaps extends Spread<MatrixPart> {
  Q: Matrix;
  R: Matrix;
  v: number[];
  /** The biases, in a model that has any. */
  bias?: number[];
}

/** A site-symmetric state, in which every unit has the output weight `v` and the same bias. */
export interface SymmetricOverlaps extends Spread<SymmetricPart> {
  R: number;
  S: number;
  Q: number;
  C: number;
  v: number;
  bias?: number;
}

type State = Overlaps | SymmetricOverlaps;
export type Part = MatrixPart | SymmetricPart;
export type PartOf<Kind extends Part> = Kind extends SymmetricPart ? SymmetricPart : MatrixPart;

/** The overlaps alone. */
export const overlapsOf = <Kind extends Part>(state: Kind): PartOf<Kind> =>
  ("S" in state ? { R: state.R, S: state.S, Q: state.Q, C: state.C } : { Q: state.Q, R: state.R }) as PartOf<Kind>;

/** The state with other overlaps, and without the parts of its own. */
export function withOverlaps<Kind extends State>(state: Kind, overlaps: Part): Kind {
  const { parts: _parts, weighted: _weighted, ...rest } = state;
  return { ...rest, ...overlaps } as Kind;
}

/** The state after the same linear change of the overlaps in every part. */
export function mapParts<From extends State, To extends State>(state: From, change: (state: From) => To): To {
  if (!state.parts && !state.weighted) return change(state);
  const changed = (part: Part): To => change(withOverlaps(state, part));
  return {
    ...changed(overlapsOf(state)),
    ...(state.weighted && { weighted: overlapsOf(changed(state.weighted)) }),
    ...(state.parts && { parts: state.parts.map((part) => overlapsOf(changed(part))) }),
  };
}

/** The `bias` member of a state, to be spread into it. A state without biases has none. */
export const withBias = <Bias>(bias: Bias | undefined): { bias?: Bias } => (bias === undefined ? {} : { bias });

/** The matrices of a site-symmetric state. */
export function expandOverlaps({ K, M }: Model, state: SymmetricOverlaps): Overlaps {
  return mapParts(state, ({ R, S, Q, C, v, bias }) => ({
    Q: matrix(K, K, (i, k) => (i === k ? Q : C)),
    R: matrix(K, M, (i, n) => (i === n ? R : S)),
    v: vector(K, () => v),
    ...(bias !== undefined && { bias: vector(K, () => bias) }),
  }));
}

/** `structuredClone` would box each number, and the engine would then box those of every state that is compared with the copy. */
export function copyOverlaps(state: Overlaps): Overlaps {
  const copy = (list: number[]): number[] => vector(list.length, (i) => list[i]);
  return mapParts(state, ({ Q, R, v, bias }) => ({
    Q: Q.map(copy),
    R: R.map(copy),
    v: copy(v),
    ...(bias && { bias: copy(bias) }),
  }));
}

/** The covariance [[T, Rᵀ], [R, Q]] of all fields, teacher first. Its Cholesky factor holds coordinates of the vectors. */
export function teacherFirstCovariance(model: Model, { Q, R }: Pick<Overlaps, "Q" | "R">): Matrix {
  const teachers = teacherOverlaps(model).map((row, n) => [...row, ...R.map((overlaps) => overlaps[n])]);
  return [...teachers, ...Q.map((row, i) => [...R[i], ...row])];
}

/** The largest Q_ii. */
export const largestNorm = ({ Q }: Pick<Overlaps | SymmetricOverlaps, "Q">): number =>
  Array.isArray(Q) ? Math.max(...Q.map((row, i) => row[i])) : Q;

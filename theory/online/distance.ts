import { maxAbs } from "../../lib/arrays.js";
import { cached, lazy } from "../../lib/cache.js";
import type { Model } from "../model/model.js";
import { expandOverlaps, type Overlaps, type SymmetricOverlaps } from "../model/overlaps.js";
import { fieldModel, fieldState } from "../model/parts.js";
import { holdsNorms } from "../rule/rule.js";
import type { State } from "./route.js";

/** The largest differences between two states, each relative to the lengths of its vectors. */
export interface Distance {
  /** In R, which says what each student has learnt. */
  learnt: number;
  bias: number;
  /** In Q, R, v and the biases. */
  whole: number;
}

/** The sizes against which a model's states count. Each step of a curve needs them. */
const sizesOf = cached(4, (model: Model) => {
  const { K, M, T, v, hasBiases } = fieldModel(model);
  const teacher = (n: number): number => Math.sqrt(Array.isArray(T) ? T[n][n] : T.diagonal);
  const longest = Array.isArray(T) ? maxAbs(T.map((_, n) => teacher(n))) : teacher(0);
  return {
    K,
    M,
    hasBiases,
    hasSpectrum: model.spectrum !== undefined,
    outputWeight: Math.abs(v),
    teacher: teacher(0),
    // Off the sphere a student counts as at least as long as a teacher, so that a short one's noise is not taken for learning.
    least: Math.max(holdsNorms(model) ? 0 : longest, Number.MIN_VALUE),
    // A curve of matrices is compared point by point with one fixed point of numbers.
    expand: cached(2, (state: SymmetricOverlaps) => expandOverlaps(model, state)),
    // Numbers need no lists, and may stand for a million units.
    lists: lazy(() => ({ teachers: new Float64Array(M).map((_, n) => teacher(n)), students: new Float64Array(K) })),
  };
});

type Sizes = ReturnType<typeof sizesOf>;

/** The largest difference among the first `count` overlaps of two rows, each over the length of its column's vector. */
function largestGap(a: number[], b: number[], lengths: Float64Array, count: number): number {
  let largest = 0;
  for (let j = 0; j < count; j++) {
    const gap = Math.abs(a[j] - b[j]);
    if (gap > largest * lengths[j]) largest = gap / lengths[j];
  }
  return largest;
}

function symmetricDistance(sizes: Sizes, a: SymmetricOverlaps, b: SymmetricOverlaps): Distance {
  const { K, M, hasBiases, outputWeight, teacher, least } = sizes;
  const student = Math.max(least, Math.sqrt(Math.max(a.Q, b.Q, 0)));
  const learnt = Math.max(Math.abs(a.R - b.R), K * M > 1 ? Math.abs(a.S - b.S) : 0) / (student * teacher) || 0;
  const inQ = Math.max(Math.abs(a.Q - b.Q), K > 1 ? Math.abs(a.C - b.C) : 0) / student ** 2;
  const inV = Math.abs(a.v - b.v) / Math.max(Math.abs(a.v), Math.abs(b.v), outputWeight);
  const inBias = hasBiases ? Math.abs((a.bias ?? 0) - (b.bias ?? 0)) / Math.max(student, 1) : 0;
  return { learnt, bias: inBias, whole: Math.max(learnt, inQ, inV, inBias) };
}

function matrixDistance({ outputWeight, least, lists }: Sizes, { Q, R, v, bias }: Overlaps, other: Overlaps): Distance {
  const { teachers, students } = lists();
  const { Q: otherQ, R: otherR, v: otherV, bias: otherBias } = other;
  let learnt = 0;
  let inQ = 0;
  let inV = 0;
  let inBias = 0;
  let weight = outputWeight;
  for (let i = 0; i < v.length; i++) {
    students[i] = Math.max(least, Math.sqrt(Math.max(Q[i][i], otherQ[i][i], 0)));
    learnt = Math.max(learnt, largestGap(R[i], otherR[i], teachers, teachers.length) / students[i]);
    inQ = Math.max(inQ, largestGap(Q[i], otherQ[i], students, i + 1) / students[i]);
    inV = Math.max(inV, Math.abs(v[i] - otherV[i]));
    if (bias && otherBias) inBias = Math.max(inBias, Math.abs(bias[i] - otherBias[i]) / Math.max(students[i], 1));
    weight = Math.max(weight, Math.abs(v[i]), Math.abs(otherV[i]));
  }
  return { learnt, bias: inBias, whole: Math.max(learnt, inQ, inV / weight, inBias) };
}

/** Under a spectrum it is that of the fields, so that directions which the input hardly has count as little. */
export function distance(model: Model, one: State, other: State): Distance {
  const sizes = sizesOf(model);
  const a = sizes.hasSpectrum ? fieldState(model, one) : one;
  const b = sizes.hasSpectrum ? fieldState(model, other) : other;
  if ("S" in a && "S" in b) return symmetricDistance(sizes, a, b);
  return matrixDistance(sizes, "S" in a ? sizes.expand(a) : a, "S" in b ? sizes.expand(b) : b);
}

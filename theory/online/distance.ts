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
    isHomogeneous: model.student.homogeneous && !holdsNorms(model),
    outputWeight: Math.abs(v),
    teacher: teacher(0),
    longest,
    // Off the sphere a student counts as at least as long as a teacher, so that a short one's noise is not taken for learning.
    least: Math.max(holdsNorms(model) ? 0 : longest, Number.MIN_VALUE),
    // A curve of matrices is compared point by point with one fixed point of numbers.
    expand: cached(2, (state: SymmetricOverlaps) => expandOverlaps(model, state)),
    // One over each vector's length. Numbers need no lists, and may stand for a million units.
    lists: lazy(() => ({
      perTeacher: new Float64Array(M).map((_, n) => 1 / teacher(n)),
      perStudent: new Float64Array(K),
    })),
  };
});

type Sizes = ReturnType<typeof sizesOf>;

function symmetricDistance(sizes: Sizes, a: SymmetricOverlaps, b: SymmetricOverlaps): Distance {
  const { K, M, hasBiases, outputWeight, teacher, least } = sizes;
  const student = Math.max(least, Math.sqrt(Math.max(a.Q, b.Q, 0)));
  const learnt = Math.max(Math.abs(a.R - b.R), K * M > 1 ? Math.abs(a.S - b.S) : 0) / (student * teacher) || 0;
  const inQ = Math.max(Math.abs(a.Q - b.Q), K > 1 ? Math.abs(a.C - b.C) : 0) / student ** 2;
  const inV = Math.abs(a.v - b.v) / Math.max(Math.abs(a.v), Math.abs(b.v), outputWeight);
  const inBias = hasBiases ? Math.abs((a.bias ?? 0) - (b.bias ?? 0)) / Math.max(student, 1) : 0;
  return { learnt, bias: inBias, whole: Math.max(learnt, inQ, inV, inBias) };
}

function matrixDistance({ outputWeight, least, lists }: Sizes, one: Overlaps, other: Overlaps): Distance {
  const { perTeacher, perStudent } = lists();
  const { v, bias } = one;
  let learnt = 0;
  let inQ = 0;
  let inV = 0;
  let inBias = 0;
  let weight = outputWeight;
  for (let i = 0; i < v.length; i++) {
    const Q = one.Q[i];
    const R = one.R[i];
    const otherQ = other.Q[i];
    const otherR = other.R[i];
    const perLength = 1 / Math.max(least, Math.sqrt(Math.max(Q[i], otherQ[i], 0)));
    perStudent[i] = perLength;
    for (let n = 0; n < perTeacher.length; n++) {
      const gap = Math.abs(R[n] - otherR[n]) * perTeacher[n] * perLength;
      if (gap > learnt) learnt = gap;
    }
    for (let k = 0; k <= i; k++) {
      const gap = Math.abs(Q[k] - otherQ[k]) * perStudent[k] * perLength;
      if (gap > inQ) inQ = gap;
    }
    inV = Math.max(inV, Math.abs(v[i] - other.v[i]));
    if (bias && other.bias) inBias = Math.max(inBias, Math.abs(bias[i] - other.bias[i]) * Math.min(perLength, 1));
    weight = Math.max(weight, Math.abs(v[i]), Math.abs(other.v[i]));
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

/**
 * A state as a vector, in units of the longest teacher and of the model's output weight. The square of a difference is
 * Σ (ΔR² + ΔQ² + Δv² + Δβ²)/K over all entries, and so is the same for numbers as for their matrices.
 *
 * A homogeneous unit has its output weight multiplied into its weights and bias. A trade of one for the other then changes
 * nothing. That trade slows down for ever, and its speed would hide a rest.
 */
export function coordinates(model: Model, point: State): number[] {
  const { K, M, longest, outputWeight, hasSpectrum, isHomogeneous } = sizesOf(model);
  const state = hasSpectrum ? fieldState(model, point) : point;
  const [perOverlap, perWeight] = [1 / (longest ** 2 || 1), 1 / (outputWeight || 1)];
  const scaleOf = (v: number): number => (isHomogeneous ? v * perWeight : 1);
  if ("S" in state) {
    const { R, S, Q, C, v, bias = 0 } = state;
    const scale = scaleOf(v);
    return [
      R * scale * perOverlap,
      S * scale * Math.sqrt(M - 1) * perOverlap,
      Q * scale ** 2 * perOverlap,
      C * scale ** 2 * Math.sqrt(K - 1) * perOverlap,
      isHomogeneous ? 0 : v * perWeight,
      bias * scale,
    ];
  }
  const values: number[] = [];
  const perStudent = 1 / Math.sqrt(K);
  const scales = state.v.map(scaleOf);
  for (let i = 0; i < K; i++) {
    const overlap = perStudent * perOverlap * scales[i];
    for (let n = 0; n < M; n++) values.push(overlap * state.R[i][n]);
    for (let k = 0; k < i; k++) values.push(Math.SQRT2 * overlap * scales[k] * state.Q[i][k]);
    values.push(overlap * scales[i] * state.Q[i][i], isHomogeneous ? 0 : perStudent * perWeight * state.v[i]);
    if (state.bias) values.push(perStudent * scales[i] * state.bias[i]);
  }
  return values;
}

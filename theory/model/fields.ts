import { typedVectors } from "../../lib/arrays.js";
import type { Fields } from "../activations/activation.js";
import { type Model, teacherBiases, teacherOverlaps, teacherWeights } from "./model.js";

/** Room for `size` fields, of which the first `students` are the student's. */
export function emptyFields(students: number, size: number): Fields {
  const [sigma, weights] = typedVectors(2, size * size);
  return { size, students, sigma, means: new Float64Array(size), weights, pairs: [], tolerance: 0 };
}

/** W_ab = c_a c_b. */
function weigh({ size, weights }: Fields, c: Float64Array): void {
  for (let a = 0; a < size; a++) for (let b = 0; b < size; b++) weights[a * size + b] = c[a] * c[b];
}

/** A model's K + M fields and their weights c = (−v, a) in the error, with the teacher's part filled in. */
export function fieldsOf(model: Model): { fields: Fields; c: Float64Array } {
  const { K, M } = model;
  const fields = emptyFields(K, K + M);
  const c = new Float64Array(K + M);
  const [T, biases, a] = [teacherOverlaps(model), teacherBiases(model), teacherWeights(model)];
  for (let m = 0; m < M; m++) {
    for (let n = 0; n < M; n++) fields.sigma[(K + m) * (K + M) + K + n] = T[m][n];
    fields.means[K + m] = biases[m];
    c[K + m] = a[m];
  }
  weigh(fields, c);
  return { fields, c };
}

/** Brings c and W up to date with the student's output weights. */
export function setOutputWeights(fields: Fields, c: Float64Array, v: ArrayLike<number>): void {
  let hasChanged = false;
  for (let i = 0; i < v.length; i++) {
    hasChanged ||= c[i] !== -v[i];
    c[i] = -v[i];
  }
  if (hasChanged) weigh(fields, c);
}

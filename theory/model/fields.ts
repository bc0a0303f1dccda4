import type { Fields } from "../activations/activation.js";

/** Room for `size` fields, of which the first `students` are the student's. */
export function emptyFields(students: number, size: number, pairs: Fields["pairs"] = []): Fields {
  return { size, students, sigma: new Float64Array(size * size), weights: new Float64Array(size * size), pairs };
}

/** W_ab = c_a c_b, where c = (−v, a) are the weights of the fields in the error. */
export function weigh({ size, weights }: Fields, c: Float64Array): void {
  for (let a = 0; a < size; a++) for (let b = 0; b < size; b++) weights[a * size + b] = c[a] * c[b];
}

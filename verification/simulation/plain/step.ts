// One step of SGD, written from the model's definition and never from its ODEs. Vectors are u = w/√N, so that Q = u·u
// and x = u·ξ.
import { dot, type Matrix, matrix, vector } from "../../../lib/arrays.js";
import type { Model } from "../../../theory/model/model.js";
import { activate } from "../learner.js";
import type { Rates } from "../protocol.js";
import type { Space } from "./space.js";
import { addTo, orthonormalize, scale, triangulate, type Vector } from "./vectors.js";

export interface Student {
  spaces: readonly Pick<Space, "students">[];
  v: number[];
  bias: number[];
}

export interface Networks extends Student {
  spaces: Space[];
  a: number[];
  teacherBias: number[];
  /** The Q_ii that the sphere holds. */
  norms: number[];
  /** The Cholesky factor of T. */
  teacherRows: Matrix;
}

export interface Example {
  /** Its piece in each space. */
  input: ArrayLike<number>[];
  label: number;
}

/** A batch's factors are triangulated whenever they are this many, so that its memory does not grow with its size. */
const MOST_FACTORS = 1024;

/** τ. */
export function teacherOutput(model: Model, { spaces, a, teacherBias }: Networks, input: Example["input"]): number {
  return a.reduce((total, weight, n) => {
    const field = spaces.reduce((y, { teachers }, j) => y + dot(input[j], teachers[n]), 0);
    return total + weight * activate(model.teacher, field + teacherBias[n]).value;
  }, 0);
}

/** The error e on an example, with each student's g(x_i + β_i) and g'(x_i + β_i). */
export function forward({ student }: Model, { spaces, v, bias }: Student, { input, label }: Example) {
  const field = (i: number): number => spaces.reduce((x, { students }, j) => x + dot(input[j], students[i]), 0);
  const units = bias.map((beta, i) => activate(student, field(i) + beta));
  return { units, error: label - units.reduce((total, { value }, i) => total + v[i] * value, 0) };
}

/** Q_ii. */
export const normOf = ({ spaces }: Student, i: number): number =>
  spaces.reduce((total, { students }) => total + dot(students[i], students[i]), 0);

/** u* ← (1 − δ/N) u* + a random vector, which is orthogonal to all teachers and keeps their overlaps in this space. */
function driftTeachers(space: Space, rows: Matrix, keep: number): void {
  const { teachers, part } = space;
  const fresh = space.normalVectors(teachers.length);
  const span = orthonormalize(teachers.filter((_, n) => rows[n][n] > 0).map((u) => [...u]));
  orthonormalize(fresh, span);
  const size = Math.sqrt(part.share * (1 - keep) * (1 + keep));
  teachers.forEach((u, n) => {
    scale(u, keep);
    for (let m = 0; m <= n; m++) addTo(u, size * rows[n][m], fresh[m]);
  });
}

/** Takes one step in place, with the mean gradient of `batch` examples. */
export function step(model: Model, rates: Rates, N: number, networks: Networks, nextExample: () => Example): void {
  const { K, batch, drift, spherical } = model;
  const { spaces, v, bias, norms } = networks;
  const [outputChanges, biasChanges] = [vector(K, () => 0), vector(K, () => 0)];
  // Student i gains Σ_μ factors[i][μ] ξ_μ.
  const factors: Vector[] = v.map(() => []);
  const changes = spaces.map(({ axes }) => matrix(K, axes, () => 0));
  for (let mu = 0; mu < batch; mu++) {
    const example = nextExample();
    const { units, error } = forward(model, networks, example);
    const share = error / (batch * N);
    for (let i = 0; i < K; i++) {
      const factor = rates.eta * share * v[i] * units[i].slope;
      factors[i].push(factor);
      for (let j = 0; j < spaces.length; j++) addTo(changes[j][i], factor, example.input[j]);
      outputChanges[i] += rates.etaOutput * share * units[i].value;
      biasChanges[i] += rates.etaBias * share * v[i] * units[i].slope;
    }
    if (factors[0].length === MOST_FACTORS) triangulate(factors);
  }
  // The remainders of the inputs are independent normal vectors, so K rotated sums of them have the same law as all.
  if (factors[0].length > K) triangulate(factors);
  for (const [j, space] of spaces.entries()) {
    space.students.forEach((u, i) => {
      if (rates.weightDecay) scale(u, 1 - rates.weightDecay / N);
      addTo(u, 1, changes[j][i]);
    });
    space.addRemainders(factors);
    if (drift) driftTeachers(space, networks.teacherRows, 1 - drift / N);
    space.compact();
  }
  addTo(v, 1, outputChanges);
  addTo(bias, 1, biasChanges);
  if (!spherical) return;
  for (let i = 0; i < K; i++) {
    const shrink = Math.sqrt(norms[i] / normOf(networks, i));
    for (const { students } of spaces) scale(students[i], shrink);
  }
}

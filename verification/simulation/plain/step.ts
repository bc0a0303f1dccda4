// One step of SGD, written from the model's definition and never from its ODEs. Vectors are u = w/√N, so that Q = u·u
// and x = u·ξ.
import { dot } from "../../../lib/arrays.js";
import type { Model } from "../../../theory/model/model.js";
import { activate } from "../learner.js";
import { addTo, scale, type Vector } from "./space.js";

export interface Networks {
  students: Vector[];
  teachers: Vector[];
  v: number[];
  a: number[];
  /** Q_ii at the start. */
  norms: number[];
}

export interface Example {
  input: ArrayLike<number>;
  label: number;
}

/** Where a step's randomness comes from. */
export interface Source {
  example(): Example;
  /** A new standard normal vector in all N dimensions. */
  normalVector(): Vector;
}

/** τ. */
export function teacherOutput({ teacher }: Model, { teachers, a }: Networks, input: Example["input"]): number {
  return teachers.reduce((total, u, n) => total + a[n] * activate(teacher, dot(input, u)).value, 0);
}

/** The error e on an example, with each student's g(x_i) and g'(x_i). */
export function forward({ student }: Model, { students, v }: Pick<Networks, "students" | "v">, example: Example) {
  const units = students.map((u) => activate(student, dot(example.input, u)));
  return { units, error: example.label - units.reduce((total, { value }, i) => total + v[i] * value, 0) };
}

/** Takes the step that begins at `_time`, in place. */
export function step(model: Model, N: number, networks: Networks, source: Source, _time: number): void {
  const { eta, etaOutput, weightDecay, spherical } = model;
  const { students, v, norms } = networks;
  const example = source.example();
  const { units, error } = forward(model, networks, example);
  students.forEach((u, i) => {
    if (weightDecay) scale(u, 1 - weightDecay / N);
    addTo(u, (eta / N) * error * v[i] * units[i].slope, example.input);
    v[i] += (etaOutput / N) * error * units[i].value;
    if (spherical) scale(u, Math.sqrt(norms[i] / dot(u, u)));
  });
}

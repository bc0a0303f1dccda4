// On-line SGD without the N weights. The vectors lie in the first `axes` axes, teacher first. An input is a normal
// for each of those, and a remainder of length √χ²(N − axes) whose direction becomes one more axis. Every `period`
// steps, the students are rotated back into K + M axes.
import { chiSquared, fillNormals, normal } from "../../../lib/random.as";
import {
  activate,
  decay,
  FIELDS,
  K,
  M,
  N,
  NORMS,
  noise,
  output,
  planStep,
  SHRINKS,
  STEPS,
  STUDENT_TABLE,
  spherical,
  TEACHER_TABLE,
  teacherFields,
} from "./network.as";
import { combine, dot, triangulate } from "./vectors.as";

let weights: usize = 0;
let spare: usize = 0;
let input: usize = 0;
let stride: usize = 0;
let period: usize = 0;
let axes: usize = 0;
let age: usize = 0;

/** At `start` lie K rows of weights, K spare rows and the input, each of `width` doubles. */
export function startChain(start: usize, width: usize, steps: usize): void {
  stride = 8 * width;
  weights = start;
  spare = weights + K * stride;
  input = spare + K * stride;
  period = steps;
  axes = K + M;
  age = 0;
}

/** Rotates the students' parts outside the teachers' span. */
function rotateBack(): void {
  triangulate(weights + 8 * M, K, stride, (axes - M) * 8, spare);
  axes = K + M;
  age = 0;
  if (!spherical) return;
  // An error in a norm that is only tracked would grow exponentially.
  for (let i: usize = 0, row = weights; i < K; i++, row += stride) {
    combine(Math.sqrt(load<f64>(8 * i, NORMS) / dot(row, row, 8 * axes)), row, 0, row, 8 * axes);
  }
}

function drawInput(): void {
  fillNormals(input, axes);
  store<f64>(input + 8 * axes, 0);
  for (let i: usize = 0, row = weights; i < K; i++, row += stride) store<f64>(8 * i, dot(row, input, 8 * axes), FIELDS);
  teacherFields(input);
  if (axes === N) return;
  store<f64>(input + 8 * axes, Math.sqrt(chiSquared((N - axes) as f64)));
  store<f64>(input + 8 * ++axes, 0);
}

export function advanceChain(steps: i32, resumed: bool): i32 {
  for (let left = steps; left > 0; left--) {
    if (!resumed || left < steps) {
      drawInput();
      if (!activate(0, K, STUDENT_TABLE, 0) || !activate(K, K + M, TEACHER_TABLE, 0)) return left;
    }
    const length = axes * 8;
    const error = output(K, K + M) - output(0, K) + (noise > 0 ? noise * normal() : 0);
    planStep(error, spherical ? dot(input, input, length) : 0);
    for (let i: usize = 0, row = weights; i < K; i++, row += stride) {
      const shrink = load<f64>(8 * i, SHRINKS);
      combine(shrink * decay, row, shrink * load<f64>(8 * i, STEPS), input, length);
    }
    if (++age === period) rotateBack();
  }
  return 0;
}

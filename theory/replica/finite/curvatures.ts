// The averages of X = ∂²L/∂ω² that stability needs.

import { ROWS } from "./output-density.js";

/** Sums over examples, with ω in units of √V across (1, …, 1). */
export const CURVATURES = {
  /** The traces of X's blocks along and across. */
  along: 0,
  across: 0,
  /** The squared norms of those blocks, and of the one between them. */
  alongSquared: 0,
  acrossSquared: 0,
  betweenSquared: 0,
  /** With Y the curvature of the label's density in the teacher's fields, tr X tr Y − tr XY across. */
  rotation: 0,
};

export type Curvatures = typeof CURVATURES;

const MOST_UNITS = 16;
const [studentRows, teacherRows] = [new Float64Array(MOST_UNITS), new Float64Array(MOST_UNITS)];

/** Adds one label. The student's rows start at `at`, and the teacher's, which are to be scaled, at `from`; with no stride it has no curvature. */
export function addCurvatures(
  sums: Curvatures,
  K: number,
  values: Float64Array,
  at: number,
  stride: number,
  from: number,
  teacherStride: number,
  scale: number,
): void {
  const inverse = 1 / values[at];
  const P = scale * values[from];
  let traceX = 0;
  let traceY = 0;
  let XX = 0;
  let XY = 0;
  for (let i = 0; i < K; i++) studentRows[i] = teacherRows[i] = 0;
  for (let i = 0, row = ROWS.slopes + K; i < K; i++) {
    const slope = values[at + (ROWS.slopes + i) * stride] * inverse;
    for (let k = i; k < K; k++, row++) {
      const X = (values[at + row * stride] - slope * values[at + (ROWS.slopes + k) * stride]) * inverse;
      const Y = teacherStride && scale * values[from + row * teacherStride];
      XX += (k > i ? 2 : 1) * X * X;
      XY += (k > i ? 2 : 1) * X * Y;
      studentRows[i] += X;
      teacherRows[i] += Y;
      if (k > i) {
        studentRows[k] += X;
        teacherRows[k] += Y;
      } else {
        traceX += X;
        traceY += Y;
      }
    }
  }
  let alongX = 0;
  let alongY = 0;
  let rowsXX = 0;
  let rowsXY = 0;
  for (let i = 0; i < K; i++) {
    alongX += studentRows[i] / K;
    alongY += teacherRows[i] / K;
    rowsXX += studentRows[i] ** 2 / K;
    rowsXY += (studentRows[i] * teacherRows[i]) / K;
  }
  sums.along += P * alongX;
  sums.across += P * (traceX - alongX);
  sums.alongSquared += P * alongX ** 2;
  sums.betweenSquared += P * (rowsXX - alongX ** 2);
  sums.acrossSquared += P * (XX - 2 * rowsXX + alongX ** 2);
  sums.rotation += (traceX - alongX) * (traceY - alongY) - (XY - 2 * rowsXY + alongX * alongY);
}

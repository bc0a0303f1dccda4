// Whether f falls as the students rotate among the teachers, by an antisymmetric change of R.

import { errorsOf, type Track } from "./saddle.js";
import { conditionalFields, overlapsOf, type Setting } from "./setting.js";

/** Below these variances of the student's and the teacher's field given ω, a kink's g'' falls between the lattice's points. */
const SHARP = { student: 0.03, teacher: 0.15 };
/** The high-temperature eigenvalue is trusted beyond this multiple of the teacher's variance times |R − S|. */
const CORRECTION = 0.05;

/** Undefined where the eigenvalue is 1 within its error. */
export function isRotating(setting: Setting, track: Track, x: number): boolean | undefined {
  if (setting.shape.isQuadratic) return false;
  const sample = track.at(x);
  const { student, teacher } = conditionalFields(sample.across);
  const { cuts, kSlope, kCurvature } = setting.shape;
  const verdict = (eigenvalue: number, error: number) =>
    Math.abs(eigenvalue - 1) > error ? eigenvalue > 1 : undefined;
  if (cuts.length && teacher.variance < SHARP.teacher) {
    // Then q is near R², as at β → 0 or α → ∞, where the eigenvalue is k''(S) over the mean of k'' from S to R.
    const { R, S } = overlapsOf(setting, sample);
    return verdict(
      (kCurvature(S) * (R - S)) / (kSlope(R) - kSlope(S)),
      CORRECTION * teacher.variance * Math.abs(R - S),
    );
  }
  if (cuts.length && student.variance < SHARP.student) return undefined;
  return verdict(sample.rotation, errorsOf(track, x, ({ rotation }) => [rotation])[0]);
}

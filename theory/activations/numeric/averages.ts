import type { Averages } from "../activation.js";
import { relu } from "../relu.js";
import { numericFourPoint } from "./four-point.js";
import { asLeaky, leakyFourPoint } from "./leaky-four-point.js";
import { numericMean, numericPair, withExpansions } from "./pair.js";
import type { Shape } from "./shape.js";

const MAX_FIELDS = 16;
/** The quadrature's nodes follow the kinks, and move in steps. */
const ROUGHNESS = 3e-8;

/** Every average between two fitted activations, which may be the same. */
export function numericAverages(student: Shape, teacher: Shape): Averages {
  const f = withExpansions(student);
  const g = teacher === student ? f : withExpansions(teacher);
  const [first, second] = [asLeaky(student), asLeaky(teacher)];
  const isBroken = student.breaks.length + teacher.breaks.length > 0;
  return {
    studentMean: numericMean(f),
    teacherMean: numericMean(g),
    students: numericPair(f, f),
    mixed: numericPair(f, g),
    teachers: numericPair(g, g),
    ...(first && second
      ? { fourPoint: leakyFourPoint(first, second), maxFields: relu.averages.maxFields }
      : { fourPoint: numericFourPoint(student, teacher), maxFields: MAX_FIELDS, roughness: isBroken ? ROUGHNESS : 0 }),
    rounding: 1e-14,
  };
}

import { highest, sum } from "../../../lib/arrays.js";
import type { Averages } from "../activation.js";
import { type Expanded, withShifts } from "./expansions.js";
import { numericFourPoint } from "./four-point.js";
import { asLeaky, leakyAverages } from "./leaky.js";
import { numericMean, numericPair, termsNeeded } from "./pair.js";
import type { Shape } from "./shape.js";

/** Beyond this a single curve takes many minutes. */
const MAX_FIELDS = 40;
/** Of a series of a few hundred terms. */
const ROUNDING = 1e-14;
/** The quadrature's panels follow the breaks, and change their orders on the way. This is the measured ripple. */
const ROUGHNESS = 3e-7;

/** The terms of kinks are as large as the squares of their jumps, also where they cancel, as in a spike. */
function roundingOf({ shape, levels }: Expanded): number {
  if (shape.kinks.length < 2) return ROUNDING;
  const { kinks, meanSquareSlope } = levels[0](1);
  const jumps = sum(kinks.map(({ at, jump }) => Math.abs(jump) * Math.exp((-at * at) / 4)));
  return Math.max(ROUNDING, (Number.EPSILON * jumps ** 2) / meanSquareSlope || 0);
}

/** Every average between two fitted activations, which may be the same. */
export function numericAverages(student: Shape, teacher: Shape, areBiased = false): Averages {
  const [first, second] = [asLeaky(student), asLeaky(teacher)];
  if (first && second) return { ...leakyAverages(first, second, areBiased), rounding: ROUNDING };
  const f = withShifts(student);
  const g = teacher === student ? f : withShifts(teacher);
  const isBroken = student.breaks.length + teacher.breaks.length > 0;
  const pairsWithin = (tolerance: number): Pick<Averages, "students" | "mixed" | "teachers"> => ({
    students: numericPair(f, f, tolerance),
    mixed: numericPair(f, g, tolerance),
    teachers: numericPair(g, g, tolerance),
  });
  const averages: Averages = {
    studentMean: numericMean(f),
    teacherMean: numericMean(g),
    ...pairsWithin(0),
    within: (tolerance) => ({
      ...averages,
      ...pairsWithin(tolerance),
      termsAt: (variance) => highest([f, g].map((shifts) => termsNeeded(shifts(0), variance, tolerance))),
      fourPoint: (fields, out) => averages.fourPoint({ ...fields, tolerance }, out),
    }),
    fourPoint: numericFourPoint(student, teacher),
    maxFields: MAX_FIELDS,
    isCostly: true,
    roughness: isBroken ? ROUGHNESS : 0,
    rounding: Math.max(roundingOf(f(0)), roundingOf(g(0))),
  };
  return averages;
}

import { clamp, lastOf } from "../../lib/arrays.js";
import { cached, lazy } from "../../lib/cache.js";
import { ComputationError } from "../../lib/errors.js";
import { sineOf } from "../../lib/normal-tails.js";
import { fitPieces, joinPieces } from "../../lib/piecewise.js";
import type { Averages } from "../activations/activation.js";

/** The averages of at most two fields, which are all that equilibrium needs. */
export type TwoPoint = Pick<Averages, "studentMean" | "teacherMean" | "students" | "mixed" | "teachers" | "rounding">;

type OfCorrelation = (c: number) => number;
/** k, k' and k'' at unit variances. */
export type UnitKernel = [OfCorrelation, OfCorrelation, OfCorrelation];

/** A kink makes k'' infinite at ±1. */
const EDGE = 1 - Number.EPSILON;
/** Cells of θ = acos |c| near c = ±1, halving toward the end, where a sharp activation has its structure. */
const ANGLES = [0, 0.09, 0.18, 0.36, 0.72];
const INNER = Math.cos(lastOf(ANGLES));

function direct({ students }: TwoPoint): UnitKernel {
  const slopes = { J: 0, H: 0 };
  const slope = (c: number): number => {
    students.slopes(1, 1, clamp(c, -1, 1), slopes);
    return slopes.J;
  };
  return [
    (c) => students.covariance(1, 1, clamp(c, -1, 1)),
    slope,
    (c) => students.curvature(1, 1, clamp(c, -EDGE, EDGE)),
  ];
}

/** Near ±1 a numerical average can take a double quadrature, so there it is fitted once, in θ, where kinks are smooth. */
function fitted(exact: UnitKernel): UnitKernel {
  const [k, slope, curvature] = exact;
  const sample = cached(4096, (c: number) => [k(c), slope(c), curvature(c) * sineOf(c)]);
  // The fits are good to 1e-15 of these scales. k'' is needed there only in Jacobians.
  const scales = [k, slope].map((f) => 10 * f(1) + 1e3 * (f(1) - slope(0)));
  scales.push(1e6 * slope(1));
  return exact.map((f, order): OfCorrelation => {
    const fit = (side: number, cell: number): OfCorrelation => {
      const options = { scale: scales[order], insets: [Number.POSITIVE_INFINITY, 0] as const, budget: 16 };
      const pieces = fitPieces((angle) => sample(side * Math.cos(angle))[order], ANGLES.slice(cell), options);
      if (pieces) return joinPieces(pieces);
      throw new ComputationError(
        `The activation's averages cannot be resolved near correlation ${side}. It has too sharp a feature.`,
      );
    };
    const cells = [1, -1].map((side) => ANGLES.slice(1).map((_, cell) => lazy(() => fit(side, cell))));
    return (c) => {
      if (!(Math.abs(c) > INNER)) return f(c);
      const size = Math.min(Math.abs(c), order === 2 ? EDGE : 1);
      const angle = Math.acos(size);
      const value =
        cells[c > 0 ? 0 : 1][ANGLES.findLastIndex((start, i) => start <= angle && i < ANGLES.length - 1)]()(angle);
      return order === 2 ? value / sineOf(size) : value;
    };
  }) as UnitKernel;
}

export const unitKernel = cached(
  16,
  (averages: TwoPoint): UnitKernel =>
    averages.rounding > Number.EPSILON ? fitted(direct(averages)) : direct(averages),
);
